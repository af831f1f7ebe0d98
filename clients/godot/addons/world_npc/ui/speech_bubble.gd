class_name WorldNpcSpeechBubble
extends PanelContainer
## Shows a line above a sibling for as long as it takes to read. It is a [Label], so markup is shown as it is.
##
## A theme styles it as a PanelContainer and a Label, or as the variations WorldNpcBubble and WorldNpcBubbleText.

const _LEAST_SECONDS := 2.5
const _SECONDS_PER_CHARACTER := 0.06

@export var speaker: Node2D
## From the speaker to the middle of the bubble's lower edge.
@export var offset := Vector2(0, -40)
@export var max_width := 260.0

## How far it is raised, to keep clear of another bubble.
var lift := 0.0

var _label := Label.new()
var _seconds_left := 0.0


func _init() -> void:
	theme_type_variation = &"WorldNpcBubble"
	auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	mouse_filter = Control.MOUSE_FILTER_IGNORE
	z_index = 100
	visible = false
	_label.theme_type_variation = &"WorldNpcBubbleText"
	_label.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	add_child(_label)


func _process(delta: float) -> void:
	_seconds_left -= delta
	visible = _seconds_left > 0.0
	set_process(visible)
	reset_size()
	if speaker:
		position = resting_rect().position + Vector2.UP * lift


## Where it is with no [member lift].
func resting_rect() -> Rect2:
	return Rect2(speaker.position + offset - Vector2(size.x / 2.0, size.y), size)


func say(text: String) -> void:
	var font_size := _label.get_theme_font_size(&"font_size")
	var width := _label.get_theme_font(&"font").get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size).x
	_label.custom_minimum_size.x = minf(width + 1.0, max_width)
	_label.text = text
	lift = 0.0
	_seconds_left = _LEAST_SECONDS + text.length() * _SECONDS_PER_CHARACTER
	_process(0.0)
