// What <volery-flock> and its worker say to each other.

import type { Source } from "../create-world";
import type { Action, CommandArguments, LiveScene, Scene } from "../keys";
import type { Layers } from "../render/painter";

/** All that the element decides. The worker gets it whole at each change. */
export interface Presentation {
  /** In CSS pixels. */
  width: number;
  height: number;
  pixelRatio: number;
  fit: "cover" | "contain";
  stepsPerSecond: number;
  /** Nothing is stepped or drawn while it is unseen. */
  seen: boolean;
  /** Where the pointer is, as shares of the width and the height. */
  pointer: { action: "attract" | "scare"; x: number; y: number } | null;
}

export interface Opening {
  source: Source;
  changes: Scene;
  transparent: boolean;
  /** The pointer will attract. */
  attracts: boolean;
  /** The flock is shown no earlier than this. */
  firstStep: number;
}

export interface FlockState {
  steps: number;
  count: number;
  hash: string;
}

export interface Requests {
  open(opening: Opening): Promise<void>;
  set(changes: LiveScene): void;
  command(action: Action, given: CommandArguments): void;
  state(): FlockState;
}

export type ToWorker =
  | { type: "start"; module: WebAssembly.Module; canvases: Record<keyof Layers, OffscreenCanvas> }
  | { type: "present"; presentation: Presentation }
  | { type: "request"; id: number; method: keyof Requests; parameters: unknown[] };

export type FromWorker =
  | { type: "layers"; layers: Layers }
  | { type: "response"; id: number; result?: unknown; error?: string }
  | { type: "error"; error: string };
