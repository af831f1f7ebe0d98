import type { DirectorSample, Phase } from "world-npc-client";
import { fill } from "./dom.js";

/** `colour` is one of the style sheet's kinds. */
export const PHASES: Record<Phase, { label: string; colour: string }> = {
  build_up: { label: "Build-up", colour: "work" },
  sustain: { label: "Sustain", colour: "social" },
  fade: { label: "Fade", colour: "eat" },
  relax: { label: "Relax", colour: "leisure" },
};

const MARGIN = { left: 40, right: 14, top: 26, bottom: 26 };
const GAP = 40;
const STRESS_SHARE = 0.38;
const SHORTEST_SPAN_S = 30;

interface Panel {
  top: number;
  height: number;
  most: number;
}

function shape(tag: string, attributes: Record<string, string | number>, text = ""): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.textContent = text;
  return element;
}

export function asClock(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

/** The first of `steps` that is at least `least`, or else a multiple of the last. */
function stepFor(least: number, steps: number[]): number {
  const last = Math.max(...steps);
  return steps.find((step) => step >= least) ?? Math.ceil(least / last) * last;
}

/** Stress above, head counts below, and the phase as a tint behind both. */
class Plot {
  private readonly start: number;
  private readonly span: number;
  private readonly right: number;
  private readonly stress: Panel;
  private readonly heads: Panel;

  constructor(
    private readonly samples: DirectorSample[],
    { width, height }: DOMRect,
  ) {
    this.start = samples[0]?.time ?? 0;
    this.span = Math.max((samples.at(-1)?.time ?? 0) - this.start, SHORTEST_SPAN_S);
    this.right = Math.max(width - MARGIN.right, MARGIN.left + 1);
    const room = Math.max(height - MARGIN.top - MARGIN.bottom - GAP, 0);
    const most = Math.max(1, ...samples.map(({ target, enemies }) => Math.max(target, enemies)));
    this.stress = { top: MARGIN.top, height: room * STRESS_SHARE, most: 1 };
    this.heads = {
      top: MARGIN.top + this.stress.height + GAP,
      height: room - this.stress.height,
      most: 4 * stepFor((most * 1.05) / 4, [1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 25]),
    };
  }

  shapes(): SVGElement[] {
    return [
      ...this.frame(this.stress, "Stress"),
      ...this.frame(this.heads, "Enemies"),
      ...this.times(),
      this.line(this.stress, "stress"),
      this.line(this.heads, "enemies"),
      this.line(this.heads, "target"),
    ];
  }

  private x(time: number): number {
    return MARGIN.left + ((time - this.start) / this.span) * (this.right - MARGIN.left);
  }

  private frame({ top, height, most }: Panel, title: string): SVGElement[] {
    const changes = this.samples.filter(({ phase }, index) => phase !== this.samples[index - 1]?.phase);
    const tints = changes.map(({ time, phase }, index) => {
      const until = (changes[index + 1] ?? this.samples.at(-1))?.time ?? time;
      const [x, width] = [this.x(time), this.x(until) - this.x(time)];
      return shape("rect", { x, y: top, width, height, "data-kind": PHASES[phase].colour, "data-phase": phase });
    });
    const grid = (height < 100 ? [0, 0.5, 1] : [0, 0.25, 0.5, 0.75, 1]).flatMap((share) => {
      const y = top + height * (1 - share);
      return [
        shape("line", { x1: MARGIN.left, x2: this.right, y1: y, y2: y }),
        shape("text", { x: MARGIN.left - 7, y: y + 4, "text-anchor": "end" }, String(most * share)),
      ];
    });
    return [...tints, ...grid, shape("text", { x: MARGIN.left, y: top - 9, class: "title" }, title)];
  }

  private times(): SVGElement[] {
    const step = stepFor((this.span * 70) / (this.right - MARGIN.left), [5, 10, 15, 30, 60]);
    const y = this.heads.top + this.heads.height + 18;
    const labels = [];
    for (let time = Math.ceil(this.start / step) * step; time <= this.start + this.span; time += step) {
      labels.push(shape("text", { x: this.x(time), y, "text-anchor": "middle" }, asClock(time)));
    }
    return labels;
  }

  private line({ top, height, most }: Panel, series: "stress" | "target" | "enemies"): SVGElement {
    const points = this.samples.map((sample) =>
      [this.x(sample.time), top + height * (1 - sample[series] / most)].map((value) => value.toFixed(1)).join(),
    );
    return shape("polyline", { points: points.join(" "), "data-series": series });
  }
}

export function drawPlot(svg: Element, samples: DirectorSample[]): void {
  fill(svg, ...new Plot(samples, svg.getBoundingClientRect()).shapes());
}
