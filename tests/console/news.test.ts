import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { ADA_LIKES_BO, chatModel, eventually, hamlet, MINUTE, PATIENT, serve } from "../support/service.js";
import { find, openConsole, press, shows, tagAt } from "./page.js";

const BEFORE_THE_WELL = { START_TIME: "2026-03-05T16:30" };

/** How many pixels of the people's layer have one of the style sheet's colours. */
function pixelsOf(page: Page, colour: string): Promise<number> {
  return page.locator("#figures").evaluate((canvas: HTMLCanvasElement, name) => {
    const hex = getComputedStyle(canvas).getPropertyValue(`--${name}`).slice(1);
    const wanted = [0, 2, 4].map((at) => parseInt(hex.slice(at, at + 2), 16));
    const data = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data ?? [];
    let count = 0;
    for (let at = 0; at < data.length; at += 4) {
      const isSolid = (data[at + 3] ?? 0) > 100;
      if (isSolid && wanted.every((value, channel) => Math.abs((data[at + channel] ?? 0) - value) < 4)) count++;
    }
    return count;
  }, colour);
}

const isDrawn = (page: Page, colour: string) => eventually(async () => (await pixelsOf(page, colour)) > 0);

test("a click on the map starts a happening, which is watched as it spreads, and deleted", PATIENT, async (t) => {
  const { page, api } = await openConsole(t, BEFORE_THE_WELL, hamlet(t, ADA_LIKES_BO));
  await press(page, "News");
  await shows(page, "#happenings-note", "nothing to gossip about");
  const ada = await tagAt(page, "npc_ada");
  await page.mouse.click(ada.x - 250, ada.y - 100);
  await shows(page, "#new-where", /The Green.* 0 awake in range/);
  await page.mouse.click(ada.x, ada.y - 10);
  await shows(page, "#new-where", "1 awake in range");
  const circle = await eventually(() => pixelsOf(page, "told"));
  await page.getByLabel("Radius").fill("100");
  await eventually(async () => (await pixelsOf(page, "told")) < circle / 2);

  await page.getByLabel("What happened").fill("{player} stole a sack.");
  await page.getByLabel("Importance").fill("10");
  await press(page, "Start it");
  await shows(page, "#new-problem", /not started.*"about"/);
  await page.getByLabel("about the visitor").check();
  await page.getByLabel("Liking").fill("-60");
  await press(page, "Start it");
  await shows(page, "#happening-text", "The visitor stole a sack.");
  await shows(page, "#happening-count", "1 of 3 knows");
  await shows(page, "#knowers li", "Ada16:30Saw it · Now: The Green");
  assert.equal((await api.mind("npc_ada", "console-visitor")).liking, -60);
  await isDrawn(page, "saw");
  await page.mouse.click(ada.x - 250, ada.y - 100);
  assert.equal(await page.locator("#new-happening").isVisible(), false);
  assert.equal(await pixelsOf(page, "told"), 0);

  // From here on, only events can tell the console who learns.
  await page.route("**/happenings/*", (route) =>
    route.request().method() === "GET" ? route.abort() : route.continue(),
  );
  await api.testTime({ advanceMs: 60 * MINUTE });
  await shows(page, "#knowers li.joined", /Bo17:\d\dTold by Ada/);
  await isDrawn(page, "told");
  const bosDot = await pixelsOf(page, "told");
  await api.sendOnErrand("npc_ada", { locationId: "loc_inn", title: "A drink" });
  await api.testTime({ advanceMs: 5 * MINUTE });
  await shows(page, "#knowers li", "Saw it · Now: Inside the Inn");
  // The arrow now comes from the inn's door.
  await eventually(async () => (await pixelsOf(page, "saw")) === 0 && (await pixelsOf(page, "told")) > bosDot + 100);

  page.on("dialog", (question) => void question.accept());
  await press(page, "Delete");
  await shows(page, "#happenings-note", "nothing to gossip about");
  assert.deepEqual(await api.happenings(), { happenings: [] });
  await eventually(async () => (await pixelsOf(page, "told")) === 0);
});

test("the keyboard alone sends an invitation, and goes from a knower to their mind and back", PATIENT, async (t) => {
  const { page, api } = await openConsole(t, BEFORE_THE_WELL, hamlet(t, ADA_LIKES_BO));
  const keys = async (...names: string[]) => {
    for (const name of names) await page.keyboard.press(name);
  };
  await shows(page, "#results", "Ada");
  await page.locator("#show-news").press("Enter");
  await page.locator("#start-happening").press("Enter");
  await page.keyboard.type("Ada is giving a party.");
  const middle = await page.locator("#new-where").textContent();
  await page.locator("#map").focus();
  await keys("ArrowRight", "Enter");
  assert.notEqual(await page.locator("#new-where").textContent(), middle);

  await page.getByLabel("Radius").fill("5000");
  await keys("Tab", "Tab", "Space", "Tab");
  await page.keyboard.type("Stone");
  await page.getByLabel("Host").focus();
  await page.keyboard.type("Ada");
  await keys("Tab", "Enter");
  await shows(page, "#happening-facts", "Stone Well, Fri 6 Mar 17:00–19:00 · Host: Ada");
  await shows(page, "#knowers li", /Ada.*Attends/);
  await shows(page, "#knowers li", /Cy.*Absent: /);
  assert.deepEqual((await api.happenings()).happenings[0]?.invites, {
    ...{ locationId: "loc_well", hostId: "npc_ada" },
    ...{ start: "2026-03-06T17:00", end: "2026-03-06T19:00" },
  });

  await keys("Tab", "Tab", "Enter");
  await page.locator("#show-mind").press("Enter");
  await shows(page, "#gatherings li", "Ada is giving a party.Stone Well");
  await keys("Escape");
  await shows(page, "#knowers button:focus", "Saw it");
  await keys("Escape", "Tab");
  await shows(page, "#happenings button:focus", "Ada is giving a party.");
});

test("a mind shows ties, news and absences, and markup in any of them stays text", PATIENT, async (t) => {
  const markup = "<img src=x><script>1</script>$&";
  const quoted = `"${markup.replace("$", "$$$$")}"`;
  const calendar = `"calendar": {"seasons": [{"id": "wet", "name": ${quoted}, "days": 9}], "events": [
    {"id": "fair", "text": ${quoted}, "season": "wet", "day": 1, "start": "20:00", "end": "21:00",
     "locationId": "loc_well", "who": ["npc_bo"]}]}, "interactRadius"`;
  const renamed = ['"Bo"', '"friend"', '"Stone Well"'].map((old): [string, string] => [old, quoted]);
  const folder = hamlet(t, ADA_LIKES_BO, ['"interactRadius"', calendar], ...renamed);
  const { page, api } = await openConsole(t, BEFORE_THE_WELL, folder);
  const happeningId = '"]<b>';
  await api.startHappening({ happeningId, text: "{player} fell in.", about: markup, witnesses: ["npc_bo", "npc_ada"] });
  await api.testTime({ advanceMs: 60 * MINUTE });
  await press(page, "News");
  await shows(page, "#season", `Day 1 of 9 of ${markup}`);
  await shows(page, "#events li", `${markup}Thu 5 Mar 20:00–21:00 · ${markup}`);
  await shows(page, "#happenings li", `${markup} fell in.`);

  await press(page, "People");
  await find(page, "ada");
  await press(page, "Mind");
  const friend = (await api.mind("npc_ada")).relations[0];
  assert.equal(friend?.meetings, 1);
  await shows(page, "#ties li", `${markup}+${friend.liking}${markup} · 1 meeting`);
  await shows(page, "#ties li", "Cy-400 meetings");
  await isDrawn(page, "dislikes");
  await shows(page, "#gatherings li", `${markup}${markup} · Absent: is not invited`);
  await page.locator("#knows button", { hasText: `${markup} fell in.Saw it · 16:30` }).click();
  for (const where of ["#happening-text", "#happening-facts", "#knowers li"]) await shows(page, where, markup);
  await eventually(async () => (await pixelsOf(page, "dislikes")) === 0);
  assert.equal(await page.locator("body script, img[src=x]").count(), 0);

  await api.forgetHappening(happeningId);
  await shows(page, "#news-problem", "deleted or forgotten");
});

test("on a phone, a crowd's tree and a long list of happenings are cut short", PATIENT, async (t) => {
  const witnesses = Array.from({ length: 300 }, (_, index) => `npc_${index}`);
  const crowd = witnesses.map((id) =>
    JSON.stringify({ id, name: id, role: "Extra", personality: ".", home: "loc_hut" }),
  );
  const folder = hamlet(t, ['"npcs": [', `"npcs": [${crowd.join()},`]);
  const { page, api } = await openConsole(t, {}, folder, { viewport: { width: 375, height: 667 } });
  await api.startHappening({ text: "The mill is on fire.", witnesses });
  for (let count = 0; count < 24; count++) await api.startHappening({ text: "A dog barked.", witnesses: ["npc_cy"] });
  await press(page, "News");
  await shows(page, "#happenings-note", "5 more");
  await page.getByLabel("Find a happening").fill("FIRE");
  await page.locator("#happenings button").click();
  await shows(page, "#happening-count", "300 of 303 know");
  await shows(page, "#happening-note", "latest to learn");
  assert.equal(await page.locator("#knowers li").count(), 100);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
});

test("a day that the budget made an NPC walk again says so", PATIENT, async (t) => {
  const activities = [{ start: "08:00", end: "22:00", locationName: "Stone Well", kind: "leisure", title: "Fishing" }];
  const model = await chatModel(t, "", "", JSON.stringify({ goal: "Land the pike", activities }));
  const first = await serve(t, model.settings);
  await eventually(async () => (await first.api.plan("npc_bo")).planSource === "model");
  await first.stop();

  const nextDay = { ...model.settings, START_TIME: "2026-03-06T09:00", DAILY_TOKEN_BUDGET: "1" };
  const { page, api } = await openConsole(t, nextDay, first.folder);
  await eventually(async () => (await api.plan("npc_bo")).reused);
  await find(page, "bo");
  await shows(page, "#day .card", "A reused plan");
  await page.keyboard.press("Escape");
  await press(page, "Model");
  await shows(page, "#usage li", /reused from an earlier day[1-9]/);
});
