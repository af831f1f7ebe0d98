extends CharacterBody2D

const Figure := preload("figure.gd")
const SPEED := 150.0

@onready var _figure: Figure = $Figure


func _physics_process(_delta: float) -> void:
	var direction := Input.get_vector(&"ui_left", &"ui_right", &"ui_up", &"ui_down")
	velocity = direction * SPEED
	move_and_slide()
	_figure.step(direction)
