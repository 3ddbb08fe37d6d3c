// A picture in the page's own module, where the drawing rules of `volery render` aim the camera at it.

import { type Core, type Pointer, VoleryError } from "../core";
import type { FlatContext } from "./figures";
import { CAMERA_KEYS, type CameraKeys } from "./picture";

/** Textures are this many texels of 16 bytes wide. The shaders' `fetch` knows it too. */
export const TEXTURE_WIDTH = 2048;
export const TEXEL_BYTES = 16;

/** What the aimed camera sees. Lengths are in the picture's pixels. */
export interface ViewInfo {
  width: number;
  height: number;
  scale: number;
  is3d: boolean;
  open: boolean;
  /** The camera goes after the flock. */
  follows: boolean;
  /** The box's edges show. */
  showsBox: boolean;
  /** Some boids have the shape of birds or fish. */
  birds: boolean;
  /** The sky has a gradient. */
  hasGradient: boolean;
  /** There is blur or density shading, which only the processor paints. */
  shaded: boolean;
  wraps: boolean;
  transparent: boolean;
  pale: boolean;
  /** Where a flat world's box lies. */
  box: { left: number; top: number; right: number; bottom: number };
  background: number;
}

export function cssColor(color: number): string {
  return `#${color.toString(16).padStart(6, "0")}`;
}

function checkMemory(succeeded: number): void {
  if (!succeeded) throw new VoleryError("There is not enough memory to draw this flock.");
}

/** A block of the module's memory that only grows, with a texture's row to spare after what it holds. */
export class ScratchBuffer {
  private address: Pointer = 0;
  private capacity = 0;

  constructor(private readonly core: Core) {}

  /** What it held may be lost. */
  reserve(size: number): Pointer {
    if (this.address !== 0 && size <= this.capacity) return this.address;
    const capacity = Math.ceil(size * 1.25);
    const address = this.core.call.malloc(capacity + TEXTURE_WIDTH * TEXEL_BYTES);
    checkMemory(address);
    this.core.call.free(this.address);
    this.capacity = capacity;
    return (this.address = address);
  }
}

export class Viewport {
  readonly pointer: Pointer;
  private readonly block: ScratchBuffer;

  constructor(readonly core: Core) {
    this.pointer = core.call.web_viewport_create();
    this.block = new ScratchBuffer(core);
  }

  load(block: ArrayBuffer): void {
    const address = this.block.reserve(block.byteLength);
    new Uint8Array(this.core.buffer).set(new Uint8Array(block), address);
    checkMemory(this.call("web_viewport_load", address));
  }

  aim(camera: CameraKeys, width: number, height: number): ViewInfo {
    checkMemory(
      this.call("web_viewport_aim", width, height, ...CAMERA_KEYS.map((key) => camera[key] ?? NaN)),
    );
    const [
      scale,
      dimensions,
      open,
      wraps,
      transparent,
      pale,
      left,
      top,
      right,
      bottom,
      background,
      ...flags
    ] = this.collect("web_viewport_describe");
    const [follows, showsBox, birds, hasGradient, shaded] = flags.map(Boolean);
    return {
      width,
      height,
      scale,
      is3d: dimensions === 3,
      open: open === 1,
      follows,
      showsBox,
      birds,
      hasGradient,
      shaded,
      wraps: wraps === 1,
      transparent: transparent === 1,
      pale: pale === 1,
      box: { left, top, right, bottom },
      background,
    };
  }

  /** Paints all of it on the processor, exactly as `volery render` does. */
  paint(context: FlatContext): void {
    const { width, height } = context.canvas;
    const size = 4 * width * height;
    this.core.withBytes(size, (rgba) => {
      checkMemory(this.call("web_paint", rgba));
      context.putImageData(new ImageData(new Uint8ClampedArray(this.core.buffer, rgba, size), width), 0, 0);
    });
  }

  call(name: string, ...parameters: number[]): number {
    return this.core.call[name](this.pointer, ...parameters);
  }

  collect(name: string, ...parameters: number[]): number[] {
    return this.core.collect(name, this.pointer, ...parameters) as number[];
  }
}
