// Draws the marks and the focus boid's figures, which are few, on a 2D canvas over the GPU's.

import { cssColor, type Viewport, type ViewInfo } from "./viewport";

export function drawFigures(context: CanvasRenderingContext2D, viewport: Viewport, view: ViewInfo): void {
  const { canvas } = context;
  const numbers = viewport.collect("web_figures");
  canvas.hidden = numbers.length === 0;
  if (canvas.hidden) return;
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
}

/** Setting a canvas's size discards its buffer, even where the size is the same. */
export function fitCanvas(canvas: HTMLCanvasElement, { width, height }: ViewInfo): void {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}
