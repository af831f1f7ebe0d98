extends Node2D
## Stands for an NPC until the game has a scene for it.

const _NAME_WIDTH := 200.0

var _npc: WorldNpc


func _draw() -> void:
	if _npc.is_ambient:
		draw_circle(Vector2.ZERO, 6.0, Color.GRAY)
		return
	draw_circle(Vector2.ZERO, 12.0, Color.from_hsv(_npc.id.md5_buffer()[0] / 255.0, 0.6, 0.9))
	var corner := Vector2(-_NAME_WIDTH / 2.0, -20.0)
	draw_string(ThemeDB.fallback_font, corner, _npc.name, HORIZONTAL_ALIGNMENT_CENTER, _NAME_WIDTH)


func _npc_action(npc: WorldNpc) -> void:
	_npc = npc
	queue_redraw()
