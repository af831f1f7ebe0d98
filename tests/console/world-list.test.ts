import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { eventually, host, PATIENT, token } from "../support/service.js";
import { answer, linkTo, press, shows, visit } from "./page.js";

const MARKUP = "<img src=x>/é?#%";

const row = (page: Page, worldId: string) => page.locator("#world-list li", { hasText: worldId });
const lists = (page: Page, worldIds: string[]) =>
  eventually(async () => (await page.locator("#world-list strong").allTextContents()).join() === worldIds.join());

test("worlds are listed by the page, and none is woken", PATIENT, async (t) => {
  const { url, api, create } = await host(t);
  const ids = Array.from({ length: 21 }, (_, n) => `party-${n + 10}`);
  for (const id of ids) await create(id);
  await api.inWorld("party-11").status();
  const page = await visit(t, linkTo(url));
  await lists(page, ids.slice(0, 20));
  assert.match(await row(page, "party-10").innerText(), /hamlet[^]*Asleep/);
  assert.match(await row(page, "party-11").innerText(), /Awake/);
  await press(page, "Next");
  await lists(page, ["party-30"]);
  await press(page, "Previous");
  await lists(page, ids.slice(0, 20));
  await page.getByRole("searchbox").fill("party-29");
  await lists(page, ["party-29", "party-30"]);
  const awake = (await api.worlds()).worlds.filter((world) => world.awake);
  assert.deepEqual(
    awake.map(({ worldId }) => worldId),
    ["party-11"],
  );
});

test("a world is made, opened by its URL, left for another and deleted", PATIENT, async (t) => {
  const { url, api, create } = await host(t);
  await create("other");
  const page = await visit(t, linkTo(url));
  await page.getByLabel("Template").selectOption("harbor");
  await page.getByLabel("New world's id").fill("other");
  await press(page, "Create");
  await shows(page, "#worlds-problem", "It was not made");
  await page.getByLabel("New world's id").fill(MARKUP);
  await press(page, "Create");
  await shows(page, "#town-name", "Harbor");
  assert.equal(page.url(), `${url}/worlds/${encodeURIComponent(MARKUP)}/console`);
  await page.reload();
  await shows(page, "#world-id", MARKUP);

  await page.getByRole("link", { name: "All worlds" }).click();
  await row(page, "other").getByRole("link").click();
  await shows(page, "#results", "Ada");
  await page.goBack();
  await lists(page, [MARKUP, "other"]);
  assert.equal(await page.locator("img[src=x]").count(), 0);
  const remove = () => row(page, MARKUP).getByRole("button", { name: "Delete" }).click();
  assert.match(await answer(page, false, remove), /<img src=x>.*all of its saves/);
  assert.equal((await api.worlds()).worlds.length, 2);
  await answer(page, true, remove);
  await lists(page, ["other"]);
});

test("a world that is deleted while it is shown gives way to the list", PATIENT, async (t) => {
  const { url, api, create } = await host(t);
  for (const id of ["a", "b"]) await create(id);
  const page = await visit(t, linkTo(`${url}/worlds/a`));
  await shows(page, "#results", "Ada");
  await api.deleteWorld("a");
  await shows(page, "#worlds-problem", "“a” cannot be shown: there is no world");
  await lists(page, ["b"]);
});

test("a token for one world opens it, and a token for some lists only those", PATIENT, async (t) => {
  const { url, api, create } = await host(t);
  for (const id of ["a", "b", "é"]) await create(id);
  const link = (path: string, worlds: string | string[]) =>
    `${url}${path}#token=${token("me", "backend", 3600, worlds)}`;
  const one = await visit(t, link("/console", "é"));
  await shows(one, "#world-id", "é");
  assert.equal(await one.getByRole("link", { name: "All worlds" }).count(), 0);
  await api.deleteWorld("é");
  await shows(one, "#worlds-note", "No world that this token names exists");

  const some = await visit(t, link("/console", ["b", "é"]));
  await lists(some, ["b"]);
  assert.equal(await some.getByRole("button").count(), 0);
  await some.goto(`${url}/worlds/a/console`);
  await shows(some, "#sign-in-problem", "the token is for another world");
  await some.goto(`${url}/console#token=${token("sam")}`);
  await shows(some, "#sign-in-problem", "not a backend's token");
});
