extends WorldNpcApi
## What a game's server would do. The demo has one player, so it holds the backend's token itself.

signal noted(text: String)

var user_id := ""

var _follower := ""


func hold(npc_id: String) -> void:
	_call(HTTPClient.METHOD_PUT, "/npcs/%s/hold" % npc_id.uri_encode(), {"userId": user_id})


func release(npc_id: String) -> void:
	_call(HTTPClient.METHOD_DELETE, "/npcs/%s/hold?userId=%s" % [npc_id.uri_encode(), user_id.uri_encode()])


func toggle_follower(npc: WorldNpc) -> void:
	if _follower:
		await _call(HTTPClient.METHOD_DELETE, "/npcs/%s/errands" % _follower.uri_encode())
		_follower = ""
		noted.emit("You are on your own again.")
	elif npc:
		var errand := {"follow": user_id, "title": "Keeping a visitor company"}
		if await _call(HTTPClient.METHOD_POST, "/npcs/%s/errands" % npc.id.uri_encode(), errand):
			_follower = npc.id
			noted.emit("%s follows you. F again lets them go." % npc.name)


func describe_bag() -> String:
	var account := await _call(HTTPClient.METHOD_GET, "/residents/%s/account" % user_id.uri_encode())
	var parts: PackedStringArray = ["%d credits" % account.get("credits", 0)]
	for good: String in account.get("goods", {}):
		parts.append("%d %s" % [account.goods[good], good.replace("_", " ")])
	return ", ".join(parts)


# Empty after a refusal, which is shown.
func _call(method: HTTPClient.Method, route: String, body := {}) -> Dictionary:
	var answer := await request(method, route, body)
	if "error" not in answer:
		return answer
	noted.emit(answer.error.message)
	return {}
