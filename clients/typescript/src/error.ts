/** The service's codes, and the client's own: `network`, `timeout` and `closed`. Others may be added. */
export type ErrorCode =
  | "invalid_request"
  | "unauthenticated"
  | "forbidden"
  | "not_found"
  | "wrong_map"
  | "too_far"
  | "in_transition"
  | "unreachable"
  | "conflict"
  | "cursor_expired"
  | "too_large"
  | "throttled"
  | "overloaded"
  | "storage_failed"
  | "network"
  | "timeout"
  | "closed"
  | (string & {});

export class WorldNpcError extends Error {
  override readonly name = "WorldNpcError";
  /** The HTTP status, if there was one. */
  readonly status: number | undefined;
  readonly retryAfterMs: number | undefined;

  constructor(
    readonly code: ErrorCode,
    message: string,
    details: { status?: number; retryAfterMs?: number; cause?: unknown } = {},
  ) {
    super(message, "cause" in details ? { cause: details.cause } : {});
    this.status = details.status;
    this.retryAfterMs = details.retryAfterMs;
  }

  /** Whatever is not a refusal is taken for a broken link. */
  static from(cause: unknown): WorldNpcError {
    if (cause instanceof WorldNpcError) return cause;
    return new WorldNpcError("network", cause instanceof Error ? cause.message : String(cause), { cause });
  }
}
