# gdlint: disable=max-public-methods
extends SceneTree
## Does with the addon what tests/engines/puppet.py says, one line of JSON at a time.

@warning_ignore_start("untyped_declaration")

const SIGNALS := {
	"connected": [],
	"disconnected": ["code", "message", "retries"],
	"npc_emoted": ["npcId", "emotion", "gesture"],
	"npc_acted": ["npcId", "act"],
	"npc_chatted": ["npcId", "text"],
	"dialog_closed": ["npcId", "cause"],
}

var control := StreamPeerTCP.new()
var unread := PackedByteArray()
var skipped_ms := 0.0
var seen := []
var town := WorldNpcTown.new()
var connection := WorldNpcConnection.new()
var spawner: WorldNpcSpawner
var panel: WorldNpcDialogPanel


func _initialize():
	Engine.max_fps = 500
	OS.low_processor_usage_mode_sleep_usec = 1000
	control.connect_to_host("127.0.0.1", int(OS.get_cmdline_user_args()[0]))
	root.add_child(connection)


func _process(_delta):
	control.poll()
	if control.get_status() != StreamPeerTCP.STATUS_CONNECTED:
		return control.get_status() != StreamPeerTCP.STATUS_CONNECTING
	if control.get_available_bytes() > 0:
		unread += control.get_data(control.get_available_bytes())[1]
	if unread and unread[-1] == 10:
		obey(JSON.parse_string(unread.get_string_from_utf8()))
		unread.clear()
	return false


func obey(order):
	var answer = await call("do_" + order.do, order)
	control.put_data((JSON.stringify(answer, "", false, true) + "\n").to_utf8_buffer())


func listen(to):
	connection = to
	town = connection.town
	town.clock.local_ms = func(): return Time.get_ticks_usec() / 1000.0 + skipped_ms
	connection.received.connect(func(message): seen.append(message.merged({"npcs": null}, true)))
	for type in SIGNALS:
		var note = func(a = null, b = null, c = null):
			var news = {"type": type}
			for at in SIGNALS[type].size():
				news[SIGNALS[type][at]] = [a, b, c][at]
			seen.append(news)
		connection.connect(type, note)


func do_blank(_order):
	town = WorldNpcTown.new()
	town.clock.local_ms = func(): return skipped_ms


func do_apply(order):
	return town.apply(order.event)


func do_pong(order):
	town.clock.sync(order.at, order.roundTripMs)


func do_skip(order):
	skipped_ms += order.ms


func do_picture(_order):
	var npcs = {}
	var now = town.clock.now()
	for map_id in town.map_ids():
		for one in town.npcs_on(map_id):
			var npc = town.find(one.id)
			var pose = npc.pose_at(now)
			var heading = pose.direction.angle() if pose.direction else null
			npcs[npc.id] = {"mapId": npc.map_id, "x": pose.position.x, "y": pose.position.y, "heading": heading}
			npcs[npc.id].merge({"ambient": npc.is_ambient, "object": npc.object_id})
	var calendar = Time.get_datetime_string_from_unix_time(town.clock.calendar(), true).left(16)
	return {"now": now, "calendar": calendar, "npcs": npcs}


func do_open(order):
	listen(connection)
	connection.url = order.url
	connection.max_message_mib = order.get("mib", connection.max_message_mib)
	var tokens = order.get("tokens", [])
	var next_token = func():
		await process_frame
		return tokens.pop_front() if tokens.size() > 1 else tokens[0]
	connection.open(next_token if tokens else order.token)


func do_close(_order):
	connection.close()


func do_place(order):
	connection.place(order.mapId, Vector2(order.x, order.y), order.get("fields", {}))


func do_watch(order):
	connection.watch(order.mapId)


func do_unwatch(order):
	connection.unwatch(order.mapId)


func do_say(order):
	var ask = func(): seen.append((await connection.say(order.npcId, order.message)).merged({"type": "reply"}, true))
	ask.call()


func do_press(order):
	return connection.press(order.npcId)


func do_choose(order):
	return connection.choose(order.dialog, order.choice)


func do_pay(order):
	var api = WorldNpcApi.new()
	api.url = order.url
	api.token = order.token
	root.add_child(api)
	var route = "/residents/%s/account" % order.userId.uri_encode()
	var answer = await api.request(HTTPClient.METHOD_POST, route, order.body)
	return answer.get("error", answer)


func do_seen(_order):
	var news = seen
	seen = []
	return news


## A game with a spawner, a player and a dialog panel.
func do_stage(order):
	spawner = WorldNpcSpawner.new()
	spawner.connection = connection
	spawner.choose_scene = func(npc): return load("res://figure.tscn") if npc.meta else null
	spawner.position = Vector2(30, 40)
	spawner.player = Node2D.new()
	spawner.player_name = "Kit"
	panel = WorldNpcDialogPanel.new()
	panel.spawner = spawner
	for node in [spawner.player, spawner, panel]:
		root.add_child(node)
	do_walk(order)


func do_demo(_order):
	var demo = load("res://demo/main.tscn").instantiate()
	root.add_child(demo)
	listen(demo.get_node("Connection"))
	spawner = demo.get_node("Spawner")
	panel = demo.get_node("DialogPanel")


func do_walk(order):
	spawner.player.position = spawner.position + Vector2(order.x, order.y)
	if "mapId" in order:
		spawner.map_id = order.mapId


func do_hold(order):
	Input.action_press(order.action)
	while spawner.player.position.distance_to(Vector2(order.x, order.y)) > 10:
		await physics_frame
	Input.action_release(order.action)


func do_keys(order):
	for key in order.keys:
		for pressed in [true, false]:
			var event = InputEventKey.new()
			event.pressed = pressed
			event.keycode = OS.find_keycode_from_string(key)
			event.unicode = key.unicode_at(0) if key.length() == 1 else 0
			Input.parse_input_event(event)
			await process_frame


func do_bubbles(_order):
	await process_frame
	var shown = spawner.get_children().filter(func(node): return node is WorldNpcSpeechBubble and node.visible)
	return shown.map(func(node): return {"top": node.position.y, "bottom": node.get_rect().end.y})


## The spawner's figures, and all the text that is shown.
func do_screen(_order):
	await process_frame
	var figures = {}
	for node in spawner.get_children():
		if node is Node2D:
			figures[node.name] = {"x": node.position.x, "y": node.position.y, "alpha": node.modulate.a}
			figures[node.name].calls = node.get("calls")
	var shown = root.find_children("*", "Control", true, false).filter(func(node): return node.is_visible_in_tree())
	var texts = shown.filter(func(node): return node is Label or node is Button).map(func(node): return node.text)
	return {"figures": figures, "texts": texts, "talksTo": panel.npc_id, "mapId": spawner.map_id}
