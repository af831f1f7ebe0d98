import type { Action, Instant, Point } from "./wire.js";

export interface Pose {
  x: number;
  y: number;
  /** How much of the action has passed, from 0 to 1. */
  progress: number;
  /** The way it faces, if known, in radians from +x towards +y. */
  heading?: number;
}

function along(path: Point[], progress: number): Pose {
  const legs = path.slice(1).map(([x, y], index) => {
    const [fromX, fromY] = path[index] ?? [x, y];
    return { x, y, dx: x - fromX, dy: y - fromY, length: Math.hypot(x - fromX, y - fromY) };
  });
  let remaining = (1 - progress) * legs.reduce((sum, leg) => sum + leg.length, 0);
  // Measured from the end, so that a finished walk is exactly at its last point.
  for (const { x, y, dx, dy, length } of legs.reverse()) {
    if (length > 0 && remaining <= length + 1e-6) {
      const share = remaining / length;
      return { x: x - dx * share, y: y - dy * share, progress, heading: Math.atan2(dy, dx) };
    }
    remaining -= length;
  }
  const [x, y] = path[0] ?? [0, 0];
  return { x, y, progress };
}

/**
 * Where an action puts its NPC at `time`, held at either end. An NPC in a transition stays at the door that it went
 * in by, until `npc_left` and `npc_entered` move it. Gives undefined for a kind that this client does not know.
 */
export function poseAt(action: Action, time: Instant): Pose | undefined {
  const duration = action.endsAt - action.startedAt;
  const progress = duration > 0 ? Math.min(1, Math.max(0, (time - action.startedAt) / duration)) : 1;
  switch (action.kind) {
    case "walk":
      return along(action.path, progress);
    case "transition":
      return { x: action.from.x, y: action.from.y, progress };
    case "perform":
      return { x: action.x, y: action.y, progress, heading: action.heading };
    default:
      return undefined;
  }
}
