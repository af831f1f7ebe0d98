@tool
class_name WorldNpcPerson
extends WorldNpcMarker
## Marks an NPC for the export to add. Once it is in world.json, edit it there.

@export var role := ""
@export_multiline var personality := ""
## A place's name. By default, the place that the marker stands in, or else one of its own on this spot.
@export var home := ""
## A place's name.
@export var work := ""
@export var stationary := false
## In pixels a second.
@export_range(1.0, 1000.0, 1.0, "or_greater") var speed := 90.0
## Its footprint. Lanes are made for the widest NPC.
@export_range(1.0, 100.0, 0.5, "or_greater") var radius := 12.0
## Its id in the world. By default, one is made from its name.
@export var id := ""


func kind() -> String:
	return "npc"


func properties() -> Dictionary[String, Variant]:
	var found: Dictionary[String, Variant] = {}
	for key: String in ["role", "personality", "home", "work", "stationary", "speed", "radius", "id"]:
		found[key] = get(key)
	return found
