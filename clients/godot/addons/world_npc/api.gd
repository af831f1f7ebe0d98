class_name WorldNpcApi
extends Node
## Calls any HTTP route. Most need a backend's token, which belongs only on a server or in a game for one player.

# Longer than the longest wait for events.
const _TIMEOUT_SECONDS := 90.0

@export var url := "http://127.0.0.1:8080"

## A [String], or a [Callable] that gives one and may await. That is called before each request.
var token: Variant = ""
## Sent with each request.
var headers: PackedStringArray


## [param route] is under /world-npcs: escape each id in it with [method String.uri_encode]. Awaited, it gives the
## answer, or else {"error": {"code", "message"}}.
func request(method: HTTPClient.Method, route: String, body := {}) -> Dictionary:
	var given: Variant = await token.call() if token is Callable else token
	var all := headers + PackedStringArray(["Authorization: Bearer " + str(given).strip_edges()])
	var http := HTTPRequest.new()
	http.timeout = _TIMEOUT_SECONDS
	http.max_redirects = 0
	http.process_mode = Node.PROCESS_MODE_ALWAYS
	add_child(http)
	var text := JSON.stringify(body) if body else ""
	var outcome: Array = [HTTPRequest.RESULT_CANT_CONNECT]
	if http.request(url.trim_suffix("/") + "/world-npcs" + route, all, method, text) == OK:
		outcome = await http.request_completed
	http.queue_free()
	if outcome[0] == HTTPRequest.RESULT_TIMEOUT:
		return _failure("timeout", "the service did not answer")
	if outcome[0] != HTTPRequest.RESULT_SUCCESS:
		return _failure("network", "the service cannot be reached")
	return _read(outcome[1], outcome[3])


func _read(status: int, bytes: PackedByteArray) -> Dictionary:
	var json := JSON.new()
	var is_read := json.parse(bytes.get_string_from_utf8() if bytes else "{}") == OK and json.data is Dictionary
	if is_read and (status < 300 or json.data.get("error") is Dictionary):
		return json.data
	return _failure("network", "HTTP %d did not come from world-npc" % status)


func _failure(code: String, message: String) -> Dictionary:
	return {"error": {"code": code, "message": message}}
