import type { NpcConversation } from "world-npc-client";

const MAX_CHARACTERS = 160;

interface Line {
  text: string;
  from: number;
  until: number;
}

function readingMs(text: string): number {
  return Math.min(9000, 3000 + 50 * text.length);
}

/** Who is saying what. It runs on real time, so that it can be read at any time scale. */
export class Speech {
  private readonly lines = new Map<string, Line[]>();

  say(npcId: string, text: string): void {
    const from = performance.now();
    this.lines.set(npcId, [{ text, from, until: from + readingMs(text) }]);
  }

  converse({ npcIds, lines }: NpcConversation): void {
    const start = performance.now();
    for (const npcId of npcIds) this.lines.set(npcId, []);
    lines.forEach(({ npcId, text, delayMs }, index) => {
      const until = start + (lines[index + 1]?.delayMs ?? delayMs + readingMs(text));
      this.lines.get(npcId)?.push({ text, from: start + delayMs, until });
    });
  }

  clear(): void {
    this.lines.clear();
  }

  /** By NPC. */
  current(): Map<string, string> {
    const now = performance.now();
    const said = new Map<string, string>();
    for (const [npcId, lines] of this.lines) {
      const line = lines.find(({ until }) => until > now);
      if (!line) this.lines.delete(npcId);
      if (!line || line.from > now) continue;
      const characters = [...line.text];
      said.set(npcId, characters.slice(0, MAX_CHARACTERS).join("") + (characters.length > MAX_CHARACTERS ? "…" : ""));
    }
    return said;
  }
}
