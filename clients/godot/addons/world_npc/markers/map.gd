@tool
class_name WorldNpcMap
extends Node2D
## Makes its scene a map of the world. This node's origin is the map's, so keep the spawner at the same spot.

## In lower case, such as upper_town. By default, the name of the scene's file.
@export var map_id := ""
## Where NPCs may walk.
@export var area := Rect2(0, 0, 1152, 648):
	set(new_area):
		area = new_area.abs()
		queue_redraw()
## Static bodies and tiles on these physics layers are walls.
@export_flags_2d_physics var collision_mask := 1
## Room to walk is looked for at every half cell. Give it the size of your tiles.
@export_range(1, 256, 1, "or_greater") var cell_size := 32


func _draw() -> void:
	if Engine.is_editor_hint():
		draw_rect(area, Color.GOLD, false)
