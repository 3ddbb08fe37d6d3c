// The camera keys that the user has changed, and that the worker's pictures have yet to catch up with.

import type { CameraKeys } from "volery/internal/render/picture";

/** After this long, a change is taken to have been refused or overtaken. */
const TIMEOUT_MS = 3000;

interface Change {
  value: number | null;
  /** What pictures that are on their way may still carry. */
  older: Set<number | null>;
  at: number;
}

export class PendingCamera {
  private scene: CameraKeys = {};
  private readonly changes = new Map<string, Change>();

  get keys(): CameraKeys {
    return {
      ...this.scene,
      ...Object.fromEntries([...this.changes].map(([key, { value }]) => [key, value])),
    };
  }

  receive(scene: CameraKeys): void {
    this.scene = scene;
    for (const [key, { value, older, at }] of this.changes)
      if (scene[key] === value || !older.has(scene[key]) || performance.now() - at > TIMEOUT_MS)
        this.changes.delete(key);
  }

  /** Returns the keys as they are kept: to six digits, which keeps links short. */
  change(keys: CameraKeys): CameraKeys {
    const before = this.keys;
    const kept: CameraKeys = {};
    for (const [key, exact] of Object.entries(keys)) {
      const older = (this.changes.get(key)?.older ?? new Set()).add(before[key]);
      kept[key] = exact === null ? null : Number(exact.toPrecision(6));
      this.changes.set(key, { value: kept[key], older, at: performance.now() });
    }
    return kept;
  }

  clear(): void {
    this.changes.clear();
  }
}
