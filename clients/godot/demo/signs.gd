extends Node2D
## Draws a map's doors and its places' names, from the markers that the export reads.

const INK := Color("2b2622", 0.55)

var map: WorldNpcMap:
	set(shown):
		map = shown
		queue_redraw()


func _draw() -> void:
	for place: WorldNpcPlace in map.get_node("Places").get_children():
		_write(place.position + Vector2(0, place.size.y / 2.0 + 22.0), place.shown_name().to_upper())
	for door: WorldNpcDoor in map.get_node("Doors").get_children():
		draw_circle(door.position, 18.0, Color.GOLD, true, -1.0, true)
		_write(door.position + Vector2(0, 32), door.shown_name())


func _write(at: Vector2, text: String) -> void:
	draw_string(ThemeDB.fallback_font, at - Vector2(120, 0), text, HORIZONTAL_ALIGNMENT_CENTER, 240, 11, INK)
