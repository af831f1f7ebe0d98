import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { eventually, hamlet, PATIENT, serve } from "../support/service.js";
import { find, openConsole, press, say, shows } from "./page.js";

function rewrite(folder: string, edit: (world: string) => string): void {
  const file = join(folder, "world.json");
  writeFileSync(file, edit(readFileSync(file, "utf8")));
}

const withMaps = (count: number) => (world: string) => {
  const map = (n: number) => ({ id: `yard${n}`, name: `Yard ${n}`, nodes: [{ id: `y${n}`, x: 0, y: 0 }], edges: [] });
  const maps = Array.from({ length: count }, (_, n) => JSON.stringify(map(n)));
  return world.replace(/"maps": \[/, `"maps": [${maps.join()},`);
};

test("a reload's new names, maps and people are shown", PATIENT, async (t) => {
  const { page, api, folder } = await openConsole(t);
  await find(page, "ada");
  await press(page, "Talk");
  // With time held still, these edits send no event that names them.
  await shows(page, "#person-doing", "Old Mill");
  rewrite(folder, (world) =>
    world.replace('"Hamlet"', '"Thorp"').replace('"Old Mill"', '"New Mill"').replace("Inside the Inn", "Taproom"),
  );
  await api.reload();
  await shows(page, "#town-name", "Thorp");
  await shows(page, "#person-doing", "New Mill");
  await shows(page, "#maps", "Taproom");

  rewrite(folder, (world) =>
    withMaps(1)(world)
      .replace('"Ada"', '"Adela"')
      .replace(/"locations": \[/, '$&{"id": "shed", "name": "Shed", "nodes": ["y0"]},')
      .replace(/"npcs": \[/, '$&{"id": "eli", "name": "Eli", "home": "shed"},'),
  );
  await api.reload();
  for (const where of ["#person-name", "#transcript", ".tag"]) await shows(page, where, "Adela");
  await page.keyboard.press("Escape");
  await page.getByRole("searchbox").clear();
  await shows(page, "#results", "Eli");
  await shows(page, "#maps", "Yard 0");
});

test("after a restart on fresh state, only the new run's people and talk are shown", PATIENT, async (t) => {
  const { page, api, stop, ports } = await openConsole(t);
  await api.setNpcPresence("npc_di", { present: true });
  await shows(page, "#results", "Pedlar");
  await find(page, "ada");
  await say(page, "Remember me");
  await shows(page, "#transcript", "A stock line");
  await stop();
  await shows(page, "#link", "not answering");

  await serve(t, ports, hamlet(t, ['"Ada"', '"Adela"']));
  await shows(page, "#person-name", "Adela");
  await shows(page, ".tag", "Adela");
  await eventually(async () => (await page.locator(".said").count()) === 0);
  await page.keyboard.press("Escape");
  await shows(page, "#results", "Adela");
  assert.doesNotMatch(await page.locator("#results").innerText(), /Pedlar/);
  assert.equal(await page.locator("#link").textContent(), "");
});

test("scripts/run keeps its test token, so the time buttons outlast a restart", (t) => {
  const root = hamlet(t);
  for (const folder of ["scripts", "build"]) mkdirSync(join(root, folder));
  copyFileSync("scripts/run", join(root, "scripts/run"));
  const script = (name: string, line: string) =>
    writeFileSync(join(root, name), `#!/bin/sh\n${line}\n`, { mode: 0o755 });
  for (const name of ["scripts/setup", "scripts/build"]) script(name, "true");
  script("build/world-npc", "echo $WORLD_NPC_TEST_CONTROL_TOKEN");
  const run = () => execFileSync(join(root, "scripts/run"), { encoding: "utf8", env: { PATH: process.env.PATH } });
  const first = run();
  assert.match(first, /^[0-9a-f]{24}\n$/);
  assert.equal(run(), first);
  assert.equal(statSync(join(root, "build/test-control-token")).mode & 0o077, 0);
});

test("time buttons with an earlier run's token say what to do", PATIENT, async (t) => {
  const { page } = await openConsole(t, { TEST_CONTROL_TOKEN: "tock" });
  await press(page, "+1 h");
  await shows(page, "header", "Open the link that the service printed");
});

test("a hung service is noticed within seconds, and so is its return", PATIENT, async (t) => {
  const { page, child } = await openConsole(t);
  await shows(page, "#results", "Ada");
  child.kill("SIGSTOP");
  try {
    await page.locator("#link", { hasText: "not answering" }).waitFor({ timeout: 10_000 });
  } finally {
    child.kill("SIGCONT");
  }
  await page.locator("#link").waitFor({ state: "hidden" });
});

test("among many maps, the shown one's switch is in sight", PATIENT, async (t) => {
  const folder = hamlet(t);
  rewrite(folder, withMaps(40));
  const { page } = await openConsole(t, {}, folder);
  const isInSight = async () => {
    const strip = await page.locator("#maps").boundingBox();
    const mark = await page.locator("#maps [aria-pressed=true]").boundingBox();
    return strip && mark && mark.x >= strip.x && mark.x + mark.width <= strip.x + strip.width + 1;
  };
  await eventually(isInSight);
  await page.setViewportSize({ width: 390, height: 700 });
  await eventually(isInSight);
});
