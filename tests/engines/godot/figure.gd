extends Node2D
## An NPC's scene that notes what the spawner tells it.

@warning_ignore_start("untyped_declaration")

var calls := {}


func _npc_action(npc):
	calls.action = [npc.meta.sprite, npc.action.kind]


func _npc_moved(pose):
	calls.direction = [pose.direction.x, pose.direction.y]


func _npc_emoted(emotion, gesture):
	calls.emoted = [emotion, gesture]
