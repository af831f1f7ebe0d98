import { WorldClock } from "./clock.js";
import { poseAt, type Pose } from "./motion.js";
import type { Instant, NpcSnapshot, NpcView, TownEvent } from "./wire.js";

/** A view without the fields that go stale between events. `TownPicture.pose` gives the position. */
export type PicturedNpc = Omit<NpcView, "x" | "y" | "currentActivity" | "present">;

interface Entry {
  npc: PicturedNpc;
  /** The last place that the service stated. */
  x: number;
  y: number;
  ended: boolean;
}

function entryOf(view: NpcView): Entry {
  const { npcId, name, role, meta, mapId, version, dailyGoal, planSource, activeAction, x, y } = view;
  const npc = { npcId, name, role, meta, mapId, version, dailyGoal, planSource, activeAction };
  const { object, gait } = view;
  return { npc: object === undefined ? npc : { ...npc, object, gait }, x, y, ended: false };
}

/** The maps that a client has had snapshots of, kept up to date by their events. */
export class TownPicture {
  private readonly maps = new Map<string, { seq: number; entries: Map<string, Entry> }>();

  constructor(readonly clock = new WorldClock()) {}

  mapIds(): string[] {
    return [...this.maps.keys()];
  }

  /** On one map, or on all. */
  npcs(mapId?: string): PicturedNpc[] {
    const ids = mapId === undefined ? this.mapIds() : [mapId];
    return ids.flatMap((id) => Array.from(this.maps.get(id)?.entries.values() ?? [], (entry) => entry.npc));
  }

  npc(npcId: string): PicturedNpc | undefined {
    return this.find(npcId)?.npc;
  }

  /** Where an NPC is on its map: now, unless a time is given. */
  pose(npcId: string, time: Instant = this.clock.now()): Pose | undefined {
    const entry = this.find(npcId);
    if (!entry) return undefined;
    return (entry.ended ? undefined : poseAt(entry.npc.activeAction, time)) ?? { x: entry.x, y: entry.y, progress: 1 };
  }

  /** Starts a map afresh, whatever it showed: the service may be running on another state file by now. */
  reset(snapshot: NpcSnapshot): void {
    const entries = new Map(snapshot.npcs.map((view) => [view.npcId, entryOf(view)]));
    this.maps.set(snapshot.mapId, { seq: snapshot.seq, entries });
    this.clock.set(snapshot.at, snapshot);
  }

  forget(mapId: string): void {
    this.maps.delete(mapId);
  }

  /** Returns false, and changes nothing, if the picture already includes the event or has no snapshot of its map. */
  apply(event: TownEvent): boolean {
    const map = this.maps.get(event.mapId);
    if (event.type === "npc_snapshot" && (!map || event.seq >= map.seq)) {
      this.reset(event);
      return true;
    }
    if (!map || event.seq <= map.seq) return false;
    map.seq = event.seq;
    this.clock.witness(event.at);
    if (event.type === "npc_entered") map.entries.set(event.npcId, entryOf(event.npc));
    if (event.type === "npc_left") map.entries.delete(event.npcId);

    const entry = "npcId" in event ? map.entries.get(event.npcId) : undefined;
    if (!entry) return true;
    if (event.type === "npc_plan_changed") {
      entry.npc = { ...entry.npc, dailyGoal: event.dailyGoal, planSource: event.planSource };
    } else if (event.type === "npc_action_started" && event.version > entry.npc.version) {
      entry.npc = { ...entry.npc, version: event.version, activeAction: event.action };
      entry.ended = false;
    } else if (event.type === "npc_action_completed" && event.version === entry.npc.version) {
      // A transition ends on the other map, whose coordinates mean nothing on this one.
      if (entry.npc.activeAction.kind !== "transition") Object.assign(entry, { x: event.x, y: event.y, ended: true });
    }
    return true;
  }

  private find(npcId: string): Entry | undefined {
    let newest: Entry | undefined;
    for (const { entries } of this.maps.values()) {
      const entry = entries.get(npcId);
      if (entry && (!newest || entry.npc.version > newest.npc.version)) newest = entry;
    }
    return newest;
  }
}
