import { WorldNpcError, type Api, type NewHappening, type Position, type TownPicture } from "world-npc-client";
import { kindOf, type Atlas } from "./atlas.js";
import { townsfolk } from "./crowd.js";
import { byId, h, KeyedChildren, setText } from "./dom.js";
import type { MapView } from "./map.js";
import type { Reach } from "./overlay.js";
import { signed } from "./ties.js";
import { VISITOR } from "./visitor.js";

const MAX_OPTIONS = 100;
const DAY_MS = 86_400_000;

interface Option {
  id: string;
  name: string;
}

const field = (name: string) => byId<HTMLInputElement | HTMLSelectElement>(`new-${name}`);
const isTicked = (name: string) => byId<HTMLInputElement>(`new-${name}`).checked;

function showOptions(select: KeyedChildren, options: Option[]): void {
  select.show(
    options.slice(0, MAX_OPTIONS),
    ({ id }) => id,
    ({ id }) => h("option", { value: id }),
    (element, { name }) => setText(element, name),
  );
}

/** The form that starts a happening at a point on the map. */
export class HappeningForm {
  private readonly form = byId<HTMLFormElement>("new-happening");
  private readonly places = new KeyedChildren(field("place"));
  private readonly hosts = new KeyedChildren(field("host"));
  private isSending = false;

  constructor(
    private readonly api: Api,
    private readonly atlas: () => Atlas,
    private readonly town: TownPicture,
    private readonly map: MapView,
    private readonly onStarted: (happeningId: string) => void,
  ) {
    this.form.addEventListener("input", () => this.showChoices());
    field("radius").addEventListener("input", () => map.reach && this.aim(map.reach));
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (map.reach && !this.isSending) void this.send(map.reach);
    });
  }

  open(at: Position): void {
    const tomorrow = new Date(Date.parse(this.town.clock.calendar().date) + DAY_MS).toISOString().slice(0, 10);
    // Emptied, so that the first of the new options is the one that is chosen.
    for (const select of [this.places, this.hosts]) showOptions(select, []);
    this.form.reset();
    field("radius").value = String(2 * this.atlas().world.interactRadius);
    field("start").value = `${tomorrow}T17:00`;
    field("end").value = `${tomorrow}T19:00`;
    setText(byId("new-problem"), "");
    this.showChoices();
    this.aim(at);
    field("text").focus();
  }

  aim({ mapId, x, y }: Position): void {
    const reach = { mapId, x: Math.round(x), y: Math.round(y), radius: Math.max(0, Number(field("radius").value)) };
    this.map.reach = reach;
    showOptions(this.hosts, [{ id: "", name: "Nobody" }, ...this.inRange(reach)]);
    showOptions(this.places, this.nearestPlaces(reach));
    this.refresh();
  }

  refresh(): void {
    const { reach } = this.map;
    if (!reach) return;
    const where = `${this.atlas().mapName(reach.mapId)}, at ${reach.x}, ${reach.y}`;
    setText(byId("new-where"), `${where} · ${this.inRange(reach).length} awake in range`);
  }

  private inRange({ mapId, x, y, radius }: Reach): Option[] {
    return townsfolk(this.town, mapId).flatMap((npc) => {
      const pose = kindOf(npc) === "sleep" ? undefined : this.town.pose(npc.npcId);
      return pose && Math.hypot(pose.x - x, pose.y - y) <= radius ? { id: npc.npcId, name: npc.name } : [];
    });
  }

  private nearestPlaces({ mapId, x, y }: Position): Option[] {
    const atlas = this.atlas();
    const measured = atlas.world.locations.map((place) => {
      const spot = place.mapId === mapId ? atlas.spots(place)[0] : undefined;
      return { place, distance: spot ? Math.hypot(spot[0] - x, spot[1] - y) : Number.MAX_VALUE };
    });
    return measured.sort((a, b) => a.distance - b.distance).map(({ place }) => place);
  }

  private showChoices(): void {
    setText(byId("new-importance-shown"), field("importance").value);
    setText(byId("new-liking-shown"), signed(Number(field("liking").value)));
    // A field that is only hidden would still be checked, and could hold up the form unseen.
    for (const part of ["about", "invites"]) byId<HTMLFieldSetElement>(`new-${part}-fields`).disabled = !isTicked(part);
  }

  private async send(reach: Reach): Promise<void> {
    const happening: NewHappening = {
      ...reach,
      text: field("text").value,
      importance: Number(field("importance").value),
    };
    if (isTicked("about")) Object.assign(happening, { about: VISITOR, liking: Number(field("liking").value) });
    if (isTicked("invites")) {
      const [start, end] = [field("start").value, field("end").value];
      happening.invites = { locationId: field("place").value, start, end, hostId: field("host").value || undefined };
    }
    this.isSending = true;
    setText(byId("new-problem"), "");
    try {
      this.onStarted((await this.api.startHappening(happening)).happeningId);
    } catch (error) {
      setText(byId("new-problem"), `It was not started: ${WorldNpcError.from(error).message}.`);
    } finally {
      this.isSending = false;
    }
  }
}
