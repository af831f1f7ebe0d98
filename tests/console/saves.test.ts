import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { eventually, host, MINUTE, PATIENT } from "../support/service.js";
import { answer, find, linkTo, openConsole, press, say, shows, visit } from "./page.js";

const MARKUP = "<img src=x>";

async function save(page: Page, name: string) {
  await page.getByLabel("Save's name").fill(name);
  await press(page, "Save");
}

test("a save is made, replaced, loaded and deleted, each after asking", PATIENT, async (t) => {
  const { page, api } = await openConsole(t);
  await press(page, "Saves");
  assert.equal(await page.locator("#world").isVisible(), false);
  await save(page, MARKUP);
  await shows(page, "#save-list li", /<img src=x>Thu 5 Mar 11:59/);
  assert.equal(await page.locator("img[src=x]").count(), 0);
  await press(page, "+1 h");
  await shows(page, "#time", "12:59");
  await answer(page, false, () => save(page, MARKUP));
  await page.locator("#saves-done").waitFor({ state: "hidden" });
  assert.equal((await api.saves()).saves[0]?.time, "11:59");
  await answer(page, true, () => save(page, MARKUP));
  await shows(page, "#save-list li", "12:59");

  await press(page, "People");
  await find(page, "ada");
  await say(page, "Remember me");
  await shows(page, "#transcript", "A stock line");
  await page.keyboard.press("Escape");
  await press(page, "Saves");
  await answer(page, true, () => press(page, "Load"));
  await shows(page, "#saves-done", "Loaded");
  await answer(page, true, () => press(page, "Delete"));
  await shows(page, "#saves .if-none", "no save yet");
  assert.deepEqual(await api.saves(), { saves: [] });
  await press(page, "People");
  await find(page, "ada");
  await eventually(async () => (await page.locator(".said").count()) === 0);
});

test("the game's own load takes back the clock, the people and the talk", PATIENT, async (t) => {
  const { page, api } = await openConsole(t);
  await api.save("noon");
  await api.testTime({ advanceMs: 30 * MINUTE });
  await find(page, "ada");
  await say(page, "Remember me");
  await shows(page, "#transcript", "A stock line");
  await api.loadSave("noon");
  await shows(page, "#time", "11:59");
  await shows(page, "#person-doing", "Old Mill");
  await eventually(async () => (await page.locator(".said").count()) === 0);
});

test("a save is downloaded from one world and uploaded to another, unless it is damaged", PATIENT, async (t) => {
  const { url, create } = await host(t);
  const [here, there] = [await create("here"), await create("there")];
  await here.testTime({ advanceMs: 61 * MINUTE });
  await here.save("après midi");
  const page = await visit(t, linkTo(`${url}/worlds/here`));
  await press(page, "Saves");
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download")]);
  const [name, buffer] = [download.suggestedFilename(), readFileSync(await download.path())];
  assert.equal(buffer.toString(), await here.saveFile("après midi"));

  await page.goto(`${url}/worlds/there/console`);
  await press(page, "Saves");
  const upload = async (bytes: Buffer) => {
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, "Upload")]);
    await chooser.setFiles({ name, mimeType: "application/json", buffer: bytes });
  };
  await upload(buffer.subarray(0, -20));
  await shows(page, "#saves-problem", "It was not uploaded");
  assert.deepEqual(await there.saves(), { saves: [] });
  await upload(buffer);
  await shows(page, "#save-list strong", /^après midi$/);
  await shows(page, "#time", "11:59");
  await answer(page, true, () => press(page, "Load"));
  await shows(page, "#time", "13:00");
});

test("in production, time is frozen and thawed, and the game's own freeze shows", PATIENT, async (t) => {
  const { page, api } = await openConsole(t, { ENV: "production", TIME_SCALE: "", START_TIME: "" });
  await press(page, "Saves");
  await press(page, "Freeze");
  await shows(page, "#freeze", "Thaw");
  assert.equal((await api.status()).frozen, true);
  await press(page, "Thaw");
  await shows(page, "#freeze", "Freeze");
  assert.equal((await api.status()).timeScale, 1);
  await api.setClock({ frozen: true });
  await shows(page, "header b", "Frozen");
});
