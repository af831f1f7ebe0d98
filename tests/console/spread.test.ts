import assert from "node:assert/strict";
import { test } from "node:test";
import { Spread } from "../../console/src/spread.js";

/** Each learns later than the one before. */
function spreadOf(tellings: [hearer: string, teller?: string][]): Spread {
  const spread = new Spread();
  tellings.forEach(([npcId, fromNpcId = null], at) =>
    spread.add({ npcId, fromNpcId, at, source: fromNpcId === null ? "saw" : "told" }),
  );
  return spread;
}

const outline = (spread: Spread) =>
  spread.tree().map(({ knower, depth, rowsToTeller }) => `${"-".repeat(depth)}${knower.npcId}${rowsToTeller}`);

test("each hearer is below their teller", () => {
  const spread = spreadOf([["a"], ["b"], ["c", "a"], ["d", "b"], ["e", "c"], ["f", "a"]]);
  assert.deepEqual(outline(spread), ["a0", "-c1", "--e1", "-f3", "b0", "-d1"]);
});

test("a teller who forgot, and was told by their own hearer, makes no loop", () => {
  assert.deepEqual(outline(spreadOf([["a"], ["b", "a"], ["a", "b"]])), ["b0", "-a1"]);
});

test("of 100,000 knowers, the tree has the latest with their chain, and the arrows are bounded", () => {
  const ids = Array.from({ length: 100_000 }, (_, index) => String(index));
  const spread = spreadOf(ids.map((id, index) => [id, index > 0 ? String(index >> 1) : undefined]));
  const tree = spread.tree();
  assert.equal(tree.length, 100);
  assert.equal(tree.find(({ knower }) => knower.npcId === "99999")?.depth, 17);
  assert.ok(spread.overlay(tree).arrows(ids).length <= 200);
});
