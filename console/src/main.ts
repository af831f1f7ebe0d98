import { Api, WorldNpcError } from "world-npc-client";
import { App } from "./app.js";
import { byId, setText } from "./dom.js";
import { Link } from "./link.js";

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
  byId("app").hidden = true;
  byId("sign-in").hidden = false;
  const advice = error?.code === "unauthenticated" ? " If the service has printed a new link, open that." : "";
  setText(byId("sign-in-problem"), problem ? `The console could not open: ${problem}.${advice}` : "");
  byId("token").focus();
}

async function open(token: string): Promise<void> {
  const api = new Api({
    url: location.origin,
    token,
    testToken: sessionStorage.getItem("time") ?? "",
    // So that the visitor still leaves when the tab is closed.
    fetch: (url, init) => fetch(url, { ...init, keepalive: init?.method === "DELETE" }),
  });
  const world = await api.world();
  const link = new Link(api, askForToken);
  await link.ready;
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
if (token) open(token).catch((error) => askForToken(WorldNpcError.from(error)));
else askForToken();
