@tool
class_name WorldNpcDoor
extends WorldNpcMarker
## Marks one side of a door. It is joined to the door of the same name on another map.

## For a door of another name: that name, or map:name.
@export var to := ""
## How long it takes to pass.
@export_range(0.01, 60.0, 0.01, "or_greater") var seconds := 0.5


func kind() -> String:
	return "door"


func properties() -> Dictionary[String, Variant]:
	return {"to": to, "seconds": seconds}
