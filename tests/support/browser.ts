import { existsSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { chromium, type Browser } from "playwright-core";

/** The system's Chromium, or the one that CHROMIUM names. */
export function launchChromium(): Promise<Browser> {
  const name = process.env.CHROMIUM ?? "chromium";
  const folders = (process.env.PATH ?? "").split(delimiter);
  const executablePath = folders.map((folder) => resolve(folder, name)).find((path) => existsSync(path));
  if (!executablePath) throw new Error(`there is no ${name} on the PATH: run scripts/setup, or set CHROMIUM`);
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
