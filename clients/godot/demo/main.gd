extends Node2D
## The bundled town of harbor, as a small game. scripts/demo starts it, with the service and its tokens.

const Backend := preload("backend.gd")
const Signs := preload("signs.gd")
const DOOR_REACH := 22.0

var _map: WorldNpcMap
var _is_in_door := false
var _bag := ""
var _met := ""

@onready var _connection: WorldNpcConnection = $Connection
@onready var _backend: Backend = $Backend
@onready var _spawner: WorldNpcSpawner = $Spawner
@onready var _panel: WorldNpcDialogPanel = $DialogPanel
@onready var _player: CharacterBody2D = $Player
@onready var _signs: Signs = $Signs
@onready var _status: Label = %Status
@onready var _note: Label = %Note


func _ready() -> void:
	_enter(_spawner.map_id)
	_connection.connected.connect(_on_connected)
	_connection.disconnected.connect(func(_code: String, message: String, _retries: bool) -> void: _note.text = message)
	_connection.npc_spoke.connect(_count_bag.unbind(3))
	_connection.dialog_changed.connect(_count_bag.unbind(1))
	_backend.noted.connect(_note.set_text)
	_panel.opened.connect(_backend.hold)
	_panel.closed.connect(_backend.release)

	_backend.url = OS.get_environment("DEMO_URL")
	_backend.token = OS.get_environment("DEMO_BACKEND_TOKEN")
	_backend.headers = ["x-world-npc-test-token: " + OS.get_environment("DEMO_TEST_TOKEN")]
	_connection.url = OS.get_environment("DEMO_GATEWAY_URL")
	if _connection.url:
		_connection.open(OS.get_environment("DEMO_PLAYER_TOKEN"))
	else:
		_note.text = "Start the demo with scripts/demo, which runs the town."


func _process(_delta: float) -> void:
	_player.set_physics_process(_panel.npc_id == "")
	_player.position = _player.position.clamp(_map.area.position, _map.area.end)
	_pass_doors()
	var time := Time.get_time_string_from_unix_time(_connection.town.clock.calendar()).left(5)
	_status.text = "%s, %s. %s" % [_map.name, time, _bag] if _connection.is_online() else "Not connected"
	if _nearest() != _met:
		_met = _nearest()
		if _met:
			_backend.meet(_met)


func _unhandled_key_input(event: InputEvent) -> void:
	if not event.is_pressed() or event.is_echo() or _panel.npc_id:
		return
	match (event as InputEventKey).keycode:
		KEY_ENTER, KEY_KP_ENTER, KEY_SPACE:
			_panel.open(_nearest())
		KEY_F:
			_backend.toggle_follower(_connection.town.find(_spawner.nearest()))
		KEY_J:
			_backend.juggle(_spawner.map_id, _player.position)
		KEY_T:
			await _backend.wait()
			_met = ""  # Whoever is beside the player may have heard by now.


# A follower is nearly always the nearest, and would stand between the player and everyone else.
func _nearest() -> String:
	return _spawner.nearest(_backend.follower)


func _on_connected() -> void:
	_backend.user_id = _connection.user_id()
	_note.text = "Simão keeps the chandlery, just north of where you landed."
	_count_bag()


func _count_bag() -> void:
	_bag = await _backend.describe_bag()


func _enter(map_id: String) -> void:
	if _map:
		_map.free()
	_map = (load("res://demo/maps/%s.tscn" % map_id) as PackedScene).instantiate()
	_map.z_index = -2
	add_child(_map)
	_signs.map = _map
	_spawner.map_id = map_id


func _pass_doors() -> void:
	for door: WorldNpcDoor in _map.get_node("Doors").get_children():
		if door.position.distance_to(_player.position) > DOOR_REACH:
			continue
		if not _is_in_door:
			var far_side := door.to.split(":")
			_enter(far_side[0])
			_player.position = (_map.get_node("Doors/" + far_side[1]) as Node2D).position
		_is_in_door = true
		return
	_is_in_door = false
