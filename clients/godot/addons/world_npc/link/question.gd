extends RefCounted
## A resident's message that is waiting for its reply.

signal settled(reply: Dictionary)

var request: Dictionary
var deadline_ms: float


func _init(message: Dictionary, deadline: float) -> void:
	request = message
	deadline_ms = deadline


func is_answered_by(message: Dictionary, user_id: String) -> bool:
	if message.get("requestId") != request.requestId:
		return false
	# Another resident may have chosen the same requestId.
	var is_reply: bool = message.type == "npc_spoke" and message.targetUserId == request.get("userId", user_id)
	return is_reply or message.type == "npc_interaction_error"
