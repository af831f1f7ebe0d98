import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "playwright-core";
import { chatModel, eventually, PATIENT } from "../support/service.js";
import { find, linkTo, openConsole, press, say, shows } from "./page.js";

const VISITOR = "console-visitor";
/** Long enough for a person to have read the choices. */
const READING_MS = 700;

async function inTheShop(t: TestContext, options = {}) {
  const opened = await openConsole(t, { WORLD: "harbor" }, undefined, options);
  await find(opened.page, "simao");
  await press(opened.page, "Talk");
  await press(opened.page, "Interact");
  await shows(opened.page, "#choices", "Some lamp oil");
  return opened;
}

const said = (page: Page) => page.locator(".said.mine").allTextContents();
const choice = (page: Page, hasText: string) => page.locator("#choices button", { hasText });

/** Two clicks on one spot. A mouse counts the second as the second, and a finger does not. */
async function clickTwice(page: Page, hasText: string, gapMs: number, secondCount: number) {
  await sleep(READING_MS);
  await page.getByRole("button").filter({ hasText }).hover();
  for (const clickCount of [1, secondCount]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
    await sleep(gapMs);
  }
  await sleep(READING_MS);
}

test("a double click at human speed picks once", PATIENT, async (t) => {
  const { page, api } = await inTheShop(t);
  await api.changeAccount(VISITOR, { credits: 100 });
  const picks: string[] = [];
  for (const [gapMs, secondCount] of [
    [100, 2],
    [100, 1],
    [300, 1],
    [650, 2],
  ] as const) {
    await choice(page, "Some lamp oil").click();
    await clickTwice(page, "Something else.", gapMs, secondCount);
    picks.push("Some lamp oil.", "Something else.");
    assert.deepEqual(await said(page), picks);
  }
  assert.equal((await api.account(VISITOR)).goods.lamp_oil, 4);

  // Nor does a second click reach what comes up in place of the choices, or of the composer.
  await clickTwice(page, "Walk away", 100, 1);
  assert.equal(await page.locator("#choices button").count(), 0);
  await clickTwice(page, "Interact", 100, 1);
  assert.deepEqual([await said(page), await choice(page, "Walk away").count()], [picks, 1]);
});

test("a key that is held or struck twice picks once", PATIENT, async (t) => {
  const { page, api } = await inTheShop(t);
  const hold = async (key: string) => {
    await page.keyboard.down(key);
    await sleep(600);
    for (let repeats = 0; repeats < 20; repeats++) await page.keyboard.down(key).then(() => sleep(33));
    await page.keyboard.up(key);
  };
  await hold("1");
  await hold("Enter");
  assert.deepEqual(await said(page), ["A coil of rope, please.", "Something else."]);
  await page.keyboard.press("2");
  await sleep(100);
  await page.keyboard.press("2");
  await hold("Escape");
  assert.deepEqual((await said(page)).slice(2), ["Some lamp oil."]);
  assert.deepEqual((await api.account(VISITOR)).goods, { rope: 1, lamp_oil: 1 });
  assert.equal(await page.getByLabel("Message").isVisible(), true);
});

test("the purse follows the account, and the choices go when the service ends the dialog", PATIENT, async (t) => {
  const { page, api } = await inTheShop(t);
  await shows(page, "#purse", "20 credits");
  await api.changeAccount(VISITOR, { credits: 5 });
  await shows(page, "#purse", "25 credits");
  assert.equal(await choice(page, "Walk away").count(), 1);

  for (const end of [
    () => api.endTalk("simao", VISITOR),
    () => api.leave(VISITOR),
    () => api.testTime({ now: "2026-03-05T12:10" }),
  ]) {
    await end();
    await shows(page, "#transcript > :last-child", "cut short");
    await press(page, "Interact");
    await shows(page, "#transcript > :last-child", "Rope is");
  }
});

test("a reload keeps the transcript, the name and Private, until the talk is erased", PATIENT, async (t) => {
  const model = await chatModel(t, "Your secret ", "is safe.");
  const { page, api, url } = await openConsole(t, model.settings);
  const talkToAda = async (tab: Page) => {
    await find(tab, "ada");
    await press(tab, "Talk");
  };
  await talkToAda(page);
  await page.getByLabel("Private").check();
  await page.getByLabel("As", { exact: true }).fill("Kit");
  await say(page, "I took the flour");
  await eventually(() => model.chats === 1);

  await page.reload();
  await talkToAda(page);
  model.release();
  await shows(page, "#transcript", /I took the flour.*Your secret is safe/);
  await page.reload();
  await talkToAda(page);
  await shows(page, "#transcript", /I took the flour.*Your secret is safe/);
  assert.equal(await page.getByLabel("As", { exact: true }).inputValue(), "Kit");
  await say(page, "And the sugar");
  await eventually(async () => (await api.exportMemory(VISITOR)).sessions[0]?.turns.length === 4);
  const turns = (await api.exportMemory(VISITOR)).sessions[0]?.turns ?? [];
  assert.deepEqual(
    turns.map((turn) => turn.private),
    [true, true, true, true],
  );

  const other = await page.context().newPage();
  await other.goto(linkTo(url));
  await talkToAda(other);
  await shows(other, ".said.mine.private", "And the sugar");
  await other.getByLabel("Private").uncheck();
  await other.close();

  await api.eraseMemory(VISITOR);
  await Promise.all([page.waitForResponse(/\/memory/), page.reload()]);
  await talkToAda(page);
  assert.deepEqual([await said(page), await page.getByLabel("Private").isChecked()], [[], true]);
});

test("slow replies hold up no other message, and no other NPC", PATIENT, async (t) => {
  const model = await chatModel(t, "Let me think. ", "Yes.");
  const settings = { WORLD: "harbor", INTERACT_COOLDOWN_MS: "1000", DIALOGUE_TIMEOUT_MS: "100000" };
  const { page } = await openConsole(t, { ...model.settings, ...settings });
  await find(page, "ines");
  await say(page, "One");
  await say(page, "Two");
  assert.deepEqual(await said(page), ["One", "Two"]);
  // More than a browser has connections for.
  const more = ["Three", "Four", "Five", "Six", "Seven"];
  for (const message of more) await say(page, message);

  await page.keyboard.press("Escape");
  await find(page, "simao");
  await press(page, "Interact");
  await choice(page, "A coil of rope").click();
  await shows(page, "#purse", "1 × rope");

  model.release();
  await page.getByLabel("Back to everyone").click();
  await find(page, "ines");
  await eventually(async () => (await page.locator(".said.waiting").count()) === 0);
  assert.deepEqual(await said(page), ["One", "Two", ...more]);
  assert.deepEqual(await page.locator("#transcript .problem").allTextContents(), []);
  assert.equal(await page.locator(".said:not(.mine)").count(), 7);
});

test("a message that is refused, and a reply that breaks off, say so", PATIENT, async (t) => {
  const model = await chatModel(t, "The wheel turns well today. The river is high and ", "the flour is fine.");
  const { page, child } = await openConsole(t, { ...model.settings, DIALOGUE_TIMEOUT_MS: "3000" });
  await find(page, "ada");
  const tooLong = "a ".repeat(3000) + "z";
  await say(page, tooLong);
  await shows(page, "#transcript > :has(.mine.failed)", "Not sent");
  assert.equal(await page.getByLabel("Message").inputValue(), tooLong);

  await say(page, "How is the mill?");
  await shows(page, "#transcript > :has(.said.broken)", /The wheel turns.*broke off/);
  await page.reload();
  await find(page, "ada");
  await press(page, "Talk");
  await shows(page, "#transcript > :has(.said.broken)", /The wheel turns.*broke off/);

  await say(page, "And now?");
  await shows(page, ".said.waiting", "The wheel turns");
  child.kill("SIGKILL");
  await shows(page, "#transcript > :has(.mine.failed)", /And now\?The wheel turns.*broke off.*may not have been heard/);
});

for (const [width, height] of [
  [740, 360],
  [390, 420],
] as const) {
  test(`the chat can be read at ${width} by ${height}`, PATIENT, async (t) => {
    const { page } = await inTheShop(t, { viewport: { width, height } });
    const assertReadable = async (control: string) => {
      await eventually(async () => {
        const log = await page.locator("#transcript").boundingBox();
        const last = await page.locator(".said").last().boundingBox();
        return log && last && last.y >= log.y && last.y + last.height <= log.y + log.height && log.height >= 120;
      });
      const box = await page.locator(control).first().boundingBox();
      assert.ok(box && box.y + box.height <= height && box.x + box.width <= width);
    };
    await assertReadable("#choices button");
    await page.keyboard.press("Escape");
    await say(page, "Thank you");
    await shows(page, "#transcript", "A stock line");
    await assertReadable("#press");
  });
}

test("a reply shows its act, and the Mind tab the promise and the prompt", PATIENT, async (t) => {
  const act = '{"act": {"name": "meet", "place": "Long Pier", "time": "18:00"}, "warmth": 1, "emotion": "happy", ';
  const model = await chatModel(t, act, '"say": "Six, then."}');
  model.release();
  const { page } = await openConsole(t, { WORLD: "harbor", ...model.settings });
  await find(page, "ines");
  await press(page, "Talk");
  await say(page, "Meet me at <b>six</b>?");
  await shows(page, "#transcript", "Promises to meet you at Long Pier");
  await press(page, "Mind");
  for (const text of ["Liking for you: +1", "To meet you at Long Pier", "user: Meet me at <b>six</b>?"])
    await shows(page, "#mind", text);
  await shows(page, "#ties li", /Tiago\+\d\dnephew/);
});
