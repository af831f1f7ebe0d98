@tool
extends RefCounted
## Collision shapes as polygons. A line has two corners, and a curve gets a polygon that lies just outside it.

const _CURVE_ERROR_PX := 0.25
const _MAX_CURVE_CORNERS := 256
const _BOUNDARY_PX := 1e5


static func corners_of(rect: Rect2) -> PackedVector2Array:
	return [rect.position, Vector2(rect.end.x, rect.position.y), rect.end, Vector2(rect.position.x, rect.end.y)]


## [param zoom] is how much larger the shape is on the map. A separation ray blocks nothing, and gives none.
static func of_shape(shape: Shape2D, zoom: float) -> Array[PackedVector2Array]:
	var polygons: Array[PackedVector2Array] = []
	if shape is RectangleShape2D:
		polygons = [corners_of(shape.get_rect())]
	elif shape is CircleShape2D or shape is CapsuleShape2D:
		polygons = [_rounded(shape.get_rect().size / 2.0, zoom)]
	elif shape is ConvexPolygonShape2D:
		polygons = [shape.points]
	elif shape is SegmentShape2D:
		polygons = [PackedVector2Array([shape.a, shape.b])]
	elif shape is ConcavePolygonShape2D:
		var ends: PackedVector2Array = shape.segments
		for first: int in range(0, ends.size() - 1, 2):
			polygons.append(ends.slice(first, first + 2))
	elif shape is WorldBoundaryShape2D:
		var facing := Transform2D(shape.normal.angle(), shape.normal * shape.distance)
		polygons = [facing * corners_of(Rect2(-_BOUNDARY_PX, -_BOUNDARY_PX, _BOUNDARY_PX, 2.0 * _BOUNDARY_PX))]
	return polygons


static func of_polygon(node: CollisionPolygon2D) -> Array[PackedVector2Array]:
	var corners := node.polygon
	if node.build_mode == CollisionPolygon2D.BUILD_SOLIDS:
		return [corners]
	var lines: Array[PackedVector2Array] = []
	for corner: int in corners.size():
		lines.append(PackedVector2Array([corners[corner - 1], corners[corner]]))
	return lines


# An upright capsule, or a circle.
static func _rounded(half_size: Vector2, zoom: float) -> PackedVector2Array:
	var radius := half_size.x
	var needed := PI / acos(radius * zoom / (radius * zoom + _CURVE_ERROR_PX))
	var count := mini(4 * ceili(needed / 4.0), _MAX_CURVE_CORNERS)
	var corners: PackedVector2Array = []
	for corner: int in count:
		var point := Vector2.from_angle((corner + 0.5) * TAU / count) * radius / cos(PI / count)
		corners.append(point + Vector2(0.0, signf(point.y) * (half_size.y - radius)))
	return corners
