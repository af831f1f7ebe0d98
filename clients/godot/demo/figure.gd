extends Node2D
## A person, drawn from a few shapes. The spawner calls the methods that begin with _npc.

const INK := Color("2b2622")
const SKIN := Color("e8b88f")
const FACES: Dictionary[String, Color] = {"angry": Color("e07a62"), "sad": Color("b8bfd0"), "happy": Color("ffd08a")}

@export var coat := Color.WHITE
@export var caption := ""

var _facing := Vector2.DOWN
var _stride := 0.0
var _face := SKIN


func _draw() -> void:
	draw_circle(Vector2(0, 2), 11.0, Color(INK, 0.2))
	for side: int in [-1, 1]:
		draw_circle(Vector2(4 * side, 3.0 * _stride * side), 3.5, INK)
	draw_colored_polygon([Vector2(-10, 0), Vector2(-6, -20), Vector2(6, -20), Vector2(10, 0)], coat)
	draw_circle(Vector2(0, -25), 8.0, _face, true, -1.0, true)
	for side: int in [-1, 1] if _facing.y > -0.7 else []:
		draw_circle(Vector2(3 * side + 3 * _facing.x, -25), 1.3, INK)
	draw_string(ThemeDB.fallback_font, Vector2(-70, 21), caption, HORIZONTAL_ALIGNMENT_CENTER, 140, 12, INK)


func step(direction: Vector2) -> void:
	_facing = direction if direction else _facing
	_stride = sin((global_position.x + global_position.y) / 6.0)
	queue_redraw()


func _npc_action(npc: WorldNpc) -> void:
	coat = Color.from_hsv(npc.id.md5_buffer()[0] / 255.0, 0.6, 0.65)
	caption = npc.name + (" (asleep)" if npc.action.get("activityKind") == "sleep" else "")
	if npc.is_ambient:
		caption = ""
		scale = Vector2.ONE * (0.4 if npc.object_id == "cat" else 0.8)
	if npc.action.kind == "walk":
		_face = SKIN


func _npc_moved(pose: WorldNpcPose) -> void:
	step(pose.direction)


func _npc_emoted(emotion: String, _gesture: String) -> void:
	_face = FACES.get(emotion, SKIN)
	queue_redraw()
