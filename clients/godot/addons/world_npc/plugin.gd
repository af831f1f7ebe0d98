@tool
extends EditorPlugin
## Adds the export and the check to Project > Tools.

const _WorldJob := preload("exporter/world_job.gd")
const _EXPORT := "Export Scenes to World"
const _CHECK := "Check World Against Scenes"


func _enter_tree() -> void:
	for setting: String in _WorldJob.DEFAULTS:
		if not ProjectSettings.has_setting(setting):
			ProjectSettings.set_setting(setting, _WorldJob.DEFAULTS[setting])
		ProjectSettings.set_initial_value(setting, _WorldJob.DEFAULTS[setting])
		ProjectSettings.set_as_basic(setting, true)
	add_tool_menu_item(_EXPORT, _run.bind(_EXPORT))
	add_tool_menu_item(_CHECK, _run.bind(_CHECK))


func _exit_tree() -> void:
	remove_tool_menu_item(_EXPORT)
	remove_tool_menu_item(_CHECK)


func _run(command: String) -> void:
	EditorInterface.save_all_scenes()
	var job := _WorldJob.new()
	var scenes := _WorldJob.map_scenes()
	var is_done := job.export_scenes(scenes) if command == _EXPORT else job.check_scenes(scenes)
	var text := TextEdit.new()
	text.text = job.report
	text.editable = false
	text.wrap_mode = TextEdit.LINE_WRAPPING_BOUNDARY
	var dialog := AcceptDialog.new()
	dialog.title = command + (": done" if is_done else ": failed")
	dialog.add_child(text)
	dialog.confirmed.connect(dialog.queue_free)
	dialog.canceled.connect(dialog.queue_free)
	EditorInterface.popup_dialog_centered_ratio(dialog, 0.5)
