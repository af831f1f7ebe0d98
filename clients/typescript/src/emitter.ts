import type { WorldNpcError } from "./error.js";
import type { ByType, TownEvent } from "./wire.js";

export interface LinkEvents extends ByType<TownEvent> {
  /** Every event, after the picture has taken it in. */
  event: TownEvent;
  connected: undefined;
  disconnected: { error: WorldNpcError; willRetry: boolean };
}

export class Emitter<Events> {
  private readonly listeners = new Map<PropertyKey, Set<(value: never) => void>>();

  /** Returns a function that stops the listening. */
  on<Type extends keyof Events>(type: Type, listener: (value: Events[Type]) => void): () => void {
    const listeners = this.listeners.get(type) ?? new Set();
    this.listeners.set(type, listeners.add(listener));
    return () => listeners.delete(listener);
  }

  /** The next value that `wanted` accepts. */
  next<Type extends keyof Events>(type: Type, wanted: (value: Events[Type]) => boolean = () => true) {
    return new Promise<Events[Type]>((resolve) => {
      const stop = this.on(type, (value) => {
        if (!wanted(value)) return;
        stop();
        resolve(value);
      });
    });
  }

  protected emit<Type extends keyof Events>(type: Type, value: Events[Type]): void {
    for (const listener of [...(this.listeners.get(type) ?? [])]) {
      try {
        listener(value as never);
      } catch (error) {
        // Thrown apart, so that a listener's bug is seen and is not mistaken for a broken link.
        queueMicrotask(() => {
          throw error;
        });
      }
    }
  }

  /** Emits a message under its own type. */
  protected relay(message: { type: string }): void {
    this.emit(message.type as keyof Events, message as never);
  }
}
