import { WorldNpcError, type Api, type HostedWorld } from "world-npc-client";
import { button, byId, fill, h, KeyedChildren, setText } from "./dom.js";

const PAGE_SIZE = 20;
const POLL_MS = 3000;

interface Page {
  worlds: HostedWorld[];
  next: string | null;
}

const consoleOf = (worldId: string) => `/worlds/${encodeURIComponent(worldId)}/console`;

export function worldInUrl(): string | undefined {
  const escaped = /^\/worlds\/([^/]+)\/console/.exec(location.pathname)?.[1];
  return escaped && decodeURIComponent(escaped);
}

/** The token's `npc_world`, or undefined if it reaches every world. The service has the last word on it. */
function worldsNamedIn(token: string): string[] | undefined {
  try {
    const binary = atob((token.split(".")[1] ?? "").replaceAll("-", "+").replaceAll("_", "/"));
    const text = new TextDecoder().decode(Uint8Array.from(binary, (byte) => byte.charCodeAt(0)));
    const { npc_world: named } = JSON.parse(text) as { npc_world?: string | number | (string | number)[] };
    return named === undefined ? undefined : [...new Set([named].flat().map(String))].sort();
  } catch {
    return undefined;
  }
}

/** In the header: which of many worlds this is, and the way to the others if the token has any. */
export function showWorldName(worldId: string, token: string): void {
  byId("world").hidden = false;
  setText(byId("world-id"), worldId);
  byId("all-worlds").hidden = worldsNamedIn(token)?.length === 1;
}

/** The list of a service's many worlds. Nothing that it asks wakes one. */
export class Worlds {
  private readonly rows = new KeyedChildren(byId("world-list"));
  private readonly from = byId<HTMLInputElement>("worlds-from");
  /** Such a token may not list, make or delete worlds, but may read the entries of its own. */
  private readonly named: string[] | undefined;
  /** The cursor of each page after the first, up to the one that is shown. */
  private cursors: string[] = [];
  private next: string | null = null;
  private asks = 0;

  constructor(
    private readonly api: Api,
    token: string,
    private readonly onRefused: (error: WorldNpcError) => void,
  ) {
    this.named = worldsNamedIn(token);
  }

  async open(): Promise<void> {
    const notice = sessionStorage.getItem("notice") ?? "";
    sessionStorage.removeItem("notice");
    const page = await this.ask();
    const [only] = page.worlds;
    if (only && this.named?.length === 1 && !notice) return location.replace(consoleOf(only.worldId));
    if (!this.named) await this.offerTemplates();
    this.from.addEventListener("input", () => this.turnTo([]));
    byId("worlds-previous").addEventListener("click", () => this.turnTo(this.cursors.slice(0, -1)));
    byId("worlds-next").addEventListener("click", () => this.next && this.turnTo([...this.cursors, this.next]));
    document.title = "Worlds · world-npc";
    setText(byId("worlds-problem"), notice);
    this.show(page);
    byId("worlds").hidden = false;
    setInterval(() => document.hidden || byId("worlds").hidden || void this.load(), POLL_MS);
  }

  private async offerTemplates(): Promise<void> {
    const { templates } = await this.api.templates();
    fill(byId("template"), ...templates.map((name) => h("option", { value: name }, name)));
    byId("new-world").hidden = false;
    byId("new-world").addEventListener("submit", (event) => {
      event.preventDefault();
      const worldId = byId<HTMLInputElement>("new-world-id").value.trim();
      void this.attempt("It was not made", async () => {
        await this.api.createWorld(worldId, { template: byId<HTMLSelectElement>("template").value });
        location.assign(consoleOf(worldId));
      });
    });
  }

  private async ask(): Promise<Page> {
    if (this.named) return { worlds: await this.entries(this.named), next: null };
    const cursor = this.cursors.at(-1);
    const from = this.from.value;
    // A page begins after its cursor, so a world with just the id that was typed is asked for by itself.
    const [exact, page] = await Promise.all([
      this.entries(cursor === undefined && from ? [from] : []),
      this.api.worlds({ limit: PAGE_SIZE, cursor: cursor ?? (from || undefined) }),
    ]);
    return { worlds: [...exact, ...page.worlds], next: page.next };
  }

  /** Leaves out the ids that no world has. */
  private async entries(worldIds: string[]): Promise<HostedWorld[]> {
    const missing = (error: unknown) => {
      if (["not_found", "invalid_request"].includes(WorldNpcError.from(error).code)) return [];
      throw error;
    };
    return (await Promise.all(worldIds.map((worldId) => this.api.hostedWorld(worldId).catch(missing)))).flat();
  }

  private turnTo(cursors: string[]): void {
    this.cursors = cursors;
    this.next = null;
    void this.load();
  }

  private async load(): Promise<void> {
    const ask = ++this.asks;
    try {
      const page = await this.ask();
      if (ask !== this.asks) return;
      if (page.worlds.length === 0 && this.cursors.length > 0) this.turnTo(this.cursors.slice(0, -1));
      else this.show(page);
    } catch (cause) {
      const error = WorldNpcError.from(cause);
      if (error.code === "unauthenticated") return this.onRefused(error);
      if (ask === this.asks) setText(byId("worlds-note"), `The list is not up to date: ${error.message}.`);
    }
  }

  private show({ worlds, next }: Page): void {
    this.next = next;
    this.rows.show(
      worlds,
      ({ worldId }) => worldId,
      ({ worldId }) =>
        h(
          "li",
          {},
          h("a", { href: consoleOf(worldId) }, h("strong", {}, worldId), h("small")),
          h("span", { class: "state" }),
          !this.named && button(() => this.remove(worldId), "Delete"),
        ),
      (row, { template, awake, tokensToday }) => {
        row.classList.toggle("awake", awake);
        setText(row.querySelector("small"), `${template} · ${tokensToday.toLocaleString("en")} tokens today`);
        setText(row.querySelector(".state"), awake ? "Awake" : "Asleep");
      },
    );
    const hasPages = next !== null || this.cursors.length > 0;
    byId("world-pages").hidden = !hasPages;
    byId<HTMLButtonElement>("worlds-previous").disabled = this.cursors.length === 0;
    byId<HTMLButtonElement>("worlds-next").disabled = next === null;
    if (hasPages) this.from.hidden = false;
    setText(byId("worlds-note"), this.note(worlds.length));
  }

  private note(count: number): string {
    if (this.named) return count > 0 ? "This token reaches only these." : "No world that this token names exists.";
    if (count > 0) return "Opening a world wakes it.";
    return this.from.value ? "No world has that id, or a later one." : "There is no world yet.";
  }

  private remove(worldId: string): void {
    if (!confirm(`Delete the world “${worldId}” and all of its saves? This cannot be undone.`)) return;
    void this.attempt("It was not deleted", async () => {
      await this.api.deleteWorld(worldId);
      await this.load();
    });
  }

  private async attempt(failure: string, change: () => Promise<void>): Promise<void> {
    setText(byId("worlds-problem"), "");
    try {
      await change();
    } catch (error) {
      setText(byId("worlds-problem"), `${failure}: ${WorldNpcError.from(error).message}.`);
    }
  }
}
