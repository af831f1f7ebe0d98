class_name WorldNpc
extends RefCounted
## One NPC on one map, as a [WorldNpcTown] has it.

var id: String
var name: String
var role: String
var map_id: String
## The game's own JSON from the world file, or null.
var meta: Variant
## Whether it is a member of a crowd, which cannot be talked to.
var is_ambient: bool
## A member's Dream object. It is empty for any other NPC.
var object_id: String
var version: int
## What it is doing. Its "kind" is "walk", "transition" or "perform".
var action: Dictionary

# The last place that the service stated.
var _stated: Vector2
var _ended := false
var _path: PackedVector2Array
var _distances: PackedFloat64Array


func _init(view: Dictionary) -> void:
	id = view.npcId
	name = view.name
	role = view.role if view.role else ""
	map_id = view.mapId
	meta = view.meta
	is_ambient = view.planSource == "ambient"
	object_id = view.get("object", "")
	_stated = Vector2(view.x, view.y)
	start(view.version, view.activeAction)


## Held at either end of the action. In a transition, it stays at the door that it went in by.
func pose_at(time: float) -> WorldNpcPose:
	var duration: float = action.endsAt - action.startedAt
	var progress := clampf((time - action.startedAt) / duration, 0.0, 1.0) if duration > 0.0 else 1.0
	match "" if _ended else action.kind:
		"walk":
			return _along(progress)
		"transition":
			return WorldNpcPose.new(Vector2(action.from.x, action.from.y), progress)
		"perform":
			var facing := Vector2.ZERO if action.get("heading") == null else Vector2.from_angle(action.heading)
			return WorldNpcPose.new(Vector2(action.x, action.y), progress, facing)
	return WorldNpcPose.new(_stated)


func start(new_version: int, new_action: Dictionary) -> void:
	version = new_version
	action = new_action
	_ended = false
	_path.clear()
	_distances.clear()
	for pair: Array in action.get("path", []):
		var point := Vector2(pair[0], pair[1])
		_distances.append(0.0 if _path.is_empty() else _distances[-1] + _path[-1].distance_to(point))
		_path.append(point)


func end(at: Vector2) -> void:
	# A transition ends on the other map, whose coordinates mean nothing on this one.
	if action.kind != "transition":
		_stated = at
		_ended = true


func _along(progress: float) -> WorldNpcPose:
	var covered := progress * _distances[-1]
	for to: int in range(_path.size() - 1, 0, -1):
		if _distances[to - 1] <= covered and _distances[to - 1] < _distances[to]:
			var point := _path[to - 1].move_toward(_path[to], covered - _distances[to - 1])
			return WorldNpcPose.new(point, progress, _path[to - 1].direction_to(_path[to]))
	return WorldNpcPose.new(_path[0], progress)
