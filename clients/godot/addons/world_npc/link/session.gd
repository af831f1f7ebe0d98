extends RefCounted
## Keeps a socket logged in: it renews the token, syncs the clock, notices silence and connects again.

signal logged_in
signal received(message: Dictionary)
signal lost(code: String, message: String, will_retry: bool)

const _PING_EVERY_MS := 15000.0
const _STABLE_MS := 5000.0
const _DAY_MS := 86400000.0
const _POLICY_VIOLATION := 1008
const _MESSAGE_TOO_BIG := 1009
const _FINAL_CODES: Array[String] = ["forbidden", "not_found", "invalid_request", "too_large"]

## Empty while it is not logged in.
var user_id := ""

var _url: String
var _token: Variant
var _buffer_bytes: int
var _clock: WorldNpcClock
var _socket: WebSocketPeer
var _retry_at := -INF
var _login_at := INF
var _logged_in_at := INF
var _pinged_at := 0.0
var _failures := 0
var _heard := false
var _wants_sync := false


func _init(url: String, token: Variant, buffer_bytes: int, clock: WorldNpcClock) -> void:
	_url = url
	_token = token
	_buffer_bytes = buffer_bytes
	_clock = clock


## False, with nothing sent, unless it is logged in.
func send(message: Dictionary) -> bool:
	return user_id != "" and _write(message)


func poll() -> void:
	if not _socket and _now() >= _retry_at:
		_connect()
	var socket := _socket
	if not socket:
		return
	if _wants_sync:
		_ping()
	socket.poll()
	# A signal's handler may close the session.
	while _socket == socket and socket.get_available_packet_count() > 0:
		_receive(JSON.parse_string(socket.get_packet().get_string_from_utf8()))
	if _socket != socket:
		return
	if socket.get_ready_state() == WebSocketPeer.STATE_CLOSED:
		_explain_close(socket.get_close_code(), socket.get_close_reason())
	elif _now() - _pinged_at >= _PING_EVERY_MS and not _heard:
		_lose("timeout", "the service has gone silent")
	elif socket.get_ready_state() == WebSocketPeer.STATE_OPEN and _now() >= _login_at:
		_log_in(socket)
	elif _now() - _pinged_at >= _PING_EVERY_MS:
		_ping()


func close() -> void:
	if _socket:
		_socket.close(-1)
	_socket = null
	user_id = ""
	_retry_at = INF


static func _life_left_ms(token: String) -> float:
	var claims := token.get_slice(".", 1).replace("-", "+").replace("_", "/")
	var json := JSON.new()
	if json.parse(Marshalls.base64_to_utf8(claims.rpad(ceili(claims.length() / 4.0) * 4, "="))) != OK:
		return 0.0
	var expires: Variant = json.data.get("exp") if json.data is Dictionary else null
	return (expires - Time.get_unix_time_from_system()) * 1000.0 if expires is float else 0.0


func _now() -> float:
	return _clock.local_ms.call()


func _write(message: Dictionary) -> bool:
	var is_open := _socket.get_ready_state() == WebSocketPeer.STATE_OPEN
	return is_open and _socket.send_text(JSON.stringify(message)) == OK


func _connect() -> void:
	_socket = WebSocketPeer.new()
	# Godot's default of 64 KiB holds the snapshot of about 150 NPCs.
	_socket.inbound_buffer_size = _buffer_bytes
	_socket.max_queued_packets = 1 << 16
	_login_at = -INF
	_logged_in_at = INF
	_pinged_at = _now()
	_heard = false
	_wants_sync = false
	if not _url.begins_with("ws://") and not _url.begins_with("wss://"):
		_lose("invalid_request", "the gateway's address begins with ws:// or wss://")
	elif _socket.connect_to_url(_url) != OK:
		_lose("network", "the service cannot be reached")


func _log_in(socket: WebSocketPeer) -> void:
	_login_at = INF
	var given: Variant = await _token.call() if _token is Callable else _token
	if _socket != socket:
		return
	var token := str(given).strip_edges()
	_write({"type": "login", "token": token})
	var left_ms := _life_left_ms(token) if _token is Callable and token.count(".") == 2 else 0.0
	if left_ms > 0.0:
		_login_at = _now() + clampf(left_ms * 0.75, 250.0, _DAY_MS)


func _ping() -> void:
	_pinged_at = _now()
	_heard = false
	_wants_sync = false
	send({"type": "ping"})


func _receive(message: Variant) -> void:
	if not (message is Dictionary and "type" in message):
		_lose("network", "a message did not come from world-npc")
		return
	_heard = true
	if message.type == "pong":
		_clock.sync(message.at, _now() - _pinged_at)
	elif message.type == "npc_snapshot":
		# A large one is old by the time that it is drawn. The ping waits for the next frame, which is not as slow.
		_wants_sync = true
	elif message.type == "login_ok" and user_id == "":
		user_id = message.userId
		_logged_in_at = _now()
		_clock.sync(message.at)
		logged_in.emit()
	received.emit(message)


func _explain_close(code: int, reason: String) -> void:
	if code == _MESSAGE_TOO_BIG:
		_lose("too_large", "a message was too large: if it was a snapshot, raise max_message_mib")
	elif reason == "unauthenticated":
		# The service says which in a last message, but Godot drops what is unread when a socket closes.
		_lose(reason, "the token has expired, or is not one of this town's")
	elif code == _POLICY_VIOLATION or reason == "overloaded":
		_lose(reason, "the service closed the link: " + reason)
	else:
		_lose("network", "the service cannot be reached" if user_id == "" else "the link broke")


func _lose(code: String, message: String) -> void:
	close()
	# The waits start afresh only after a link that lasted. Jitter keeps a crowd from returning all at once.
	if _now() - _logged_in_at > _STABLE_MS:
		_failures = 0
	var will_retry := _token is Callable if code == "unauthenticated" else code not in _FINAL_CODES
	if will_retry:
		_retry_at = _now() + minf(15000.0, 250.0 * pow(2.0, _failures)) * randf_range(0.5, 1.0)
		_failures += 1
	lost.emit(code, message, will_retry)
