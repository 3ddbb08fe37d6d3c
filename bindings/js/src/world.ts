// Wraps the core's worlds and scenes.

import { type Core, type Pointer, VoleryError, type Settings } from "./core";

export type Arguments = Record<string, string | number>;

/** A key's value in force: NaN and null where it has none. */
export interface Value {
  number: number;
  text: string | null;
}

/** A checkpoint takes at least this much for each boid, which tells when one is not worth trying. */
const MIN_BYTES_PER_BOID = 24;

function withScene<Result>(core: Core, settings: Settings, use: (scene: Pointer) => Result): Result {
  const scene = core.call.volery_scene_create(0);
  if (scene === 0) throw new VoleryError("There is not enough memory.");
  try {
    for (const setting of settings)
      core.withTexts(setting, (key, value) => core.attempt("volery_scene_set", scene, key, value));
    return use(scene);
  } finally {
    core.call.volery_scene_destroy(scene);
  }
}

/** Every key of the scene's model, with its value. */
function listScene(core: Core, scene: Pointer): Settings {
  const texts = core.collect("web_list_scene", scene) as (string | null)[];
  const settings: Settings = new Map();
  for (let index = 0; index < texts.length; index += 2)
    settings.set(texts[index] as string, texts[index + 1]);
  return settings;
}

/** Adds the defaults, and writes each value as the core does. An unknown key or a bad value is refused. */
export function expandSettings(core: Core, settings: Settings): Settings {
  return withScene(core, settings, (scene) => listScene(core, scene));
}

export function canFly(core: Core, settings: Settings): boolean {
  return withScene(core, settings, (scene) => core.call.volery_scene_check(scene, 0) === 0);
}

export class World {
  readonly pointer: Pointer;

  /** From a scene, or from a checkpoint. It records its commands. */
  constructor(
    private readonly core: Core,
    source: Settings | Uint8Array,
  ) {
    this.pointer = core.withBytes(4, (created) => {
      if (source instanceof Map)
        withScene(core, source, (scene) => core.attempt("volery_create", scene, created));
      else
        core.withBytes(source.length, (block) => {
          new Uint8Array(core.buffer).set(source, block);
          core.attempt("web_load", block, source.length, created);
        });
      return new Uint32Array(core.buffer, created, 1)[0];
    });
    core.call.volery_record(this.pointer, 1);
  }

  destroy(): void {
    this.core.call.volery_destroy(this.pointer);
  }

  get step(): number {
    return Number(this.core.call.volery_step_count(this.pointer));
  }

  get time(): number {
    return this.core.call.volery_time(this.pointer);
  }

  get hash(): string {
    return BigInt.asUintN(64, BigInt(this.core.call.volery_hash(this.pointer)))
      .toString(16)
      .padStart(16, "0");
  }

  advance(): void {
    this.core.attempt("volery_step", this.pointer);
  }

  set(key: string, value: string | null): void {
    this.core.withTexts([key, value], (name, text) =>
      this.core.attempt("volery_set", this.pointer, name, text),
    );
  }

  command(action: string, given: Arguments): void {
    const pairs = Object.entries(given);
    const words = [action, ...pairs.flat().map(String)];
    this.core.withTexts(words, (first) =>
      this.core.attempt("web_command", this.pointer, first, pairs.length),
    );
  }

  measure(key: string): number {
    const { core } = this;
    return core.withBytes(8, (value) => {
      core.withTexts([key], (name) => core.attempt("volery_measure", this.pointer, name, value));
      return new Float64Array(core.buffer, value, 1)[0];
    });
  }

  value(key: string): Value {
    const { core } = this;
    const scene = core.call.volery_world_scene(this.pointer);
    return core.withTexts([key], (name) => ({
      number: core.call.volery_scene_number(scene, name),
      text: core.text(core.call.volery_scene_text(scene, name)),
    }));
  }

  /** The values in force. */
  currentSettings(): Settings {
    return listScene(this.core, this.core.call.volery_world_scene(this.pointer));
  }

  /** The scene that the world began with, in the present format, with the recorded commands in its timeline. */
  initialSettings(): Settings {
    return listScene(this.core, this.core.call.volery_initial_scene(this.pointer));
  }

  /** The same, or null once the timeline is full and no longer reproduces the flight. */
  replay(): Settings | null {
    return this.core.call.volery_replay(this.pointer) === 0 ? null : this.initialSettings();
  }

  /** A checkpoint, or null if it would be larger than `maxBytes`. */
  save(maxBytes: number): Uint8Array | null {
    const { core } = this;
    if (this.value("count").number * MIN_BYTES_PER_BOID > maxBytes) return null;
    return core.withBytes(maxBytes, (block) => {
      const size = core.call.web_save(this.pointer, block, maxBytes);
      return size > 0 ? new Uint8Array(core.buffer, block, size).slice() : null;
    });
  }
}
