extends SceneTree
## Saves a scene with every kind of wall, and prints what Godot's own physics finds at a grid of points in it.

@warning_ignore_start("untyped_declaration")


func _initialize():
	var scene = Node2D.new()
	scene.name = "Yard"
	var map = add(scene, WorldNpcMap.new(), {"position": Vector2(-50, 30), "area": Rect2(-96, -96, 992, 800)})
	add(scene, WorldNpcPlace.new(), {"position": Vector2(-98, -34), "spots": 1})
	var turned = add(scene, Node2D.new(), {"position": Vector2(100, 100), "rotation": 0.5, "scale": Vector2(1.5, 1.5)})
	shape(turned, RectangleShape2D.new(), {"size": Vector2(80, 30)}, Vector2(20, 0))
	shape(add(turned, Node.new(), {}), CircleShape2D.new(), {"radius": 45}, Vector2(300, 90))
	shape(turned, CapsuleShape2D.new(), {"radius": 15, "height": 90}, Vector2(250, -120))
	var corners = PackedVector2Array([Vector2(0, 0), Vector2(90, 10), Vector2(30, 70)])
	shape(scene, ConvexPolygonShape2D.new(), {"points": corners}, Vector2(600, 40))
	shape(scene, WorldBoundaryShape2D.new(), {"normal": Vector2(-0.6, -0.8), "distance": 20}, Vector2(750, 680))
	shape(scene, SegmentShape2D.new(), {"b": Vector2(100, 40)}, Vector2(20, 250))
	shape(scene, ConcavePolygonShape2D.new(), {"segments": corners + corners.slice(0, 1)}, Vector2(200, 230))
	for mode in [CollisionPolygon2D.BUILD_SOLIDS, CollisionPolygon2D.BUILD_SEGMENTS]:
		var body = add(scene, StaticBody2D.new(), {"position": Vector2(400 + 150 * mode, 220)})
		var dart = corners + PackedVector2Array([Vector2(35, 25)])
		add(body, CollisionPolygon2D.new(), {"polygon": dart, "build_mode": mode})
	shape(scene, CircleShape2D.new(), {"radius": 30}, Vector2(0, 620)).disabled = true
	shape(scene, CircleShape2D.new(), {"radius": 30}, Vector2(100, 620)).get_parent().collision_layer = 2
	add(add(scene, Area2D.new(), {"position": Vector2(200, 620)}), CollisionPolygon2D.new(), {"polygon": corners})
	add_tiles(scene, corners)

	for node in scene.find_children("*", "", true, false):
		node.owner = scene
	var packed = PackedScene.new()
	packed.pack(scene)
	ResourceSaver.save(packed, OS.get_cmdline_user_args()[0])
	root.add_child(scene)
	for frame in 3:
		await physics_frame
	probe(map)
	quit()


func add(parent, node, properties):
	for key in properties:
		node.set(key, properties[key])
	parent.add_child(node, true)
	return node


func shape(parent, resource, properties, at):
	for key in properties:
		resource.set(key, properties[key])
	return add(add(parent, StaticBody2D.new(), {"position": at}), CollisionShape2D.new(), {"shape": resource})


func add_tiles(scene, corners):
	var tiles = TileSet.new()
	tiles.tile_size = Vector2i(48, 48)
	tiles.add_physics_layer()
	var atlas = TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create(144, 48, false, Image.FORMAT_L8))
	atlas.texture_region_size = tiles.tile_size
	tiles.add_source(atlas, 0)
	var outlines = [
		[Vector2(-24, -24), Vector2(24, -24), Vector2(24, 24), Vector2(-24, 24)],
		[Vector2(-24, -24), Vector2(24, -24), Vector2(-24, 0)],
	]
	for column in 3:
		atlas.create_tile(Vector2i(column, 0))
	for column in 2:
		atlas.get_tile_data(Vector2i(column, 0), 0).add_collision_polygon(0)
		atlas.get_tile_data(Vector2i(column, 0), 0).set_collision_polygon_points(0, 0, outlines[column])

	var rock = StaticBody2D.new()
	add(rock, CollisionPolygon2D.new(), {"polygon": corners}).owner = rock
	var packed = PackedScene.new()
	packed.pack(rock)
	rock.free()
	var rocks = TileSetScenesCollectionSource.new()
	tiles.add_source(rocks, 1)

	var layer = add(scene, TileMapLayer.new(), {"tile_set": tiles, "position": Vector2(70, 400)})
	for turn in 8:
		layer.set_cell(Vector2i(turn, 0), 0, Vector2i(1, 0), turn * TileSetAtlasSource.TRANSFORM_FLIP_H)
		layer.set_cell(Vector2i(turn - 2, 2), 0, Vector2i(2 if turn == 4 else 0, 0))
	var rock_id = rocks.create_scene_tile(packed)
	layer.set_cell(Vector2i(9, 0), 1, Vector2i.ZERO, rock_id)
	layer.set_cell(Vector2i(13, 0), 1, Vector2i.ZERO, rock_id | TileSetAtlasSource.TRANSFORM_FLIP_H)


func probe(map):
	var query = PhysicsShapeQueryParameters2D.new()
	query.shape = CircleShape2D.new()
	query.shape.radius = 6
	query.collision_mask = 1
	var found = []
	for x in range(-90, 890, 11):
		for y in range(-90, 700, 11):
			query.transform = map.global_transform.translated_local(Vector2(x, y))
			found.append([x, y, not map.get_world_2d().direct_space_state.intersect_shape(query, 1).is_empty()])
	print(JSON.stringify(found))
