// Encodes a film as a looping GIF.

import { GIFEncoder } from "gifenc";
import type { Pointer } from "volery/internal/core";
import type { Viewport } from "volery/internal/render/viewport";
import type { Encoder } from "./film";

/** GIF counts in hundredths of a second, and browsers play a frame of one hundredth as ten. */
export const FASTEST_GIF = 50;

const NO_MEMORY = "There is not enough memory for a GIF of this size.";

export class Gif implements Encoder {
  bytes = 0;
  private readonly writer = GIFEncoder({ auto: false });
  private readonly parts: Blob[] = [];
  private readonly palette: Pointer;

  constructor(
    private readonly context: CanvasRenderingContext2D,
    private readonly framesPerSecond: number,
    private readonly viewport: Viewport,
  ) {
    this.palette = viewport.core.call.web_palette_create();
    if (this.palette === 0) throw new Error(NO_MEMORY);
    this.writer.writeHeader();
  }

  add(index: number): void {
    const { core, pointer } = this.viewport;
    const { width, height } = this.context.canvas;
    const { data } = this.context.getImageData(0, 0, width, height);
    // Each frame starts on the hundredth nearest to its time, so the film keeps its length at any rate.
    const startOf = (frame: number): number => 10 * Math.round((100 * frame) / this.framesPerSecond);
    core.withBytes(data.length + width * height, (rgba) => {
      const indices = rgba + data.length;
      new Uint8Array(core.buffer).set(data, rgba);
      const colors = core.call.web_palette_map(this.palette, pointer, rgba, width, height, indices);
      if (colors === 0) throw new Error(NO_MEMORY);
      this.writer.writeFrame(new Uint8Array(core.buffer, indices, width * height), width, height, {
        palette: Array.from({ length: core.call.web_palette_size() }, (_, color) => [
          ...new Uint8Array(core.buffer, colors + 3 * color, 3),
        ]),
        delay: startOf(index + 1) - startOf(index),
        first: index === 0,
      });
    });
    this.flush();
  }

  finish(): Blob {
    this.writer.finish();
    this.flush();
    return new Blob(this.parts, { type: "image/gif" });
  }

  dispose(): void {
    this.viewport.core.call.web_palette_destroy(this.palette);
  }

  /** Blobs are outside the page's memory, and the browser may move them to disk. */
  private flush(): void {
    const part = new Blob([this.writer.bytesView()]);
    this.parts.push(part);
    this.bytes += part.size;
    this.writer.reset();
  }
}
