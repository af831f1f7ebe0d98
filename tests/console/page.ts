// Opens the console in Chromium, and works it as a person would.
import assert from "node:assert/strict";
import { after, type TestContext } from "node:test";
import type { BrowserContextOptions, Page } from "playwright-core";
import { launchChromium } from "../support/browser.js";
import { eventually, hamlet, serve, token } from "../support/service.js";

const browser = await launchChromium();
after(() => browser.close());

/** Fails the test if the page throws, breaks its security policy, or asks anything of another origin. */
export async function visit(t: TestContext, link: string, options: BrowserContextOptions = {}): Promise<Page> {
  const context = await browser.newContext({ viewport: { width: 1100, height: 700 }, ...options });
  const page = await context.newPage();
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => /Security Policy|Trusted/.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(new URL(link).origin) || faults.push(request.url()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(link);
  return page;
}

/** Serves a town, and follows a link such as the program prints. */
export async function openConsole(
  t: TestContext,
  settings = {},
  folder = hamlet(t),
  options: BrowserContextOptions = {},
) {
  const service = await serve(t, settings, folder);
  return { ...service, page: await visit(t, linkTo(service.url), options) };
}

export const linkTo = (url: string) => `${url}/console#token=${token("console", "backend")}&time=tick`;
export const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
export const shows = (page: Page, selector: string, hasText: string | RegExp) =>
  page.locator(selector, { hasText }).first().waitFor();

/** The top of an NPC's name on the map, which is just below the NPC. */
export async function tagAt(page: Page, npcId: string) {
  const box = await eventually(() => page.locator(`.tag[data-npc=${npcId}]`).boundingBox());
  return { x: box.x + box.width / 2, y: box.y };
}

export async function find(page: Page, name: string) {
  await page.locator("#results li").first().waitFor();
  await page.keyboard.press("/");
  await page.keyboard.type(name);
  await page.keyboard.press("Enter");
}

export async function say(page: Page, message: string) {
  await press(page, "Talk");
  await page.getByLabel("Message").fill(message);
  await page.keyboard.press("Enter");
}

/** Says yes or no to the question that an action raises, and gives its text. */
export async function answer(page: Page, agrees: boolean, action: () => Promise<void>): Promise<string> {
  const answered = page.waitForEvent("dialog").then(async (dialog) => {
    await (agrees ? dialog.accept() : dialog.dismiss());
    return dialog.message();
  });
  return (await Promise.all([answered, action()]))[0];
}
