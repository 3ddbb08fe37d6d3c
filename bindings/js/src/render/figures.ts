// Draws the marks and the focus boid's figures, which are few, on a 2D canvas over the GPU's.

import { cssColor, type Viewport, type ViewInfo } from "./viewport";

export type Canvas = HTMLCanvasElement | OffscreenCanvas;
export type FlatContext = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;

/** False, with the canvas as it was, if there are none. */
export function drawFigures(context: FlatContext, viewport: Viewport, view: ViewInfo): boolean {
  const { canvas } = context;
  const numbers = viewport.collect("web_figures");
  if (numbers.length === 0) return false;
  fitCanvas(canvas, view);
  context.clearRect(0, 0, view.width, view.height);
  context.save();
  if (view.wraps && !view.is3d) {
    const { left, top, right, bottom } = view.box;
    context.beginPath();
    context.rect(left, top, right - left, bottom - top);
    context.clip();
  }
  context.lineJoin = "round";
  for (let next = 0; next < numbers.length;) {
    const [color, opacity, width, corners] = numbers.slice(next, (next += 4));
    context.beginPath();
    for (let corner = 0; corner < corners; corner++) context.lineTo(numbers[next++], numbers[next++]);
    context.fillStyle = context.strokeStyle = cssColor(color);
    context.globalAlpha = opacity;
    context.lineWidth = width;
    if (width > 0) context.stroke();
    else context.fill();
  }
  context.restore();
  return true;
}

/** Setting a canvas's size discards its buffer, even where the size is the same. */
export function fitCanvas(canvas: Canvas, { width, height }: ViewInfo): void {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}
