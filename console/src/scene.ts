import { WorldNpcError, type Api, type Economy, type Scene, type SceneLayout } from "world-npc-client";
import { button, byId, h, KeyedChildren, refill, setText } from "./dom.js";
import type { MapView } from "./map.js";

const LOOK_MS = 80;
const RUN_UP_PX = 30;
const SPEED = 400;

interface Target {
  key: string;
  label: string;
  state: string;
  canHit: boolean;
  x: number;
  y: number;
  radius: number;
}

function targetsIn({ props, damage, balls }: Scene & SceneLayout): Target[] {
  const keyOf = ({ placementId, zone }: { placementId: string; zone?: string | null }) =>
    zone ? `${placementId} · ${zone}` : placementId;
  const broken = new Set(damage.map(keyOf));
  return [
    ...props.map((prop) => {
      const canHit = !broken.has(keyOf(prop));
      return { ...prop, key: keyOf(prop), state: canHit ? "Whole" : "Broken", canHit };
    }),
    ...balls.map((ball) => {
      return { ...ball, key: keyOf(ball), label: "Ball", state: ball.moving ? "Rolling" : "At rest", canHit: true };
    }),
  ];
}

function table(...rows: string[][]): HTMLElement {
  const [head = [], ...body] = rows;
  const row = (tag: "th" | "td", cells: string[]) => h("tr", {}, ...cells.map((cell) => h(tag, {}, cell)));
  return h("table", {}, h("thead", {}, row("th", head)), h("tbody", {}, ...body.map((cells) => row("td", cells))));
}

/** The shown map's Dream scene. It asks again after an event, and for as long as something is in the air. */
export class SceneView {
  private readonly rows = new KeyedChildren(byId("props"));
  private scene: (Scene & SceneLayout) | undefined;
  private isStale = true;
  private asking = false;

  constructor(
    private readonly api: Api,
    private readonly map: MapView,
    private readonly nameOf: (npcId: string) => string,
    private readonly timeRuns: () => boolean,
  ) {
    byId("start-over").addEventListener("click", () => {
      if (confirm("Mend everything, and put this map's markets and placed NPCs back as they began?"))
        void this.act((mapId) => api.startOver(mapId));
    });
    setInterval(() => document.hidden || void this.look(), LOOK_MS);
  }

  markStale(): void {
    this.isStale = true;
  }

  private async look(): Promise<void> {
    const { mapId } = this.map;
    const moves = !!this.scene && (this.scene.debris.length > 0 || this.scene.balls.some((ball) => ball.moving));
    const isWanted = this.isStale || mapId !== this.scene?.mapId || (moves && this.timeRuns());
    if (this.asking || mapId === undefined || !isWanted) return;
    [this.asking, this.isStale] = [true, false];
    try {
      const scene = (this.scene = await this.api.sceneWithLayout(mapId));
      this.map.showScene(scene);
      if (!byId("scene").hidden) this.show(scene, await this.api.economy(mapId));
    } catch (error) {
      // The feed reports a broken link. The console's next poll marks this stale again.
      if (!(error instanceof WorldNpcError)) throw error;
      if (this.scene) this.scene = { ...this.scene, mapId, debris: [], balls: [] };
    } finally {
      this.asking = false;
    }
  }

  private async act(call: (mapId: string) => Promise<unknown>): Promise<void> {
    setText(byId("scene-problem"), "");
    await call(this.scene?.mapId ?? "").catch((error) =>
      setText(byId("scene-problem"), `That did not work: ${WorldNpcError.from(error).message}.`),
    );
  }

  private hit(key: string): void {
    const target = this.scene && targetsIn(this.scene).find((each) => each.key === key);
    if (!target) return;
    const { x, y, radius } = target;
    const move = { radius: 4, height: 200 };
    void this.act((mapId) =>
      this.api.drive(mapId, { ...move, from: [x - radius - RUN_UP_PX, y], to: [x - radius, y], velocity: [SPEED, 0] }),
    );
  }

  private show(scene: Scene & SceneLayout, economy: Economy): void {
    const targets = targetsIn(scene);
    const isEmpty = targets.length + Object.keys(economy.markets).length === 0;
    setText(byId("scene-note"), isEmpty ? "Nothing on this map breaks or trades. A Dream scene adds both." : "");
    byId("start-over").hidden = isEmpty;
    byId("props-title").hidden = targets.length === 0;
    this.rows.show(
      targets,
      ({ key }) => key,
      ({ key, label }) =>
        h(
          "li",
          {},
          h("span", {}, label, h("small", {}, key)),
          h("em"),
          button(() => this.hit(key), "Hit"),
        ),
      (element, { state, canHit }) => {
        setText(element.querySelector("em"), state);
        element.classList.toggle("broken", !canHit);
        element.querySelector("button")?.toggleAttribute("disabled", !canHit);
      },
    );
    refill(byId("ledger"), this.ledger(scene, economy));
  }

  private ledger({ goods, tasks }: SceneLayout, { markets, accounts }: Economy): HTMLElement[] {
    const stalls = Object.values(markets).flatMap((market) => {
      const state = market.open ? (market.staffed ? "Open" : "Unstaffed") : "Closed";
      const shelves = Object.entries(market.goods).map(([id, count]) => [
        goods[id]?.label ?? id,
        count > 0 ? String(count) : "Sold out",
        String(market.prices[id] ?? "–"),
      ]);
      return [
        h("h3", {}, market.label),
        h("p", {}, `${state} · ${this.nameOf(market.npcId)} · ${market.credits} credits`),
        table(["Good", "Stock", "Price"], ...shelves),
      ];
    });
    const earners = Object.values(accounts).map(({ npcId, task, credits, satiety }) => {
      const job = task && tasks[task.taskId];
      const doing = job && "label" in job ? ` · ${job.label}` : "";
      return [this.nameOf(npcId) + doing, String(credits), satiety.toFixed(0)];
    });
    if (earners.length === 0) return stalls;
    return [...stalls, h("h3", {}, "Accounts"), table(["Who", "Credits", "Satiety"], ...earners)];
  }
}
