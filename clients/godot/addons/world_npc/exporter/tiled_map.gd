@tool
extends RefCounted
## Writes a survey as a Tiled map, which is what the service's graph builder reads.

const _Survey := preload("survey.gd")


static func to_text(survey: _Survey) -> String:
	var cell := survey.map.cell_size
	var first := Vector2i((survey.map.area.position / cell).ceil())
	var last := Vector2i((survey.map.area.end / cell).floor()) - Vector2i.ONE
	# An endless map reaches as far as its tiles, so two blank ones give it the area.
	var chunks: Array[Dictionary] = []
	for corner: Vector2i in [first, last]:
		chunks.append({"x": corner.x, "y": corner.y, "width": 1, "height": 1, "data": [0]})
	var layers: Array[Dictionary] = [
		{"type": "tilelayer", "name": "Area", "chunks": chunks},
		{"type": "objectgroup", "name": "Collisions", "objects": survey.walls.map(_object)},
		{"type": "objectgroup", "name": "Marks", "objects": survey.marks.map(_object)},
	]
	var map := {"type": "map", "version": "1.10", "orientation": "orthogonal", "infinite": true, "tilesets": []}
	return JSON.stringify(map.merged({"tilewidth": cell, "tileheight": cell, "layers": layers}), "", false) + "\n"


static func _object(found: Dictionary) -> Dictionary:
	var corners: PackedVector2Array = found.corners
	var object := {"name": found.name, "type": found.get("kind", ""), "x": 0, "y": 0}
	if corners.size() == 1:
		object.merge(_point(corners[0]).merged({"point": true}), true)
	else:
		object["polyline" if corners.size() == 2 else "polygon"] = Array(corners).map(_point)
	var properties: Dictionary = found.get("properties", {})
	for key: String in properties:
		if properties[key]:
			object.get_or_add("properties", []).append({"name": key, "value": str(properties[key])})
	return object


static func _point(at: Vector2) -> Dictionary:
	return {"x": snappedf(at.x, 0.01), "y": snappedf(at.y, 0.01)}
