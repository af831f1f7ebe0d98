import { WorldNpcError, type Api, type Save } from "world-npc-client";
import { dateInWords } from "./dates.js";
import { button, byId, h, KeyedChildren, setText } from "./dom.js";

const REAL_TIMES = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });
/** The browser reads a download's bytes after the click has returned. */
const DOWNLOAD_LIFE_MS = 60_000;

function offerFile(fileName: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  h("a", { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_LIFE_MS);
}

/** The Saves tab. It asks the service only while it is in view. */
export class Saves {
  private readonly rows = new KeyedChildren(byId("save-list"));
  private asks = 0;
  private isBusy = false;

  constructor(
    private readonly api: Api,
    private readonly onLoaded: () => void,
  ) {
    const name = byId<HTMLInputElement>("save-name");
    const picker = byId<HTMLInputElement>("save-file");
    byId("new-save").addEventListener("submit", (event) => {
      event.preventDefault();
      void this.attempt("It was not saved", () => this.save(name.value.trim()));
    });
    byId("upload").addEventListener("click", () => picker.click());
    picker.addEventListener("change", () => {
      const file = picker.files?.[0];
      // Or the same file, picked again, would be no change.
      picker.value = "";
      if (file) void this.attempt("It was not uploaded", () => this.upload(file));
    });
  }

  async poll(): Promise<void> {
    if (byId("saves").offsetParent) await this.list();
  }

  private async list(): Promise<Save[]> {
    const ask = ++this.asks;
    const { saves } = await this.api.saves();
    if (ask !== this.asks) return saves;
    this.rows.show(
      saves,
      ({ name }) => name,
      ({ name }) =>
        h(
          "li",
          {},
          h("p", {}, h("strong", {}, name), h("small")),
          button(() => void this.attempt("It was not loaded", () => this.load(name)), "Load"),
          button(() => void this.attempt("It was not downloaded", () => this.download(name)), "Download"),
          button(() => void this.attempt("It was not deleted", () => this.remove(name)), "Delete"),
        ),
      (row, { date, time, savedAt }) =>
        setText(
          row.querySelector("small"),
          `${dateInWords(date)} ${time} in town · saved ${REAL_TIMES.format(savedAt)}`,
        ),
    );
    return saves;
  }

  /** One at a time. `action` gives what to say of it, or "" if it was called off. */
  private async attempt(failure: string, action: () => Promise<string>): Promise<void> {
    if (this.isBusy) return;
    this.isBusy = true;
    setText(byId("saves-problem"), "");
    setText(byId("saves-done"), "Working…");
    const done = await action().catch((error: unknown) => {
      setText(byId("saves-problem"), `${failure}: ${WorldNpcError.from(error).message}.`);
      return "";
    });
    setText(byId("saves-done"), done);
    this.isBusy = false;
    // If it fails, the next poll asks again.
    await this.list().catch(() => undefined);
  }

  private async mayWrite(name: string): Promise<boolean> {
    return !(await this.list()).some((save) => save.name === name) || confirm(`Replace the save “${name}”?`);
  }

  private async save(name: string): Promise<string> {
    if (name === "") throw new WorldNpcError("invalid_request", "it needs a name");
    if (!(await this.mayWrite(name))) return "";
    await this.api.save(name);
    return `Saved “${name}”.`;
  }

  private async upload(file: File): Promise<string> {
    const name = file.name.replace(/(.)\.json$/i, "$1");
    if (!(await this.mayWrite(name))) return "";
    await this.api.putSaveFile(name, await file.text());
    return `Uploaded “${name}”. It has not been loaded.`;
  }

  private async load(name: string): Promise<string> {
    if (!confirm(`Load “${name}” for every player? What has not been saved is lost.`)) return "";
    await this.api.loadSave(name);
    this.onLoaded();
    return `Loaded “${name}”.`;
  }

  private async download(name: string): Promise<string> {
    offerFile(`${name}.json`, await this.api.saveFile(name));
    return "The file holds every resident's private talk.";
  }

  private async remove(name: string): Promise<string> {
    if (!confirm(`Delete the save “${name}”?`)) return "";
    await this.api.deleteSave(name);
    return `Deleted “${name}”.`;
  }
}
