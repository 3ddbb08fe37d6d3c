// The worker's side of drawing: it records a flight, and makes pictures of it for the stage.

import { type Core, type Pointer, VoleryError } from "../core";

export const CAMERA_KEYS = ["zoom", "yaw", "pitch", "x", "y", "z"].map((name) => `camera.${name}`);

/** camera.* keys with their values; null is null. */
export type CameraKeys = Record<string, number | null>;

export interface Focus {
  id: number;
  neighbors: number;
  /** Separation, alignment, cohesion and their sum. Colours are 0xrrggbb. */
  forces: { size: number; color: number }[];
}

/** All that the stage needs to draw one state, trails included. */
export interface Picture {
  /** A `Picture` of glue/render/picture.h. */
  block: ArrayBuffer;
  camera: CameraKeys;
  focus: Focus | null;
}

/** The buffers to transfer with it. */
export function buffersOf(picture: Picture): ArrayBuffer[] {
  return [picture.block];
}

export function cameraKeysOf(core: Core, scene: Pointer): CameraKeys {
  const values = core.withTexts(CAMERA_KEYS, (...keys) =>
    keys.map((key) => core.call.volery_scene_number(scene, key)),
  );
  return Object.fromEntries(values.map((value, index) => [CAMERA_KEYS[index], isNaN(value) ? null : value]));
}

function pairs(numbers: number[]): [number, number][] {
  return Array.from({ length: numbers.length / 2 }, (_, pair) => [numbers[2 * pair], numbers[2 * pair + 1]]);
}

/** Records every step of one world, so that trails and the camera do not depend on the screen's rate. */
export class PictureRecorder {
  private readonly pointer: Pointer;

  constructor(
    private readonly core: Core,
    private readonly world: Pointer,
  ) {
    this.pointer = core.call.web_recorder_create(world);
    if (this.pointer === 0) throw new VoleryError("There is not enough memory.");
    this.recordStep();
  }

  destroy(): void {
    this.core.call.web_recorder_destroy(this.pointer);
  }

  recordStep(): void {
    this.core.call.web_recorder_step(this.pointer, this.world);
  }

  picture(): Picture {
    if (!this.core.call.web_recorder_update(this.pointer, this.world))
      throw new VoleryError("There is not enough memory to draw this flock.");
    return {
      block: this.block(),
      camera: cameraKeysOf(this.core, this.core.call.volery_world_scene(this.world)),
      focus: this.focus(),
    };
  }

  private block(): ArrayBuffer {
    const parts = pairs(this.core.collect("web_picture_parts", this.pointer) as number[]);
    const block = new Uint8Array(parts.reduce((total, [, size]) => total + size, 0));
    let filled = 0;
    for (const [address, size] of parts) {
      block.set(new Uint8Array(this.core.buffer, address, size), filled);
      filled += size;
    }
    return block.buffer;
  }

  private focus(): Focus | null {
    const [id, neighbors, ...forces] = this.core.collect(
      "web_focus_values",
      this.pointer,
      this.world,
    ) as number[];
    if (forces.length === 0) return null;
    return { id, neighbors, forces: pairs(forces).map(([size, color]) => ({ size, color })) };
  }
}
