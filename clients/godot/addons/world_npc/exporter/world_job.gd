@tool
extends RefCounted
## Exports scenes to a world, or checks a world against them, by running the world-npc program.

const FOLDER_SETTING := "world_npc/world_folder"
const PROGRAM_SETTING := "world_npc/program"
const DEFAULTS: Dictionary[String, String] = {FOLDER_SETTING: "res://town", PROGRAM_SETTING: "world-npc"}

const _Survey := preload("survey.gd")
const _TiledMap := preload("tiled_map.gd")
const _MAPS_FOLDER := "godot-maps"
# The program's advice is for an author in Tiled.
const _IN_GODOT_WORDS: Dictionary[String, String] = {
	'name a layer "Collisions", give tiles the property "collides", or use --walls':
	"add a StaticBody2D or tiles that collide, on a layer in the WorldNpcMap's collision mask",
	', from the layer "Collisions"': "",
	", from nothing": "",
	"check --walls": "check the WorldNpcMap's area and collision mask",
	"give a smaller --radius": "give the NPCs a smaller radius",
	"import both maps together": "export both scenes together",
	"import the map again": "export again",
	"name the file after the map's id, or import it first": "set the WorldNpcMap's map id, or export first",
}

var folder: String = ProjectSettings.get_setting(FOLDER_SETTING, DEFAULTS[FOLDER_SETTING])
var program: String = ProjectSettings.get_setting(PROGRAM_SETTING, DEFAULTS[PROGRAM_SETTING])
## What to tell the author, once a job has run.
var report := ""

# The scene that each written map was made from.
var _scene_of: Dictionary[String, String] = {}


## Every scene in and below a folder that has a WorldNpcMap of its own.
static func map_scenes(under := "res://") -> PackedStringArray:
	var map_script := (WorldNpcMap as Script).resource_path
	var scenes: PackedStringArray = []
	if FileAccess.file_exists(under.path_join(".gdignore")):
		return scenes
	for file: String in DirAccess.get_files_at(under):
		var path := under.path_join(file)
		if file.get_extension() in ["tscn", "scn"] and map_script in " ".join(ResourceLoader.get_dependencies(path)):
			scenes.append(path)
	for inner: String in DirAccess.get_directories_at(under):
		scenes.append_array(map_scenes(under.path_join(inner)))
	return scenes


func export_scenes(scenes: PackedStringArray) -> bool:
	var maps := _read(scenes)
	var plain_id := RegEx.create_from_string("^[a-z0-9]+(_[a-z0-9]+)*$")
	for map_id: String in maps:
		if not plain_id.search(map_id):
			report += 'error: the map id "%s" must be lower-case words joined by "_"\n' % map_id
	if report or not _write(maps, _path(folder).path_join(_MAPS_FOLDER)):
		return false
	# Keeps the world, with its secrets, out of the game's own builds.
	if folder.begins_with("res://") and folder != "res://":
		FileAccess.open(folder.path_join(".gdignore"), FileAccess.WRITE)
	return _run(["import-tiled", "--out", _path(folder)] + Array(_scene_of.keys()))


func check_scenes(scenes: PackedStringArray) -> bool:
	var maps := _read(scenes)
	if report or not _write(maps, _path("user://world-npc")):
		return false
	var words: PackedStringArray = ["check", _path(folder)]
	for file: String in _scene_of:
		words.append_array(["--map", file])
	return _run(words)


func _path(path: String) -> String:
	return ProjectSettings.globalize_path(path)


# Each map's {scene, text}, by its id.
func _read(scenes: PackedStringArray) -> Dictionary[String, Dictionary]:
	var maps: Dictionary[String, Dictionary] = {}
	if not scenes:
		report += "error: no saved scene has a WorldNpcMap node\n"
	for path: String in scenes:
		var scene := load(path) as PackedScene if ResourceLoader.exists(path) else null
		if not scene:
			report += "%s: error: this is no scene of the project\n" % path
			continue
		var root := scene.instantiate()
		var survey := _Survey.new(root)
		var map_id := path.get_file().get_basename().to_snake_case()
		if survey.map and survey.map.map_id:
			map_id = survey.map.map_id
		if survey.map and (not map_id.is_valid_filename() or map_id in maps):
			survey.errors.append("give its WorldNpcMap a map id that no other has")
		if survey.map and survey.map.area.size[survey.map.area.size.min_axis_index()] < 2 * survey.map.cell_size:
			survey.errors.append("its WorldNpcMap's area must be two cells or more each way")
		for error: String in survey.errors:
			report += "%s: error: %s\n" % [path, error]
		if not survey.errors:
			maps[map_id] = {"scene": path, "text": _TiledMap.to_text(survey)}
		root.free()
	return maps


func _write(maps: Dictionary[String, Dictionary], into: String) -> bool:
	DirAccess.make_dir_recursive_absolute(into)
	for map_id: String in maps:
		var path := into.path_join(map_id + ".tmj")
		var file := FileAccess.open(path, FileAccess.WRITE)
		if not file or not file.store_string(maps[map_id].text):
			report += "error: cannot write %s\n" % path
			return false
		file.close()
		_scene_of[path] = maps[map_id].scene
	return true


# Not OS.execute, which passes its words through a shell when it is asked for the output.
func _run(words: PackedStringArray) -> bool:
	var child := OS.execute_with_pipe(_path(program), words, false)
	var output: PackedByteArray = []
	var is_running := not child.is_empty()
	while is_running:
		is_running = OS.is_process_running(child.pid)
		for pipe: FileAccess in [child.stderr, child.stdio]:
			output.append_array(pipe.get_buffer(1 << 20))
		OS.delay_msec(5)
	var status := OS.get_process_exit_code(child.pid) if child else -1
	report += output.get_string_from_utf8()
	for file: String in _scene_of:
		report = report.replace(file, _scene_of[file])
	for advice: String in _IN_GODOT_WORDS:
		report = report.replace(advice, _IN_GODOT_WORDS[advice])
	if status != 0 and "error:" not in report:
		report += (
			'error: "%s" could not be run. Give its path as %s, or run this yourself:\n' % [program, PROGRAM_SETTING]
		)
		report += "  world-npc %s\n" % " ".join(words)
	return status == 0
