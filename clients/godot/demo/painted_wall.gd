@tool
extends CollisionPolygon2D
## Draws itself, so that what is seen is what blocks.

@export var color := Color.WHITE


func _draw() -> void:
	draw_colored_polygon(polygon, color)
	draw_polyline(polygon + polygon.slice(0, 1), color.darkened(0.45), 2.0, true)
