@tool
class_name WorldNpcPlace
extends WorldNpcMarker
## Marks a named place, in which the export finds spots to stand.

const _Shapes := preload("../exporter/shapes.gd")
const _TAGS: Array[String] = ["work", "food", "social", "leisure", "private"]

## Of the area round the node. Zero makes it a point.
@export var size := Vector2(96, 96):
	set(new_size):
		size = new_size.abs()
		queue_redraw()
@export_flags("work", "food", "social", "leisure", "private") var tags := 0
@export_multiline var description := ""
## Such as 08:00-22:00.
@export var open := ""
## The most that it gets. With 0, that is 6 in an area and 2 at a point.
@export_range(0, 256) var spots := 0
## Its id in the world. By default, one is made from its name.
@export var id := ""


func outline() -> PackedVector2Array:
	return _Shapes.corners_of(Rect2(-size / 2.0, size)) if size.x * size.y > 0.0 else super()


func kind() -> String:
	return "place"


func properties() -> Dictionary[String, Variant]:
	var chosen := _TAGS.filter(func(tag: String) -> bool: return tags & (1 << _TAGS.find(tag)) != 0)
	return {"tags": ", ".join(chosen), "description": description, "open": open, "spots": spots, "id": id}
