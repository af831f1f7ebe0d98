class_name WorldNpcTown
extends RefCounted
## Who is where: the maps that a client has had snapshots of, kept up to date by their events.

var clock := WorldNpcClock.new()

var _maps: Dictionary[String, Dictionary] = {}
var _seqs: Dictionary[String, int] = {}


func map_ids() -> Array[String]:
	return _maps.keys()


func npcs_on(map_id: String) -> Array[WorldNpc]:
	var npcs: Array[WorldNpc] = []
	npcs.assign(_maps.get(map_id, {}).values())
	return npcs


## Null unless it is on one of these maps.
func find(npc_id: String) -> WorldNpc:
	var newest: WorldNpc = null
	for map_id: String in _maps:
		var npc: WorldNpc = _maps[map_id].get(npc_id)
		if npc and (not newest or npc.version > newest.version):
			newest = npc
	return newest


func forget(map_id: String) -> void:
	_maps.erase(map_id)
	_seqs.erase(map_id)


## False, with no change, if the picture already shows the event or has no snapshot of its map.
func apply(event: Dictionary) -> bool:
	var map_id: String = event.mapId
	if event.type == "npc_snapshot" and event.seq >= _seqs.get(map_id, 0):
		_maps[map_id] = {}
		for view: Dictionary in event.npcs:
			_maps[map_id][view.npcId] = WorldNpc.new(view)
		clock.take_snapshot(event)
	elif map_id in _maps and event.seq > _seqs[map_id]:
		clock.witness(event.at)
		_change(_maps[map_id], event)
	else:
		return false
	_seqs[map_id] = int(event.seq)
	return true


func _change(npcs: Dictionary, event: Dictionary) -> void:
	var npc: WorldNpc = npcs.get(event.get("npcId"))
	if event.type == "npc_entered":
		npcs[event.npcId] = WorldNpc.new(event.npc)
	elif event.type == "npc_left":
		npcs.erase(event.npcId)
	elif npc and event.type == "npc_action_started" and event.version > npc.version:
		npc.start(event.version, event.action)
	elif npc and event.type == "npc_action_completed" and event.version == npc.version:
		npc.end(Vector2(event.x, event.y))
