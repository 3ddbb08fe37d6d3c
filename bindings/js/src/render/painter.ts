// Draws a view on two canvases, one over the other: with the GPU where it can, and otherwise on the processor.

import { VoleryError } from "../error";
import { type Canvas, drawFigures, fitCanvas, type FlatContext } from "./figures";
import { Gpu } from "./gpu";
import type { Viewport, ViewInfo } from "./viewport";

/** The most pixels drawn, unless a size is fixed: a 4K screen's, and far fewer without a GPU. */
const MAX_PIXELS = 3840 * 2160;
const MAX_PIXELS_WITHOUT_GPU = 1280 * 800;

/** Which of the canvases hold a part of the picture. The caller hides the others. */
export interface Layers {
  gpu: boolean;
  flat: boolean;
}

export function flatContext(canvas: Canvas): FlatContext {
  const context = canvas.getContext("2d") as FlatContext | null;
  if (!context) throw new VoleryError("This browser cannot draw on a canvas.");
  return context;
}

export class Painter {
  private readonly gpu: Gpu | null;
  /** Holds the figures over the GPU's picture, or without a GPU the whole picture. */
  private readonly flat: FlatContext;

  /** `changed` is called when the picture must be drawn again. */
  constructor(
    private readonly viewport: Viewport,
    gpuCanvas: Canvas | null,
    flatCanvas: Canvas,
    changed: () => void,
  ) {
    this.gpu = gpuCanvas && Gpu.create(gpuCanvas, viewport, changed);
    this.flat = flatContext(flatCanvas);
  }

  get hasGpu(): boolean {
    return this.gpu !== null;
  }

  /** The size to draw at, for one in CSS pixels. */
  pixelsFor(width: number, height: number, pixelRatio: number): [number, number] {
    const most = this.gpu ? MAX_PIXELS : MAX_PIXELS_WITHOUT_GPU;
    const density = Math.min(pixelRatio, Math.sqrt(most / (width * height)));
    return [Math.ceil(width * density), Math.ceil(height * density)];
  }

  draw(view: ViewInfo): Layers {
    if (this.gpu?.draw(view)) return { gpu: true, flat: drawFigures(this.flat, this.viewport, view) };
    fitCanvas(this.flat.canvas, view);
    this.viewport.paint(this.flat);
    return { gpu: false, flat: true };
  }
}
