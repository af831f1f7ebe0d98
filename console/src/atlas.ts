import type { PicturedNpc, Point, Position, TownLocation, World } from "world-npc-client";

/** Names for ids. One that is unknown is given back as it is. */
export interface Names {
  npc: (npcId: string) => string;
  place: (locationId: string) => string;
  map: (mapId: string) => string;
}

/** The world's geometry and catalog, indexed. */
export class Atlas {
  readonly nodes = new Map<string, Position>();
  private readonly places: Map<string, TownLocation>;

  constructor(readonly world: World) {
    for (const map of world.maps) for (const { id, x, y } of map.nodes) this.nodes.set(id, { mapId: map.id, x, y });
    this.places = new Map(world.locations.map((place) => [place.id, place]));
  }

  mapName(mapId: string): string {
    return this.world.maps.find((map) => map.id === mapId)?.name || mapId;
  }

  placeName(locationId: string): string {
    return this.places.get(locationId)?.name ?? locationId;
  }

  spots(place: TownLocation): Point[] {
    return place.nodes.flatMap((id): Point[] => {
      const node = this.nodes.get(id);
      return node ? [[node.x, node.y]] : [];
    });
  }

  /** What an NPC is doing, in a few words. */
  doing({ activeAction: action, mapId }: PicturedNpc): string {
    if (action.kind === "transition") return `Going through to ${this.mapName(action.to.mapId)}`;
    const errand = action.errandId ? " (an errand)" : "";
    if (action.kind !== "perform") return `Walking${errand} · ${this.mapName(mapId)}`;
    const where = this.places.get(action.locationId ?? "")?.name ?? this.mapName(mapId);
    return `${action.title || "Standing"}${errand} · ${where}`;
  }
}

export const KINDS = ["work", "eat", "social", "leisure", "rest", "sleep", "talk", "walk"] as const;

/** Chooses an NPC's colour. */
export function kindOf({ activeAction: action }: PicturedNpc): (typeof KINDS)[number] {
  return action.kind === "perform" && KINDS.includes(action.activityKind) ? action.activityKind : "walk";
}

export function initialOf(name: string): string {
  return /[\p{L}\p{N}]/u.exec(name)?.[0].toUpperCase() ?? "•";
}
