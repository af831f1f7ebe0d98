class_name WorldNpcPose
extends RefCounted
## Where an NPC is on its map at one moment.

var position: Vector2
## How much of the action has passed, from 0 to 1.
var progress: float
## The way it faces, of length 1, or zero if that is not known.
var direction: Vector2


func _init(at: Vector2, share := 1.0, facing := Vector2.ZERO) -> void:
	position = at
	progress = share
	direction = facing
