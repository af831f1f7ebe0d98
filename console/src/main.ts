import { Api, WorldNpcError } from "world-npc-client";
import { App } from "./app.js";
import { byId, setText } from "./dom.js";
import { Link } from "./link.js";
import { showWorldName, worldInUrl, Worlds } from "./worlds.js";

/** Moves a link's tokens out of the address bar, and so out of bookmarks and screenshots. */
function takeLink(): boolean {
  const link = new URLSearchParams(location.hash.slice(1));
  if (!link.has("token")) return false;
  for (const name of ["token", "time"]) sessionStorage.setItem(name, link.get(name) ?? "");
  history.replaceState(null, "", location.pathname);
  return true;
}

function askForToken(error?: WorldNpcError): void {
  const problem = error?.code === "forbidden" ? "it is not a backend's token" : error?.message;
  byId("app").hidden = byId("worlds").hidden = true;
  byId("sign-in").hidden = false;
  const advice = error?.code === "unauthenticated" ? " If the service has printed a new link, open that." : "";
  setText(byId("sign-in-problem"), problem ? `The console could not open: ${problem}.${advice}` : "");
  byId("token").focus();
}

/** What is wrong with one of many worlds is told at their list, since another token would not mend it. */
function giveUp(error: WorldNpcError): void {
  const worldId = worldInUrl();
  if (worldId === undefined || ["unauthenticated", "forbidden", "network", "timeout"].includes(error.code))
    return askForToken(error);
  sessionStorage.setItem("notice", `“${worldId}” cannot be shown: ${error.message}.`);
  location.replace("/console");
}

async function open(token: string): Promise<void> {
  const root = new Api({
    url: location.origin,
    token,
    testToken: sessionStorage.getItem("time") ?? "",
    // So that the visitor still leaves when the tab is closed.
    fetch: (url, init) => fetch(url, { ...init, keepalive: init?.method === "DELETE" }),
  });
  const worldId = worldInUrl();
  const api = worldId === undefined ? root : root.inWorld(worldId);
  const world = await api.world().catch((error: unknown) => {
    // A service that hosts many has no world at its root.
    if (api !== root || WorldNpcError.from(error).code !== "not_found") throw error;
  });
  if (!world) return new Worlds(root, token, askForToken).open();
  const link = new Link(api, giveUp);
  await link.ready;
  if (worldId !== undefined) showWorldName(worldId, token);
  byId("app").hidden = false;
  new App(api, link, world);
}

byId("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  sessionStorage.setItem(
    "token",
    byId<HTMLInputElement>("token")
      .value.trim()
      .replace(/^Bearer\s+/i, ""),
  );
  location.reload();
});
addEventListener("hashchange", () => takeLink() && location.reload());

takeLink();
const token = sessionStorage.getItem("token");
if (token) open(token).catch((error) => giveUp(WorldNpcError.from(error)));
else askForToken();
