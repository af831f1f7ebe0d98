import assert from "node:assert/strict";
import { test } from "node:test";
import { beside, chatModel, eventually, hamlet, MINUTE, PATIENT, serve, token } from "../support/service.js";
import { find, openConsole, press, say, shows, tagAt, visit } from "./page.js";

test("a link with a token shows an NPC walk, by the time controls, and its day", PATIENT, async (t) => {
  const { page, api, output } = await openConsole(t);
  await shows(page, "#time", "11:59");
  assert.equal(new URL(page.url()).hash, "");
  assert.ok(!output.stderr.includes("token="));

  const atMill = await tagAt(page, "npc_ada");
  await page.mouse.click(atMill.x, atMill.y - 10);
  await shows(page, "#day [aria-current]", /08:00.*Milling.*Old Mill/);
  await shows(page, "#day .card", "because no model is set up");
  assert.equal(await page.locator("#day li").count(), (await api.plan("npc_ada")).activities.length);

  await press(page, "Fit");
  await api.sendOnErrand("npc_ada", { locationId: "loc_hut", title: "Fetching a sack", minutes: 1 });
  await shows(page, "#person-doing", "Walking");
  await press(page, "1×");
  const places = new Set<number>();
  await eventually(async () => places.add((await tagAt(page, "npc_ada")).x).size >= 5);
  assert.ok((await tagAt(page, "npc_ada")).x < atMill.x);

  await press(page, "Pause");
  await api.testTime({ advanceMs: 10 * MINUTE });
  await shows(page, "#maps [aria-pressed=true]", "Inside the Inn");
  await shows(page, "#day [aria-current]", "Lunch");
  await press(page, "+1 h");
  await shows(page, "#time", /13:\d\d/);
});

test("a chat streams, its tokens are counted, and markup stays text", PATIENT, async (t) => {
  const markup = "<script>document.title=1</script><img src=x>";
  const model = await chatModel(t, "The wheel turns well today. The river is high and ", "the flour is fine.");
  const folder = hamlet(t, ['"Ada"', `"Ada ${markup}"`], ['"Hamlet"', `"${markup}"`], ['"Milling"', `"${markup}"`]);
  const { page } = await openConsole(t, model.settings, folder);
  await find(page, "ada");
  for (const where of ["#town-name", "#person-name", ".tag", "#day li"]) await shows(page, where, markup);
  await say(page, markup);
  await shows(page, ".said.mine", markup);
  await shows(page, ".said.waiting", "The wheel turns");
  model.release();
  await shows(page, ".said:not(.waiting)", "the flour is fine.");
  await shows(page, ".bubble", "the flour is fine.");
  assert.equal(await page.locator("body script, img[src=x]").count(), 0);
  assert.equal(await page.title(), `${markup} · world-npc`);

  await page.keyboard.press("Escape");
  await press(page, "Model");
  await shows(page, "#usage li", /Talk with residents[1-9]/);
  await shows(page, "#usage .figure", "of 2,000,000");
});

test("on a phone, a visitor buys from harbor's shop by the number keys, and walks away", PATIENT, async (t) => {
  const { page, api } = await openConsole(t, { WORLD: "harbor" }, undefined, { viewport: { width: 375, height: 667 } });
  await find(page, "simao");
  await press(page, "Talk");
  await press(page, "Interact");
  await shows(page, "#choices button", "1A coil of rope");
  await page.keyboard.press("1");
  await shows(page, "#purse", "14 credits · 1 × rope");
  assert.equal((await api.account("console-visitor")).goods.rope, 1);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);

  await page.keyboard.press("Escape");
  await say(page, "Thank you");
  await shows(page, "#transcript", "A stock line, because no model is set up");
  await page.keyboard.press("Escape");
  await eventually(async () => (await api.status()).residentCount === 0);
});

test("production asks for a backend's token, and shows no private reply or time control", PATIENT, async (t) => {
  const settings = { ENV: "production", TIME_SCALE: "", START_TIME: "", SOCIAL_ENABLED: "off" };
  const { url, api, output } = await serve(t, settings);
  assert.match((await fetch(`${url}/console`)).headers.get("Content-Security-Policy") ?? "", /^default-src 'none'/);
  assert.equal((await fetch(`${url}/console/..%2Fconsole.cpp`)).status, 404);
  const page = await visit(t, `${url}/console`);
  const signIn = async (text: string) => {
    await page.getByLabel("Token").fill(text);
    await page.keyboard.press("Enter");
  };
  await signIn(token("sam"));
  await shows(page, "[role=alert]", "not a backend's token");
  await signIn(token("me", "backend"));
  await shows(page, "#results", "Cy");
  assert.equal(await page.locator("#time-controls").isVisible(), false);
  assert.ok(!output.stdout.includes("token="));

  const hello = { userId: "sam", message: "Hello", presence: await beside(api, "npc_cy") };
  await api.say("npc_cy", { ...hello, private: true });
  await api.setNpcPresence("npc_di", { present: true });
  await shows(page, "#results", "Pedlar");
  assert.equal(await page.locator(".bubble[data-npc=npc_cy]").count(), 0);
  await shows(page, ".bubble[data-npc=npc_cy]", (await api.say("npc_cy", hello)).text);
});

test("a director's match is plotted as it runs", PATIENT, async (t) => {
  const { page, api } = await openConsole(t);
  await press(page, "Matches");
  await shows(page, "#match-note", "No director is running");

  const id = "<b>raid</b>";
  const tick = (health: number, living: number) =>
    api.tickDirector(id, {
      dt: 2,
      players: [{ id: "p", position: [0, 0, 0], health }],
      enemies: Array.from({ length: living }, (_, index) => ({ id: index, position: [50, 0, 0] })),
    });
  await api.putDirector("0-idle");
  await api.putDirector(id);
  for (const [health, living] of [
    [1, 0],
    [0.2, 5],
    [0.2, 12],
  ] as const)
    await tick(health, living);
  await page.locator("#match-list button", { hasText: id }).click();
  await shows(page, "#match-figures", /Sustain.*0\.80Stress12Target12Living/);
  assert.equal(await page.locator("#match-name").textContent(), id);

  const heights = async (series: string) => {
    const points = await page.locator(`#plot [data-series=${series}]`).getAttribute("points");
    return (points ?? "").split(" ").map((point) => -Number(point.split(",")[1]));
  };
  const [calm = NaN, hurt = NaN, easing = NaN] = await heights("stress");
  assert.ok(calm < easing && easing < hurt);
  // The target went 5, 12, 12 and the living 0, 5, 12, on one scale.
  assert.deepEqual((await heights("enemies")).slice(1), (await heights("target")).slice(0, 2));

  for (let step = 0; step < 6; step++) await tick(0.2, 3);
  await shows(page, "#match-figures", "Relax");
  const tints = await page.locator("#plot rect").evaluateAll((all) => all.map((one) => one.dataset.phase));
  assert.deepEqual([...new Set(tints)], ["build_up", "sustain", "fade", "relax"]);

  await api.deleteDirector(id);
  await shows(page, "#match-name", "0-idle");
  await press(page, "People");
  assert.deepEqual([await page.locator("#plot").isVisible(), await page.locator("#map").isVisible()], [false, true]);
});

test("the Scene tab shows the harbor's stall, and a crate that is hit and then mended", PATIENT, async (t) => {
  const { api, page } = await openConsole(t, { WORLD: "harbor" });
  await press(page, "Scene");
  await shows(page, "#ledger tr", /Sardine pie\s*8\s*3/);
  await api.place("kit", await beside(api, "graca"));
  await api.commerce("kit", { action: "buy", good: "pie" });
  await shows(page, "#ledger tr", /Sardine pie\s*7\s*3/);

  const drawing = () => page.locator("#prop-layer").evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
  const whole = await drawing();
  await page.locator("#props li", { hasText: "first_crate" }).getByRole("button").click();
  await shows(page, "#props li", /first_crate\s*Broken/);
  await eventually(async () => (await drawing()) !== whole);
  await api.testTime({ advanceMs: MINUTE });
  await shows(page, "#props li", /first_crate\s*Whole/);

  page.on("dialog", (question) => void question.accept());
  await press(page, "Start the scene over");
  await shows(page, "#ledger tr", /Sardine pie\s*8\s*3/);
});
