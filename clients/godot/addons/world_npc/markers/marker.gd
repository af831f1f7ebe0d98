@tool
class_name WorldNpcMarker
extends Node2D
## What places, doors and people share: add one of those, and not this. Each is drawn only in the editor.

## For a name that a node cannot have. By default, the node's.
@export var display_name := "":
	set(text):
		display_name = text
		queue_redraw()


func _init() -> void:
	renamed.connect(queue_redraw)


func _draw() -> void:
	if not Engine.is_editor_hint():
		return
	var corners := outline()
	if corners.size() > 1:
		draw_colored_polygon(corners, Color(Color.GOLD, 0.2))
	draw_circle(Vector2.ZERO, 6.0, Color.GOLD)
	draw_string(ThemeDB.fallback_font, Vector2(10, 5), shown_name())


func shown_name() -> String:
	return display_name if display_name else String(name)


## One corner, for a point.
func outline() -> PackedVector2Array:
	return [Vector2.ZERO]


## Its class in a Tiled map.
func kind() -> String:
	return ""


## As a Tiled map has them. One that is empty, zero or false is left out.
func properties() -> Dictionary[String, Variant]:
	return {}
