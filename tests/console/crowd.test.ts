import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { beside, eventually, PATIENT } from "../support/service.js";
import { openConsole, shows, tagAt } from "./page.js";

const NAME_GAP_PX = 15;

/** Whether anything is drawn on a layer within `reach` of a point of the page. */
function isInked(page: Page, layer: string, { x, y }: { x: number; y: number }, reach = 2): Promise<boolean> {
  return page.locator(layer).evaluate(
    (canvas: HTMLCanvasElement, [atX = 0, atY = 0, half = 0]) => {
      const { left, top } = canvas.getBoundingClientRect();
      const pixels = canvas.getContext("2d")?.getImageData(atX - left - half, atY - top - half, 2 * half, 2 * half);
      return pixels?.data.some((value) => value > 0) ?? false;
    },
    [x, y, reach],
  );
}

test("the harbor's crowd is drawn and kept moving, but is not listed among its people", PATIENT, async (t) => {
  const { page, api } = await openConsole(t, { WORLD: "harbor" }, undefined, {
    viewport: { width: 1500, height: 950 },
  });
  await page.locator("#maps button", { hasText: "The Port" }).click();
  const { npcs } = await api.snapshot("port");
  const members = async () => (await api.snapshot("port")).npcs.filter((npc) => npc.planSource === "ambient");
  const named = npcs.length - (await members()).length;
  await shows(page, "#maps [aria-pressed=true]", new RegExp(`Port${named}$`));
  await shows(page, "#results li", "Gaspar");
  assert.equal(await page.getByText(/Passer-by|Boatyard cat/).count(), 0);

  // Two who stand far apart, with their names below them, give the map's scale and its place on the page.
  const [west, east] = [await beside(api, "ines"), await beside(api, "amelia")];
  const tag = await tagAt(page, "ines");
  const scale = ((await tagAt(page, "amelia")).x - tag.x) / (east.x - west.x);
  const onPage = ({ x, y }: { x: number; y: number }) => ({
    x: tag.x + (x - west.x) * scale,
    y: tag.y - NAME_GAP_PX + (y - west.y) * scale,
  });
  const { instances, parked, flocks } = await api.sceneWithLayout("port");
  const [bollard, bicycle, gulls] = [instances.find(({ role }) => role === "prop"), parked[0], flocks[0]];
  assert.ok(bollard && bicycle && gulls);
  for (const thing of [bollard, bicycle]) await eventually(() => isInked(page, "#prop-layer", onPage(thing), 12));
  await eventually(() => isInked(page, "#crowd-layer", onPage({ x: gulls.x, y: gulls.y }), 200 * scale));

  const before = await members();
  await api.testTime({ advanceMs: 20_000 });
  const after = await members();
  assert.ok(after.length >= 5 && after.every(({ x, y }, i) => x !== before[i]?.x || y !== before[i]?.y));
  for (const member of after) await eventually(() => isInked(page, "#crowd-layer", onPage(member), 12));
});
