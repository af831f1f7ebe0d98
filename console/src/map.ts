import type { Point, Position, Scene, SceneLayout, TownLocation, TownPicture } from "world-npc-client";
import { kindOf, KINDS, type Atlas } from "./atlas.js";
import { boxAround, Camera } from "./camera.js";
import { readPalette } from "./canvas.js";
import { CrowdLayer, townsfolk } from "./crowd.js";
import { button, byId, fill, h, KeyedChildren, setPressed, setText } from "./dom.js";
import { Figures, type Figure } from "./figures.js";
import { Ground } from "./ground.js";
import type { Arrow, Overlay, PlacedArrow, Reach } from "./overlay.js";
import { drawProps } from "./props.js";
import { Speech } from "./speech.js";

const TAP_PX = 20;
/** Closer than this, people can be told apart. */
const NEAR_SCALE = 0.4;

/** The live map, with its switch and its zoom buttons. */
export class MapView {
  readonly speech = new Speech();
  visitor: Position | undefined;
  /** While there is one, every tap is a point, even on a person or a door. */
  reach: Reach | undefined;
  private readonly camera: Camera;
  private readonly layer = new Figures();
  private readonly crowd: CrowdLayer;
  private readonly switches = new KeyedChildren(byId("maps"));
  private colour = readPalette();
  private ground: Ground | undefined;
  private figures: Figure[] = [];
  private chosenId: string | undefined;
  private following = false;
  private lastDrawn = "";
  private overlay: Overlay | undefined;
  private scene: (Scene & SceneLayout) | undefined;
  /** The camera's version when the scene was last drawn. */
  private sceneDrawn = -1;

  constructor(
    private atlas: Atlas,
    private readonly town: TownPicture,
    private readonly on: { npc(npcId: string): void; point(at: Position): void; overlay(): Overlay | undefined },
  ) {
    const element = byId("map");
    this.crowd = new CrowdLayer(byId("crowd-layer"), town);
    this.camera = new Camera(element, {
      tap: (x, y) => this.tap([x, y]),
      enter: () => on.point(this.centre),
      pan: () => (this.following = false),
    });
    element.addEventListener("pointermove", (event) => {
      element.classList.toggle("over-person", !!nearest(this.figures, this.camera.within(event)));
    });
    byId("zoom-in").addEventListener("click", () => this.camera.zoom(1.5));
    byId("zoom-out").addEventListener("click", () => this.camera.zoom(1 / 1.5));
    byId("zoom-fit").addEventListener("click", () => this.camera.fit());
    this.showLegend();
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
      this.colour = readPalette();
      this.setAtlas(this.atlas);
    });
    new ResizeObserver(() => this.revealSwitch()).observe(byId("maps"));
    const busiest = [...atlas.world.maps].sort(
      (a, b) => townsfolk(town, b.id).length - townsfolk(town, a.id).length,
    )[0];
    this.show(busiest?.id);
    const frame = (nowMs: number) => {
      requestAnimationFrame(frame);
      this.draw(nowMs);
    };
    requestAnimationFrame(frame);
  }

  get mapId(): string | undefined {
    return this.ground?.map.id;
  }

  get centre(): Position {
    return { mapId: this.mapId ?? "", x: this.camera.x, y: this.camera.y };
  }

  showScene(scene: Scene & SceneLayout): void {
    this.scene = scene;
    this.sceneDrawn = -1;
  }

  setAtlas(atlas: Atlas): void {
    this.atlas = atlas;
    this.show(this.ground?.map.id);
  }

  /** Marks an NPC, and keeps it in sight, through doors too, until the user looks elsewhere. */
  choose(npcId: string | undefined): void {
    this.chosenId = npcId;
    this.following = true;
    const [npc, pose] = [this.town.npc(npcId ?? ""), this.town.pose(npcId ?? "")];
    if (!npc || !pose) return;
    if (npc.mapId !== this.ground?.map.id) this.show(npc.mapId);
    if (this.camera.scale < NEAR_SCALE) this.camera.lookAt(pose.x, pose.y, 1.5 * NEAR_SCALE);
  }

  showPlace(place: TownLocation): void {
    this.visit(place.mapId);
    const { left, top, right, bottom } = boxAround(this.atlas.spots(place));
    this.camera.lookAt((left + right) / 2, (top + bottom) / 2, 1.3);
  }

  refreshSwitches(): void {
    this.switches.show(
      this.atlas.world.maps,
      (map) => `${map.id} ${map.name}`,
      (map) => button(() => this.visit(map.id), this.atlas.mapName(map.id), h("span", { title: "People here" })),
      (element, map) => {
        setPressed(element, map.id === this.ground?.map.id);
        setText(element.lastElementChild, String(townsfolk(this.town, map.id).length));
      },
    );
  }

  private visit(mapId: string): void {
    this.following = false;
    this.show(mapId);
  }

  private show(mapId: string | undefined): void {
    const { maps } = this.atlas.world;
    const map = maps.find(({ id }) => id === mapId) ?? maps[0];
    if (!map) return;
    const isAnother = map.id !== this.ground?.map.id;
    this.ground = new Ground(byId("ground"), this.atlas, map, this.colour);
    // A map that is only a scene has no nodes to measure.
    const poses = this.town.npcs(map.id).flatMap((npc) => this.town.pose(npc.npcId) ?? []);
    this.camera.bounds = boxAround([...this.ground.points, ...poses.map(({ x, y }): Point => [x, y])]);
    if (isAnother) this.camera.fit();
    this.lastDrawn = "";
    this.sceneDrawn = -1;
    this.crowd.markStale();
    this.refreshSwitches();
    this.revealSwitch();
  }

  /** A large town has more maps than the strip has room for. */
  private revealSwitch(): void {
    const strip = byId("maps");
    const pressed = strip.querySelector<HTMLElement>("[aria-pressed=true]");
    if (!pressed) return;
    const room = strip.clientWidth - pressed.offsetWidth;
    const left = pressed.offsetLeft - strip.scrollLeft;
    if (left < 0 || left > room) strip.scrollLeft = pressed.offsetLeft - room / 2;
  }

  private tap(at: Point): void {
    const figure = nearest(this.figures, at);
    if (figure && !this.reach) return this.on.npc(figure.npc.npcId);
    const doors = (this.ground?.doors ?? []).map((door) => ({ ...door, at: this.camera.toScreen(...door.at) }));
    const door = nearest(doors, at);
    if (door && !this.reach) return this.visit(door.toMapId);
    const [x, y] = this.camera.toMap(at);
    this.on.point({ ...this.centre, x, y });
  }

  private showLegend(): void {
    const keys = this.overlay?.legend ?? KINDS.map((kind) => [kind, kind] as const);
    fill(byId("legend"), ...keys.map(([colour, meaning]) => h("li", { "data-kind": colour }, meaning)));
  }

  private takeOverlay(): void {
    const overlay = this.on.overlay();
    if (overlay === this.overlay) return;
    this.overlay = overlay;
    this.lastDrawn = "";
    this.showLegend();
  }

  /** Gives none unless one end is on this map, and the other is too or is one door away. */
  private placeArrow(arrow: Arrow, ground: Ground): PlacedArrow[] {
    const [from, to] = [arrow.from, arrow.to].map((npcId) => {
      const mapId = this.town.npc(npcId)?.mapId;
      const pose = mapId === ground.map.id ? this.town.pose(npcId) : undefined;
      const at: Point | undefined = pose ? [pose.x, pose.y] : ground.doors.find((door) => door.toMapId === mapId)?.at;
      return at && { at: this.camera.toScreen(...at), isHere: !!pose };
    });
    if (!from || !to || !(from.isHere || to.isHere)) return [];
    return [{ ...arrow, ends: [from.at, to.at], door: !from.isHere ? "from" : !to.isHere ? "to" : undefined }];
  }

  private follow(): void {
    const [npc, pose] = [this.town.npc(this.chosenId ?? ""), this.town.pose(this.chosenId ?? "")];
    if (!npc || !pose) return;
    if (npc.mapId !== this.ground?.map.id) this.show(npc.mapId);
    if (!this.camera.shows(this.camera.toScreen(pose.x, pose.y), -24)) this.camera.lookAt(pose.x, pose.y);
  }

  private draw(nowMs: number): void {
    if (this.following) this.follow();
    const { camera, ground, town } = this;
    if (!ground || camera.width === 0) return;
    ground.update(camera, nowMs);
    const layout = this.scene?.mapId === ground.map.id ? this.scene : undefined;
    if (this.sceneDrawn !== camera.version) drawProps(byId("prop-layer"), layout, camera, this.colour);
    this.crowd.draw(ground.map.id, layout?.flocks ?? [], camera, this.colour);
    this.sceneDrawn = camera.version;
    this.takeOverlay();
    const [time, said] = [town.clock.now(), this.speech.current()];
    this.figures = townsfolk(town, ground.map.id).flatMap((npc) => {
      const pose = town.pose(npc.npcId, time);
      const at = pose && camera.toScreen(pose.x, pose.y);
      if (!at || !camera.shows(at, 10)) return [];
      const colour = this.overlay?.colourOf?.(npc.npcId) ?? kindOf(npc);
      return [{ npc, pose, at, colour, chosen: npc.npcId === this.chosenId, says: said.get(npc.npcId) }];
    });
    const arrows = this.overlay?.arrows(this.figures.map(({ npc }) => npc.npcId)) ?? [];
    const marks = {
      visitor: this.visitor?.mapId === ground.map.id ? this.visitor : undefined,
      reach: this.reach?.mapId === ground.map.id ? this.reach : undefined,
      arrows: arrows.flatMap((arrow) => this.placeArrow(arrow, ground)),
    };
    // A town at rest should not keep a laptop's fan going.
    const motion = this.figures.map(
      ({ npc, pose }) => npc.version + (npc.activeAction.kind === "perform" ? "" : `:${pose.progress}`),
    );
    const scene = JSON.stringify([camera.version, this.chosenId, marks, [...said], motion]);
    if (scene === this.lastDrawn) return;
    this.lastDrawn = scene;
    this.layer.draw(this.figures, marks, camera, this.colour);
  }
}

function nearest<Thing extends { at: Point }>(things: Thing[], [x, y]: Point): Thing | undefined {
  const distance = ({ at }: Thing) => Math.hypot(at[0] - x, at[1] - y);
  return things.filter((thing) => distance(thing) < TAP_PX).sort((a, b) => distance(a) - distance(b))[0];
}
