@tool
extends RefCounted
## Finds a scene's map node, walls and markers. The scene need not be in a tree, so none of its scripts start.

const _Shapes := preload("shapes.gd")

var map: WorldNpcMap
## Each is {name, corners}, on the map.
var walls: Array[Dictionary] = []
## Each is {name, corners, kind, properties}.
var marks: Array[Dictionary] = []
var errors: PackedStringArray


func _init(root: Node) -> void:
	var maps := ([root] + root.find_children("*", "", true, false)).filter(is_instance_of.bind(WorldNpcMap))
	if maps.size() != 1:
		errors.append("the scene needs one WorldNpcMap node, and has %d" % maps.size())
		return
	map = maps[0]
	var to_scene := Transform2D.IDENTITY
	var node: Node = map
	while node is Node2D and node != root:
		to_scene = node.transform * to_scene
		node = node.get_parent()
	_visit_children(root, to_scene.affine_inverse(), "", to_scene.affine_inverse())


# [param scene] places the root, which is where a child of a plain Node, or a top-level one, starts from.
func _visit_children(parent: Node, placed: Transform2D, path: String, scene: Transform2D) -> void:
	if parent is TileMapLayer and parent.tile_set and parent.enabled:
		_add_tiles(parent, placed, path if path else String(parent.name))
	elif parent.is_class("TileMap"):
		errors.append('"%s" is a TileMap: convert it to TileMapLayer nodes' % path)
	elif parent is WorldNpcMarker:
		var mark := {"name": parent.shown_name(), "kind": parent.kind(), "properties": parent.properties()}
		marks.append(mark.merged({"corners": placed * parent.outline()}))
	for child: Node in parent.get_children():
		if child is CanvasLayer or child is Viewport:
			continue
		var child_placed := scene
		if child is CanvasItem:
			child_placed = (scene if child.top_level else placed) * child.get_transform()
		var child_path := path.path_join(child.name)
		if parent is StaticBody2D and parent is not AnimatableBody2D and parent.collision_layer & map.collision_mask:
			_add_shape(child, child_placed, child_path)
		_visit_children(child, child_placed, child_path, scene)


func _add_wall(path: String, corners: PackedVector2Array) -> void:
	if corners.size() > 1:
		walls.append({"name": path, "corners": corners})


func _add_shape(node: Node, placed: Transform2D, path: String) -> void:
	var polygons: Array[PackedVector2Array] = []
	if node is CollisionShape2D and node.shape and not node.disabled:
		polygons = _Shapes.of_shape(node.shape, maxf(placed.x.length(), placed.y.length()))
	elif node is CollisionPolygon2D and not node.disabled:
		polygons = _Shapes.of_polygon(node)
	for polygon: PackedVector2Array in polygons:
		_add_wall(path, placed * polygon)


func _add_tiles(layer: TileMapLayer, placed: Transform2D, path: String) -> void:
	var half := Vector2(layer.tile_set.tile_size) / 2.0
	var is_square := layer.tile_set.tile_shape == TileSet.TILE_SHAPE_SQUARE
	var whole: Dictionary[Vector2i, bool] = {}
	for cell: Vector2i in layer.get_used_cells():
		var cell_path := "%s %s" % [path, cell]
		var cell_placed := placed.translated_local(layer.map_to_local(cell))
		_add_scene_tile(layer, cell, cell_placed, cell_path)
		for polygon: PackedVector2Array in _tile_polygons(layer, cell):
			var corners := Array(_Shapes.corners_of(Rect2(-half, 2.0 * half)))
			if is_square and polygon.size() == 4 and corners.all(func(at: Vector2) -> bool: return at in polygon):
				whole[cell] = true
			else:
				_add_wall(cell_path, cell_placed * polygon)
	# A row of whole cells is one wall, which keeps a large map within the world's limit.
	for first: Vector2i in whole:
		if first + Vector2i.LEFT in whole:
			continue
		var last := first
		while last + Vector2i.RIGHT in whole:
			last += Vector2i.RIGHT
		var row := Rect2(layer.map_to_local(first) - half, Vector2.ZERO).expand(layer.map_to_local(last) + half)
		_add_wall("%s %s%s" % [path, first, "" if last == first else " to %s" % last], placed * _Shapes.corners_of(row))


func _add_scene_tile(layer: TileMapLayer, cell: Vector2i, placed: Transform2D, path: String) -> void:
	var source_id := layer.get_cell_source_id(cell)
	var source := layer.tile_set.get_source(source_id) if layer.tile_set.has_source(source_id) else null
	if source is not TileSetScenesCollectionSource:
		return
	var flags := TileSetAtlasSource.TRANSFORM_FLIP_H | TileSetAtlasSource.TRANSFORM_FLIP_V
	flags |= TileSetAtlasSource.TRANSFORM_TRANSPOSE
	var scene: PackedScene = source.get_scene_tile_scene(layer.get_cell_alternative_tile(cell) & ~flags)
	if scene:
		var holder := Node2D.new()
		holder.add_child(scene.instantiate())
		_visit_children(holder, placed * _turn_of(layer, cell), path, placed)
		holder.free()


func _tile_polygons(layer: TileMapLayer, cell: Vector2i) -> Array[PackedVector2Array]:
	var polygons: Array[PackedVector2Array] = []
	var tile := layer.get_cell_tile_data(cell) if layer.collision_enabled else null
	for physics: int in layer.tile_set.get_physics_layers_count() if tile else 0:
		if layer.tile_set.get_physics_layer_collision_layer(physics) & map.collision_mask:
			for index: int in tile.get_collision_polygons_count(physics):
				polygons.append(_turn_of(layer, cell) * tile.get_collision_polygon_points(physics, index))
	return polygons


func _turn_of(layer: TileMapLayer, cell: Vector2i) -> Transform2D:
	var turn := Transform2D(Vector2.DOWN, Vector2.RIGHT, Vector2.ZERO)
	if not layer.is_cell_transposed(cell):
		turn = Transform2D.IDENTITY
	return turn.scaled(Vector2(-1 if layer.is_cell_flipped_h(cell) else 1, -1 if layer.is_cell_flipped_v(cell) else 1))
