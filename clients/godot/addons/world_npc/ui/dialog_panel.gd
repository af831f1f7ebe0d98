class_name WorldNpcDialogPanel
extends CanvasLayer
## A talk with one NPC, along the bottom of the screen: its line, its dialog's choices, and a field to type in.
##
## Text is in [Label]s and [Button]s, so markup is shown as it is. A theme styles them by their classes, or as the
## variations WorldNpcDialog, WorldNpcDialogTitle, WorldNpcDialogLine and WorldNpcDialogChoice.

signal opened(npc_id: String)
signal closed(npc_id: String)

## Set it before the panel enters the tree.
@export var spawner: WorldNpcSpawner
@export var theme: Theme:
	set(new_theme):
		theme = new_theme
		box.theme = new_theme
## Opens it for the NPC nearest to the spawner's player. Leave it empty to call [method open] yourself.
@export var open_action := &"ui_accept"
@export var allows_typing := true
## The service's MESSAGE_CHARACTERS.
@export var max_length := 1000

@export_group("Words")
@export var prompt_text := "Say something, or press Esc"
@export var leave_text := "Leave"
## Shown when a message is refused or lost.
@export var failure_text := "(They did not hear that.)"

## Whom the player is talking to, or "".
var npc_id := ""
## Change its anchors to move the panel.
var box := PanelContainer.new()

var _title := Label.new()
var _line := Label.new()
var _choices := VBoxContainer.new()
var _entry := LineEdit.new()
var _dialog := {}
var _streamed := ""


func _init() -> void:
	visible = false
	box.theme_type_variation = &"WorldNpcDialog"
	box.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	box.set_anchors_preset(Control.PRESET_BOTTOM_WIDE)
	box.grow_vertical = Control.GROW_DIRECTION_BEGIN
	_title.theme_type_variation = &"WorldNpcDialogTitle"
	_title.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	_line.theme_type_variation = &"WorldNpcDialogLine"
	_line.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	_entry.keep_editing_on_text_submit = true
	# Focus that comes by an arrow key would otherwise wait for Enter before it took any text.
	_entry.focus_entered.connect(_entry.edit)
	_entry.text_submitted.connect(_on_submitted)
	var rows := VBoxContainer.new()
	for row: Control in [_title, _line, _choices, _entry]:
		rows.add_child(row)
	box.add_child(rows)
	add_child(box)


func _ready() -> void:
	if not spawner or not spawner.connection:
		push_error("%s needs a spawner that has a connection" % get_path())
		set_process_unhandled_input(false)
		return
	spawner.connection.dialog_changed.connect(_on_dialog_changed)
	spawner.connection.dialog_closed.connect(_on_dialog_closed.unbind(1))
	spawner.connection.npc_speaking.connect(_on_speaking)
	spawner.connection.npc_spoke.connect(_on_spoke)
	spawner.connection.refused.connect(_on_refused.unbind(1))
	# No dialog outlives the link.
	spawner.connection.disconnected.connect(close.unbind(3))


func _process(_delta: float) -> void:
	if npc_id and not _dialog and spawner.player and not spawner.is_in_reach(npc_id):
		close()


# Not unhandled input, or the field would take the first Esc for itself.
func _input(event: InputEvent) -> void:
	if npc_id and event.is_action_pressed(&"ui_cancel"):
		get_viewport().set_input_as_handled()
		close()


func _unhandled_input(event: InputEvent) -> void:
	if open_action and not npc_id and event.is_action_pressed(open_action) and spawner.nearest():
		get_viewport().set_input_as_handled()
		open(spawner.nearest())


## Begins a talk, and starts the NPC's dialog tree if it has one.
func open(with_npc_id: String) -> void:
	if spawner.figure_of(with_npc_id) and spawner.connection.is_online():
		_show(with_npc_id)
		spawner.connection.press(npc_id)


func close() -> void:
	if not npc_id:
		return
	if _dialog:
		spawner.connection.choose(_dialog, -1)
	var was := npc_id
	npc_id = ""
	_dialog = {}
	visible = false
	closed.emit(was)


func _show(with_npc_id: String) -> void:
	if with_npc_id == npc_id:
		return
	close()
	npc_id = with_npc_id
	var npc := spawner.connection.town.find(npc_id)
	_title.text = npc.name if npc else ""
	_line.text = ""
	_set_choices([])
	_entry.clear()
	_entry.placeholder_text = tr(prompt_text)
	_entry.max_length = max_length
	_entry.visible = allows_typing
	visible = true
	if allows_typing:
		_entry.grab_focus()
	opened.emit(npc_id)


func _set_choices(choices: Array) -> void:
	for old: Node in _choices.get_children():
		_choices.remove_child(old)
		old.queue_free()
	for choice: Dictionary in choices:
		var button := Button.new()
		button.theme_type_variation = &"WorldNpcDialogChoice"
		button.text = choice.text
		button.alignment = HORIZONTAL_ALIGNMENT_LEFT
		button.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
		button.pressed.connect(_pick.bind(int(choice.choice)))
		_choices.add_child(button)
	if choices:
		(_choices.get_child(0) as Button).grab_focus()


func _pick(choice: int) -> void:
	spawner.connection.choose(_dialog, choice)


func _on_dialog_changed(dialog: Dictionary) -> void:
	_show(dialog.npcId)
	_dialog = dialog
	_title.text = dialog.speaker + (" - " + dialog.title if dialog.title else "")
	_line.text = dialog.line
	_set_choices([{"choice": 0, "text": tr(leave_text)}] if dialog.ends else dialog.choices)


func _on_dialog_closed(with_npc_id: String) -> void:
	if with_npc_id == npc_id and _dialog:
		_dialog = {}
		close()


# A pick whose condition has lapsed is refused, and a second press shows the choices as they are now.
func _on_refused(code: String) -> void:
	if code == "conflict" and _dialog:
		spawner.connection.press(npc_id)


func _on_speaking(from_npc_id: String, delta: String) -> void:
	if from_npc_id == npc_id:
		_streamed += delta
		_line.text = _streamed


func _on_spoke(from_npc_id: String, text: String, event: Dictionary) -> void:
	if from_npc_id == npc_id and event.targetUserId == spawner.connection.user_id():
		_streamed = ""
		_line.text = text


func _on_submitted(text: String) -> void:
	if not text.strip_edges():
		return
	var asked := npc_id
	_entry.clear()
	_streamed = ""
	_line.text = "..."
	var reply := await spawner.connection.say(asked, text)
	if reply.type != "npc_spoke" and npc_id == asked:
		_line.text = tr(failure_text)
		_entry.text = text if _entry.text == "" else _entry.text
