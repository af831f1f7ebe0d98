import type { Knower } from "world-npc-client";
import type { Overlay } from "./overlay.js";

const MAX_BRANCHES = 100;

/** One row of the tree of who told whom. */
export interface Branch {
  knower: Knower;
  depth: number;
  /** How many rows up the teller is. 0 if the teller has no row. */
  rowsToTeller: number;
}

/** Who knows of one happening, and from whom. */
export class Spread {
  /** In the order of learning. */
  private readonly knowers = new Map<string, Knower>();

  get size(): number {
    return this.knowers.size;
  }

  add(knower: Knower): void {
    // One who forgot it can be told again, and then belongs at the end.
    if (this.knowers.get(knower.npcId)?.at !== knower.at) this.knowers.delete(knower.npcId);
    this.knowers.set(knower.npcId, knower);
  }

  /** Each hearer comes below their teller. If not all fit, it has the latest to learn and the chains behind them. */
  tree(): Branch[] {
    const all = [...this.knowers.values()];
    const kept = new Set<Knower>();
    for (let last = all.length - 1; last >= 0 && kept.size < MAX_BRANCHES; last--) {
      let link = all[last];
      for (; link && !kept.has(link) && kept.size < MAX_BRANCHES; link = this.knowers.get(link.fromNpcId ?? ""))
        kept.add(link);
    }
    const roots: Knower[] = [];
    const hearers = new Map<string, Knower[]>();
    for (const knower of all.filter((each) => kept.has(each))) {
      (hearers.get(knower.fromNpcId ?? "") ?? roots).push(knower);
      hearers.set(knower.npcId, []);
    }
    const rows: Branch[] = [];
    const list = (knower: Knower, depth: number, tellersRow = rows.length) => {
      const row = rows.length;
      rows.push({ knower, depth, rowsToTeller: row - tellersRow });
      for (const hearer of hearers.get(knower.npcId) ?? []) list(hearer, depth + 1, row);
    };
    for (const root of roots) list(root, 0);
    return rows;
  }

  /** Arrows go to those in the tree, and to as many again of those on the screen. */
  overlay(tree: Branch[]): Overlay {
    return {
      legend: [
        ["saw", "saw it"],
        ["told", "was told"],
        ["neutral", "has not heard"],
      ],
      colourOf: (npcId) => this.knowers.get(npcId)?.source ?? "neutral",
      arrows: (onScreen) => {
        const near = onScreen.flatMap((npcId) => this.knowers.get(npcId) ?? []).slice(0, MAX_BRANCHES);
        return [...new Set([...tree.map((branch) => branch.knower), ...near])].flatMap(({ npcId, fromNpcId }) =>
          fromNpcId === null ? [] : { from: fromNpcId, to: npcId, colour: "told", width: 2 },
        );
      },
    };
  }
}
