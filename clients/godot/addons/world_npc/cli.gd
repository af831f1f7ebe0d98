extends SceneTree
## The editor's two commands, for a terminal.

const _WorldJob := preload("exporter/world_job.gd")
const _USAGE := (
	"usage: godot --headless --script addons/world_npc/cli.gd -- "
	+ "export|check [--world=FOLDER] [--program=PATH] [SCENE...]"
)


func _initialize() -> void:
	var words := OS.get_cmdline_user_args()
	var job := _WorldJob.new()
	var scenes: PackedStringArray = []
	for word: String in words.slice(1):
		if word.begins_with("--world="):
			job.folder = word.trim_prefix("--world=")
		elif word.begins_with("--program="):
			job.program = word.trim_prefix("--program=")
		else:
			scenes.append(word)
	if not words or words[0] not in ["export", "check"]:
		printerr(_USAGE)
		quit(2)
		return
	# A script's error ends this function and not the engine, so the status is set first.
	quit(1)
	scenes = scenes if scenes else _WorldJob.map_scenes()
	var is_done := job.export_scenes(scenes) if words[0] == "export" else job.check_scenes(scenes)
	print(job.report.strip_edges())
	quit(0 if is_done else 1)
