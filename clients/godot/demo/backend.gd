extends WorldNpcApi
## What a game's server would do. The demo has one player, so it holds the backend's token itself.

signal noted(text: String)

const WAIT_MS := 30 * 60 * 1000

var user_id := ""
var follower := ""

var _happening := ""
var _have_asked: Array[String] = []


func hold(npc_id: String) -> void:
	_call(HTTPClient.METHOD_PUT, "/npcs/%s/hold" % npc_id.uri_encode(), {"userId": user_id})


func release(npc_id: String) -> void:
	_call(HTTPClient.METHOD_DELETE, "/npcs/%s/hold?userId=%s" % [npc_id.uri_encode(), user_id.uri_encode()])


func toggle_follower(npc: WorldNpc) -> void:
	if follower:
		await _call(HTTPClient.METHOD_DELETE, "/npcs/%s/errands" % follower.uri_encode())
		follower = ""
		noted.emit("You are on your own again.")
	elif npc:
		var errand := {"follow": user_id, "title": "Keeping a visitor company"}
		var answer := await request(HTTPClient.METHOD_POST, "/npcs/%s/errands" % npc.id.uri_encode(), errand)
		if "error" in answer:
			var must_stay: bool = answer.error.code in ["conflict", "unreachable"]
			noted.emit("%s has to stay here. Ask someone else." % npc.name if must_stay else answer.error.message)
		else:
			follower = npc.id
			noted.emit("%s follows you. F again lets them go." % npc.name)


func juggle(map_id: String, at: Vector2) -> void:
	var happening := {"text": "{player} juggled three sardines.", "about": user_id, "importance": 9}
	happening.merge({"mapId": map_id, "x": at.x, "y": at.y, "radius": 250})
	var answer := await _call(HTTPClient.METHOD_POST, "/happenings", happening)
	if answer and answer.witnesses:
		_happening = answer.happeningId
		_have_asked.clear()
		noted.emit("You juggle three sardines, and %d saw it. Give it time to get about." % answer.witnesses.size())
	elif answer:
		noted.emit("You juggle three sardines, and nobody saw it.")


func wait() -> void:
	if not await _call(HTTPClient.METHOD_POST, "/test-time", {"advanceMs": WAIT_MS}):
		return
	var names: PackedStringArray = []
	for knower: Dictionary in await _hearers():
		names.append(await _name_of(knower.npcId))
	noted.emit("Half an hour passes." + (" These have heard of you: " + ", ".join(names) if names else ""))


## Someone who has been told of the juggling brings it up, once.
func meet(npc_id: String) -> void:
	for knower: Dictionary in await _hearers():
		if knower.npcId == npc_id and npc_id not in _have_asked:
			_have_asked.append(npc_id)
			var text := "%s tells me that you juggle sardines. Is it true?" % await _name_of(knower.fromNpcId)
			_call(HTTPClient.METHOD_POST, "/npcs/%s/say" % npc_id.uri_encode(), {"text": text, "userId": user_id})


func describe_bag() -> String:
	var account := await _call(HTTPClient.METHOD_GET, "/residents/%s/account" % user_id.uri_encode())
	var parts: PackedStringArray = ["%d credits" % account.get("credits", 0)]
	for good: String in account.get("goods", {}):
		parts.append("%d %s" % [account.goods[good], good.replace("_", " ")])
	return ", ".join(parts)


func _hearers() -> Array:
	var known := await _call(HTTPClient.METHOD_GET, "/happenings/" + _happening.uri_encode()) if _happening else {}
	return known.get("knowers", []).filter(func(knower: Dictionary) -> bool: return knower.source == "told")


func _name_of(npc_id: String) -> String:
	return (await _call(HTTPClient.METHOD_GET, "/npcs/" + npc_id.uri_encode())).get("name", npc_id)


# Empty after a refusal, which is shown.
func _call(method: HTTPClient.Method, route: String, body := {}) -> Dictionary:
	var answer := await request(method, route, body)
	if "error" not in answer:
		return answer
	noted.emit(answer.error.message)
	return {}
