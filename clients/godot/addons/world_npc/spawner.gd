class_name WorldNpcSpawner
extends Node2D
## Makes a child for each NPC of one map, and moves it. The spawner's own origin is the map's.
##
## The root of an NPC's scene may have any of these methods:
## [codeblock]
## func _npc_action(npc: WorldNpc) -> void  # It has been made, or has begun another action.
## func _npc_moved(pose: WorldNpcPose) -> void  # After that, and each frame of a walk or a transition.
## func _npc_emoted(emotion: String, gesture: String) -> void
## [/codeblock]

signal spawned(figure: Node2D, npc: WorldNpc)
signal despawned(figure: Node2D, npc_id: String)

const _Placeholder := preload("ui/placeholder.gd")
const _REPORT_EVERY_SECONDS := 0.1
const _MOST_STACKED := 32
const _BUBBLE_GAP := 2.0

## Set it before the spawner enters the tree.
@export var connection: WorldNpcConnection
@export var map_id := "":
	set(id):
		map_id = id
		_reported = Vector2.INF
		if is_node_ready():
			_refresh_all()
## Its root is a [Node2D]. Without one, an NPC is a coloured dot with its name.
@export var npc_scene: PackedScene

@export_group("Player")
@export var player: Node2D
@export var player_name := ""
## Turn it off if your backend says where the player is.
@export var reports_player := true
## Only NPCs that come this near the player are sent. 0 sets none.
@export var view_radius := 0.0
## The world's interactRadius.
@export var reach := 150.0

@export_group("Speech bubbles")
@export var shows_bubbles := true
@export var bubble_theme: Theme
@export var bubble_offset := Vector2(0, -40)

## Takes a [WorldNpc] and gives its [PackedScene], or null for [member npc_scene].
var choose_scene: Callable

var _figures: Dictionary[String, Node2D] = {}
var _moving: Dictionary[String, WorldNpc] = {}
var _bubbles: Dictionary[String, WorldNpcSpeechBubble] = {}
# Those who spoke last, the latest first.
var _speakers: Array[String] = []
var _reported := Vector2.INF
var _since_report := 0.0


func _ready() -> void:
	if not connection:
		push_error("%s needs its connection to be set" % get_path())
		set_process(false)
		return
	connection.received.connect(_on_received)
	connection.npc_emoted.connect(_on_emoted)
	connection.npc_chatted.connect(show_bubble)
	connection.npc_spoke.connect(show_bubble.unbind(1))
	_refresh_all()


func _process(delta: float) -> void:
	_since_report += delta
	if player and reports_player and _since_report >= _REPORT_EVERY_SECONDS:
		_report()
	var now := connection.town.clock.now()
	for npc_id: String in _moving:
		_move(_moving[npc_id], now)
	_stack_bubbles()


## Null unless that NPC is on this map.
func figure_of(npc_id: String) -> Node2D:
	return _figures.get(npc_id)


## A member of a crowd never is, since it cannot be talked to.
func is_in_reach(npc_id: String) -> bool:
	var npc := connection.town.find(npc_id) if player and npc_id in _figures else null
	return npc != null and not npc.is_ambient and _distance_to(npc_id) <= reach


## The id of the NPC within reach that is nearest to the player, or "". [param passed_over], such as a follower, is
## given only when no one else is in reach.
func nearest(passed_over := "") -> String:
	var best := ""
	for npc_id: String in _figures:
		if npc_id != passed_over and is_in_reach(npc_id) and (not best or _distance_to(npc_id) < _distance_to(best)):
			best = npc_id
	return passed_over if not best and is_in_reach(passed_over) else best


func show_bubble(npc_id: String, text: String) -> void:
	if not shows_bubbles or npc_id not in _figures:
		return
	if npc_id not in _bubbles:
		_bubbles[npc_id] = WorldNpcSpeechBubble.new()
		_bubbles[npc_id].theme = bubble_theme
		_bubbles[npc_id].speaker = _figures[npc_id]
		_bubbles[npc_id].offset = bubble_offset
		add_child(_bubbles[npc_id])
	_bubbles[npc_id].say(text)
	_speakers.erase(npc_id)
	_speakers.push_front(npc_id)
	_speakers.resize(mini(_speakers.size(), _MOST_STACKED))


# A reply stays by its speaker, and raises the lines that it would cover.
func _stack_bubbles() -> void:
	var lowest_first: Array[Rect2] = []
	for npc_id: String in _speakers:
		var bubble: WorldNpcSpeechBubble = _bubbles.get(npc_id)
		if not bubble or not bubble.visible:
			continue
		var rect := bubble.resting_rect()
		for taken: Rect2 in lowest_first:
			if rect.intersects(taken):
				rect.position.y = taken.position.y - rect.size.y - _BUBBLE_GAP
		bubble.lift = bubble.resting_rect().position.y - rect.position.y
		lowest_first.append(rect)
		lowest_first.sort_custom(func(a: Rect2, b: Rect2) -> bool: return a.end.y > b.end.y)


func _distance_to(npc_id: String) -> float:
	return _figures[npc_id].position.distance_to(to_local(player.global_position))


func _report() -> void:
	var at := to_local(player.global_position)
	if at != _reported:
		_reported = at
		_since_report = 0.0
		var fields := {"name": player_name} if player_name else {}
		if view_radius > 0.0:
			fields["viewRadius"] = view_radius
		connection.place(map_id, at, fields)


func _on_received(message: Dictionary) -> void:
	match message.type:
		"npc_snapshot":
			_refresh_all()
		"npc_entered", "npc_left", "npc_action_started":
			_refresh(message.npcId)


func _on_emoted(npc_id: String, emotion: String, gesture: String) -> void:
	if npc_id in _figures and _figures[npc_id].has_method("_npc_emoted"):
		_figures[npc_id].call("_npc_emoted", emotion, gesture)


func _refresh_all() -> void:
	for npc_id: String in _figures.keys():
		_refresh(npc_id)
	for npc: WorldNpc in connection.town.npcs_on(map_id):
		if npc.id not in _figures:
			_refresh(npc.id)


func _refresh(npc_id: String) -> void:
	var npc := connection.town.find(npc_id)
	_moving.erase(npc_id)
	if not npc or npc.map_id != map_id:
		_despawn(npc_id)
		return
	var now := connection.town.clock.now()
	if npc_id not in _figures:
		_spawn(npc, now)
	if npc.action.kind != "perform":
		_moving[npc_id] = npc
	if _figures[npc_id].has_method("_npc_action"):
		_figures[npc_id].call("_npc_action", npc)
	_move(npc, now)


func _spawn(npc: WorldNpc, now: float) -> void:
	var scene: PackedScene = choose_scene.call(npc) if choose_scene else null
	scene = scene if scene else npc_scene
	var figure: Node2D = scene.instantiate() if scene else _Placeholder.new()
	figure.name = npc.id.validate_node_name()
	figure.position = npc.pose_at(now).position
	_figures[npc.id] = figure
	add_child(figure)
	spawned.emit(figure, npc)


func _despawn(npc_id: String) -> void:
	if npc_id in _bubbles:
		_bubbles[npc_id].free()
		_bubbles.erase(npc_id)
	var figure := figure_of(npc_id)
	if figure:
		_figures.erase(npc_id)
		despawned.emit(figure, npc_id)
		remove_child(figure)
		figure.queue_free()


func _move(npc: WorldNpc, now: float) -> void:
	var figure := _figures[npc.id]
	var pose := npc.pose_at(now)
	figure.position = pose.position
	figure.modulate.a = 1.0 - pose.progress if npc.action.kind == "transition" else 1.0
	if figure.has_method("_npc_moved"):
		figure.call("_npc_moved", pose)
