// Draws pictures into an element, which it fills, and converts screen positions and gestures to the scene's coordinates.

import "./stage.css";

import type { Core } from "volery/internal/core";
import { element } from "../ui/dom";
import { fitCanvas } from "volery/internal/render/figures";
import { flatContext, Painter } from "volery/internal/render/painter";
import { Legend } from "./legend";
import { Picker, type Point, type ScreenPoint } from "volery/internal/render/picking";
import { type CameraKeys, cameraKeysOf, type Picture } from "volery/internal/render/picture";
import { cssColor, Viewport, type ViewInfo } from "volery/internal/render/viewport";
import { PendingCamera } from "./pending-camera";

export type { CameraKeys };

const DEGREES_PER_PIXEL = 0.3;
const [MIN_ZOOM, MAX_ZOOM] = [0.01, 1000];

const clamp = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);

export class Stage {
  readonly viewport: Viewport;
  private readonly camera = new PendingCamera();
  private readonly painter: Painter;
  private readonly canvases = { gpu: element("canvas", {}), flat: element("canvas", {}) };
  private readonly captured = flatContext(element("canvas", {})) as CanvasRenderingContext2D;
  private readonly edge = element("div", { class: "stage-edge", hidden: true });
  private readonly frame = element("div", { class: "stage-frame" });
  private readonly legend = new Legend();
  private fixedSize: [number, number] | null = null;
  private hostSize = { width: 0, height: 0 };
  private view: ViewInfo | null = null;
  private flight = 0;
  private redrawing = 0;

  constructor(
    readonly host: HTMLElement,
    readonly core: Core,
  ) {
    this.viewport = new Viewport(core);
    const { gpu, flat } = this.canvases;
    const usesGpu = !new URLSearchParams(location.search).has("canvas");
    this.painter = new Painter(this.viewport, usesGpu ? gpu : null, flat, () => this.redraw());
    this.frame.append(...(this.painter.hasGpu ? [gpu] : []), flat, this.edge);
    host.prepend(this.frame, this.legend.node);
    new ResizeObserver(() => {
      this.measureHost();
      this.redraw();
    }).observe(host);
  }

  /** Draws at once. `flight` changes when another world has been opened. */
  show(picture: Picture, flight: number): void {
    if (flight !== this.flight) this.camera.clear();
    if (!this.view) this.measureHost();
    this.flight = flight;
    this.viewport.load(picture.block);
    this.camera.receive(picture.camera);
    this.legend.show(picture.focus);
    this.draw();
  }

  /** A fixed size in pixels, shown fitted into the host; null follows the host. */
  setSize(size: [number, number] | null): void {
    this.fixedSize = size;
    this.redraw();
  }

  /** CSS pixels to a unit of length, at the camera's target. */
  get pixelsPerUnit(): number {
    return this.view ? (this.view.scale * this.shownSize[0]) / this.view.width : 1;
  }

  /** The scene's coordinates (origin included) under a spot; in 3D on the plane through the target. */
  pointAt(clientX: number, clientY: number): Point {
    return this.view ? this.pointUnder(...this.pixelAt(this.view, clientX, clientY)) : [0, 0, 0];
  }

  get is3d(): boolean {
    return this.view?.is3d ?? false;
  }

  /** Whether the camera goes after the flock. Panning ends that. */
  get follows(): boolean {
    return (this.view?.follows ?? false) && this.camera.keys["camera.x"] === null;
  }

  /** Null before the first picture. */
  pick(position: ScreenPoint): Picker | null {
    const { view } = this;
    const frame = this.frame.getBoundingClientRect();
    return view && new Picker(this.viewport, frame, view.width / (frame.width || 1), view.scale, position);
  }

  /** The id of the boid drawn nearest to a spot. */
  boidAt(clientX: number, clientY: number): number | null {
    const id = this.view
      ? this.viewport.call("web_boid_at", ...this.pixelAt(this.view, clientX, clientY))
      : -1;
    return id < 0 ? null : id;
  }

  /**
   * This and the next three change the view without waiting for the worker, and return the keys that the caller
   * then sets in the scene. The spot stays where it is, unless the camera is orbiting or following the flock.
   */
  zoom(factor: number, clientX: number, clientY: number): CameraKeys {
    const { view } = this;
    if (!view) return {};
    const { keys } = this.camera;
    const before = keys["camera.zoom"] ?? 1;
    const zoom = clamp(before * factor, MIN_ZOOM, MAX_ZOOM);
    if (view.is3d || this.follows) return this.moveCamera({ "camera.zoom": zoom });
    const [x, y] = this.pixelAt(view, clientX, clientY);
    const share = 1 - before / zoom;
    return this.moveCamera({
      "camera.zoom": zoom,
      ...this.targetMoved(view, (x - view.width / 2) * share, (y - view.height / 2) * share),
    });
  }

  pan(acrossPixels: number, downPixels: number): CameraKeys {
    if (!this.view) return {};
    const density = this.view.width / this.shownSize[0];
    return this.moveCamera(this.targetMoved(this.view, -acrossPixels * density, -downPixels * density));
  }

  orbit(acrossPixels: number, downPixels: number): CameraKeys {
    if (!this.view?.is3d) return {};
    const { keys } = this.camera;
    const yaw = (keys["camera.yaw"] ?? 0) - acrossPixels * DEGREES_PER_PIXEL;
    const pitch = (keys["camera.pitch"] ?? 0) + downPixels * DEGREES_PER_PIXEL;
    return this.moveCamera({
      "camera.yaw": yaw - 360 * Math.round(yaw / 360),
      "camera.pitch": clamp(pitch, -90, 90),
    });
  }

  resetView(): CameraKeys {
    const { core } = this;
    const blank = core.call.volery_scene_create(0);
    const defaults = cameraKeysOf(core, blank);
    core.call.volery_scene_destroy(blank);
    return this.moveCamera(defaults);
  }

  /** What is shown, with trails and overlay, on a 2D canvas that lasts until the next call. Unless `opaque`, look.transparent is honoured. */
  capture(opaque: boolean): HTMLCanvasElement {
    const { captured } = this;
    if (!this.view) return captured.canvas;
    const view = this.draw(); // the GPU's picture is gone once the browser has shown it
    fitCanvas(captured.canvas, view);
    captured.clearRect(0, 0, view.width, view.height);
    captured.fillStyle = cssColor(view.background);
    if (opaque) captured.fillRect(0, 0, view.width, view.height);
    for (const layer of this.frame.querySelectorAll("canvas"))
      if (!layer.hidden) captured.drawImage(layer, 0, 0);
    return captured.canvas;
  }

  private measureHost(): void {
    const { clientWidth: width, clientHeight: height } = this.host;
    if (width > 0 && height > 0) this.hostSize = { width, height };
  }

  /** In CSS pixels. */
  private get shownSize(): [number, number] {
    const [width, height] = [this.hostSize.width || 800, this.hostSize.height || 600];
    if (!this.fixedSize) return [width, height];
    const fit = Math.min(width / this.fixedSize[0], height / this.fixedSize[1]);
    return [this.fixedSize[0] * fit, this.fixedSize[1] * fit];
  }

  private get drawnSize(): [number, number] {
    return this.fixedSize ?? this.painter.pixelsFor(...this.shownSize, devicePixelRatio);
  }

  private pixelAt(view: ViewInfo, clientX: number, clientY: number): [number, number] {
    const { left, top, width, height } = this.frame.getBoundingClientRect();
    return [((clientX - left) * view.width) / (width || 1), ((clientY - top) * view.height) / (height || 1)];
  }

  private pointUnder(x: number, y: number): Point {
    return this.viewport.collect("web_point_at", x, y) as Point;
  }

  /** The keys that bring to the middle what lies that many pixels from it. */
  private targetMoved(view: ViewInfo, across: number, down: number): CameraKeys {
    const [x, y, z] = this.pointUnder(view.width / 2 + across, view.height / 2 + down);
    return { "camera.x": x, "camera.y": y, ...(view.is3d && { "camera.z": z }) };
  }

  /** Gestures come faster than frames, so the camera moves at once and the drawing waits for the next frame. */
  private moveCamera(keys: CameraKeys): CameraKeys {
    if (!this.view) return {};
    const kept = this.camera.change(keys);
    this.aim();
    this.redrawing ||= requestAnimationFrame(() => this.redraw());
    return kept;
  }

  private aim(): ViewInfo {
    return (this.view = this.viewport.aim(this.camera.keys, ...this.drawnSize));
  }

  private redraw(): void {
    if (this.view) this.draw();
  }

  private draw(): ViewInfo {
    cancelAnimationFrame(this.redrawing);
    this.redrawing = 0;
    const view = this.aim();
    const layers = this.painter.draw(view);
    for (const name of ["gpu", "flat"] as const) this.canvases[name].hidden = !layers[name];
    this.styleFrame(view);
    return view;
  }

  /** What is only for the screen: the frame's size, the colours of the legend, and a flat world's edge. */
  private styleFrame({ width, height, box, background, pale, transparent, is3d, open }: ViewInfo): void {
    const [shownWidth, shownHeight] = this.shownSize;
    Object.assign(this.frame.style, { width: `${shownWidth}px`, height: `${shownHeight}px` });
    this.frame.classList.toggle("transparent", transparent);
    const sky = cssColor(background);
    const ink = pale ? "#1a2030" : "#f4f6fb";
    const colors = { sky, ink, veil: `${sky}d8`, line: `${ink}22`, shade: pale ? "#0000000d" : "#00000040" };
    for (const [name, color] of Object.entries(colors)) this.host.style.setProperty(`--stage-${name}`, color);

    this.edge.hidden = is3d || open;
    const gaps = [box.top / height, 1 - box.right / width, 1 - box.bottom / height, box.left / width];
    if (!this.edge.hidden)
      this.edge.style.inset = gaps.map((gap) => `${100 * clamp(gap, -0.1, 1.1)}%`).join(" ");
  }
}
