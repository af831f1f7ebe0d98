import { WorldNpcError } from "./error.js";

/** A function is called before each use, so it can renew the token. It should cache it. */
export type TokenSource = string | (() => string | Promise<string>);

export interface ApiOptions {
  /** The service's root, such as http://127.0.0.1:8080, or one world's, such as http://127.0.0.1:8080/worlds/a. */
  url: string;
  token?: TokenSource;
  /** WORLD_NPC_TEST_CONTROL_TOKEN, for `testTime`. */
  testToken?: string;
  /** How long the service may be silent. 30 s unless given. */
  timeoutMs?: number;
  fetch?: typeof fetch;
}

export interface Call {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  path: string;
  query?: Record<string, string | number | boolean | undefined>;
  /** Text is sent as it is. */
  body?: object | string;
  headers?: Record<string, string>;
  signal?: AbortSignal;
  /** Silence that is expected, on top of the timeout. */
  waitMs?: number;
}

export interface StreamItem {
  id?: string;
  data?: string;
}

export async function tokenFrom(source: TokenSource): Promise<string> {
  return typeof source === "string" ? source : source();
}

export function urlOf(base: string, path: string): string {
  // A URL resolves these, even escaped, and so would call another route.
  const dots = path.split("/").find((part) => part === "." || part === "..");
  if (dots) throw new WorldNpcError("invalid_request", `"${dots}" cannot be an id`);
  return base.replace(/\/+$/, "") + path;
}

/** Whether asking again would only be refused again. */
export function isFinal(error: WorldNpcError, token: TokenSource | undefined): boolean {
  if (error.code === "unauthenticated") return typeof token !== "function";
  return ["forbidden", "not_found", "invalid_request"].includes(error.code);
}

export function refusalIn(text: string, response?: Response): WorldNpcError {
  const retryAfter = Number(response?.headers.get("Retry-After"));
  const details = { status: response?.status, retryAfterMs: retryAfter > 0 ? retryAfter * 1000 : undefined };
  try {
    const { error } = JSON.parse(text) as { error: { code: string; message: string } };
    if (typeof error.code === "string") return new WorldNpcError(error.code, error.message, details);
  } catch {
    // A proxy's error page, say.
  }
  return new WorldNpcError("network", `HTTP ${details.status ?? "error"} did not come from world-npc`, details);
}

function parseItem(block: string): StreamItem {
  const item: StreamItem = {};
  for (const line of block.split("\n")) {
    if (line.startsWith("id: ")) item.id = line.slice(4);
    if (line.startsWith("data: ")) item.data = line.slice(6);
  }
  return item;
}

export class Http {
  constructor(private readonly options: ApiOptions) {}

  async text(call: Call): Promise<string> {
    let text = "";
    for await (const piece of this.read(call)) text += piece;
    return text;
  }

  /** Gives undefined for an answer with no body. */
  async json<Reply>(call: Call): Promise<Reply> {
    const text = await this.text(call);
    return (text === "" ? undefined : JSON.parse(text)) as Reply;
  }

  /** Server-sent events. EventSource would not do: it can send neither a token nor a body. */
  async *stream(call: Call): AsyncGenerator<StreamItem> {
    let unread = "";
    for await (const piece of this.read({ ...call, headers: { Accept: "text/event-stream" } })) {
      const blocks = (unread + piece).split("\n\n");
      unread = blocks.pop() ?? "";
      yield* blocks.map(parseItem);
    }
  }

  private async *read(call: Call): AsyncGenerator<string> {
    const link = new AbortController();
    const hangUp = () => link.abort(new WorldNpcError("closed", "the call was cancelled"));
    const patienceMs = (this.options.timeoutMs ?? 30_000) + (call.waitMs ?? 0);
    const inTime = <T>(step: Promise<T>) => {
      const timer = setTimeout(
        () => link.abort(new WorldNpcError("timeout", "the service did not answer")),
        patienceMs,
      );
      return step.finally(() => clearTimeout(timer));
    };
    if (call.signal?.aborted) hangUp();
    call.signal?.addEventListener("abort", hangUp);
    let finished = false;
    try {
      const response = await inTime(this.send(call, link.signal));
      if (!response.ok) throw refusalIn(await inTime(response.text()), response);
      const reader = response.body?.getReader();
      const decoder = new TextDecoder();
      while (reader) {
        const { done, value } = await inTime(reader.read());
        if (done) break;
        yield decoder.decode(value, { stream: true });
      }
      finished = true;
    } catch (error) {
      throw WorldNpcError.from(link.signal.aborted ? link.signal.reason : error);
    } finally {
      call.signal?.removeEventListener("abort", hangUp);
      if (!finished) hangUp();
    }
  }

  private async send({ method, path, query = {}, body, headers }: Call, signal: AbortSignal): Promise<Response> {
    const url = new URL(urlOf(this.options.url, path));
    for (const [name, value] of Object.entries(query)) {
      if (value !== undefined) url.searchParams.set(name, String(value));
    }
    const token = await tokenFrom(this.options.token ?? "");
    return (this.options.fetch ?? fetch)(url, {
      method,
      signal,
      body: typeof body === "object" ? JSON.stringify(body) : body,
      headers: {
        ...(token && { Authorization: `Bearer ${token}` }),
        ...(body && { "Content-Type": "application/json" }),
        ...headers,
      },
    });
  }
}
