class_name WorldNpcConnection
extends Node
## A WebSocket to the town that logs in, keeps a picture and a clock, and comes back by itself when it breaks.

signal connected
signal disconnected(code: String, message: String, will_retry: bool)
## Each message that is news, once [member town] shows it. The signals below are made from these.
signal received(message: Dictionary)
## A piece of a reply to this player. Show the text of [signal npc_spoke] in place of the pieces.
signal npc_speaking(npc_id: String, delta: String)
signal npc_spoke(npc_id: String, text: String, event: Dictionary)
## Comes before the words. Either may be empty.
signal npc_emoted(npc_id: String, emotion: String, gesture: String)
## The NPC does something for this player, such as {"name": "follow"}.
signal npc_acted(npc_id: String, act: Dictionary)
## A line of a talk between two NPCs, at its moment.
signal npc_chatted(npc_id: String, text: String)
## A step of a dialog tree, with its "line" and "choices". Answer it with [method choose].
signal dialog_changed(dialog: Dictionary)
signal dialog_closed(npc_id: String, cause: String)
signal refused(code: String, message: String)

const _Session := preload("link/session.gd")
const _Question := preload("link/question.gd")
const _REPLY_TIMEOUT_MS := 30000.0
# These are the game's mistakes, and not the player's.
const _LOGGED_CODES: Array[String] = ["invalid_request", "forbidden", "not_found"]

@export var url := "ws://127.0.0.1:8081/world-npcs/ws"
## The largest snapshot that can be taken. One takes about 600 bytes for each NPC on the map, and its meta.
@export_range(1, 512) var max_message_mib := 32

var town := WorldNpcTown.new()

var _session: _Session
var _presence := {}
var _watched: Dictionary[String, bool] = {}
var _questions: Array[_Question] = []
var _coming_lines: Array[Dictionary] = []
var _last_warning := ""


func _init() -> void:
	# The service drops a socket that is not read, so a paused game goes on reading.
	process_mode = Node.PROCESS_MODE_ALWAYS


func _process(_delta: float) -> void:
	if _session:
		_session.poll()
	while _questions and _questions[0].deadline_ms <= town.clock.local_ms.call():
		_settle(_questions[0], _failure("timeout", "no reply came in time"))
	while _coming_lines and _coming_lines[0].at <= town.clock.now():
		var line: Dictionary = _coming_lines.pop_front()
		npc_chatted.emit(line.npcId, line.text)


## Connects. [param token] is a [String], or a [Callable] that gives a fresh one and may await. That is called for each
## new socket, and again before its token expires.
func open(token: Variant) -> void:
	close()
	_session = _Session.new(url, token, max_message_mib << 20, town.clock)
	_session.logged_in.connect(_resume)
	_session.received.connect(_receive)
	_session.lost.connect(_on_lost)


func close() -> void:
	if _session:
		_session.close()
	_session = null
	while _questions:
		_settle(_questions[0], _failure("closed", "the connection is closed"))


func is_online() -> bool:
	return user_id() != ""


## Whom the token is for, or "" while the link is down.
func user_id() -> String:
	return _session.user_id if _session else ""


## Says where this player is, now and after each reconnect. [param fields] may hold name, language, publicId and
## viewRadius. The last stays if left out.
func place(map_id: String, at: Vector2, fields := {}) -> void:
	var now := {"type": "presence", "mapId": map_id, "x": at.x, "y": at.y}.merged(fields)
	_send(now)
	_presence = now.merged({"viewRadius": _presence.viewRadius}) if "viewRadius" in _presence else now


## For a backend: follows a map, now and after each reconnect.
func watch(map_id: String) -> void:
	_watched[map_id] = true
	_send({"type": "watch", "mapId": map_id})


func unwatch(map_id: String) -> void:
	_watched.erase(map_id)
	town.forget(map_id)
	_send({"type": "unwatch", "mapId": map_id})


## Awaited, it gives the npc_spoke, or else a refusal with its "code" and "message". If the link breaks first, the
## message is sent again, and counts once.
func say(npc_id: String, message: String, fields := {}) -> Dictionary:
	if not _session:
		return _failure("closed", "the connection is closed")
	var request := {"type": "npc_interact", "npcId": npc_id, "message": message}.merged(fields)
	request.get_or_add("requestId", Crypto.new().generate_random_bytes(16).hex_encode())
	var question := _Question.new(request, town.clock.local_ms.call() + _REPLY_TIMEOUT_MS)
	_questions.append(question)
	_send(request)
	return await question.settled


## Starts the NPC's dialog tree or behavior, if it has one. False while the link is down.
func press(npc_id: String, fields := {}) -> bool:
	return _send({"type": "npc_interact", "npcId": npc_id}.merged(fields))


## Answers a step of a dialog: 1 to 9, 0 past its end, or -1 to quit. False while the link is down.
func choose(dialog: Dictionary, choice: int) -> bool:
	var pick := {"choice": choice, "entered": int(dialog.entered), "userId": dialog.targetUserId}
	return _send({"type": "npc_choose", "npcId": dialog.npcId}.merged(pick))


func _send(message: Dictionary) -> bool:
	return _session != null and _session.send(message)


func _failure(code: String, message: String) -> Dictionary:
	return {"type": "npc_interaction_error", "code": code, "message": message}


func _settle(question: _Question, reply: Dictionary) -> void:
	_questions.erase(question)
	question.settled.emit(reply)


func _warn(message: String) -> void:
	if message != _last_warning:
		push_warning("world-npc at %s: %s" % [url, message])
	_last_warning = message


func _resume() -> void:
	if _presence:
		_send(_presence)
	for map_id: String in _watched.keys():
		watch(map_id)
	for question: _Question in _questions:
		_send(question.request)
	connected.emit()


func _on_lost(code: String, message: String, will_retry: bool) -> void:
	_warn(message)
	if not will_retry:
		close()
	disconnected.emit(code, message, will_retry)


func _receive(message: Dictionary) -> void:
	if message.type == "npc_snapshot":
		# A resident follows one map at a time. And the service may be running on another state file by now.
		for map_id: String in town.map_ids():
			if map_id == message.mapId or map_id not in _watched:
				town.forget(map_id)
		_coming_lines.clear()
	# A dialog's step comes again after a second press, and its last may come from a map that was left.
	var is_news: bool = "seq" not in message or town.apply(message) or message.type == "npc_dialog"
	var asked := _questions.find_custom(func(one: _Question) -> bool: return one.is_answered_by(message, user_id()))
	var question := _questions[asked] if asked >= 0 else null
	if is_news or question:
		received.emit(message)
		_announce(message)
	if question:
		_settle(question, message)


func _announce(message: Dictionary) -> void:
	match message.type:
		"npc_speaking":
			npc_speaking.emit(message.npcId, message.delta)
		"npc_spoke":
			var emotion: String = message.emotion if message.get("emotion") else ""
			var gesture: String = message.gesture if message.get("gesture") else ""
			if emotion or gesture:
				npc_emoted.emit(message.npcId, emotion, gesture)
			npc_spoke.emit(message.npcId, message.text, message)
			if message.get("act"):
				npc_acted.emit(message.npcId, message.act)
		"npc_conversation":
			for line: Dictionary in message.lines:
				_coming_lines.append(line.merged({"at": message.at + line.delayMs}))
			_coming_lines.sort_custom(func(a: Dictionary, b: Dictionary) -> bool: return a.at < b.at)
		"npc_dialog" when message.closed:
			dialog_closed.emit(message.npcId, message.closed)
		"npc_dialog":
			dialog_changed.emit(message)
		"npc_interaction_error":
			if message.code in _LOGGED_CODES:
				_warn(message.message)
			refused.emit(message.code, message.message)
