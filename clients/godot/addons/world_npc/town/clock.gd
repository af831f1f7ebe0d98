class_name WorldNpcClock
extends RefCounted
## An estimate of world time, in Unix milliseconds, which runs on between the service's messages.

const _MINUTES_PER_DAY := 1440.0

## Gives real time in milliseconds, which must never go back. A test may replace it.
var local_ms: Callable = func() -> float: return Time.get_ticks_usec() / 1000.0
var time_scale := 1.0

var _world_anchor := 0.0
var _local_anchor := 0.0
var _day_anchor := 0.0
var _day_reading := 0.0
var _day_pace := 0.0


func now() -> float:
	return _world_anchor + (local_ms.call() - _local_anchor) * time_scale


## What the town's own clock shows, as Unix seconds for [Time]'s functions. For a game clock, it is not world time.
func calendar() -> int:
	return floori((_day_reading + (now() - _day_anchor) * _day_pace) / 1000.0)


## Takes a reading that was asked for [param round_trip_ms] ago.
func sync(at: float, round_trip_ms := 0.0) -> void:
	_world_anchor = at
	_local_anchor = local_ms.call() - round_trip_ms / 2.0


func take_snapshot(snapshot: Dictionary) -> void:
	time_scale = snapshot.timeScale
	_day_anchor = snapshot.at
	_day_reading = Time.get_unix_time_from_datetime_string(snapshot.date) * 1000.0 + snapshot.timeMs
	_day_pace = 0.0 if snapshot.paused else _MINUTES_PER_DAY / snapshot.dayLengthMinutes
	sync(snapshot.at)


## An event cannot come from the future, so one that seems to shows that the estimate is behind.
func witness(at: float) -> void:
	if at > now():
		sync(at)
