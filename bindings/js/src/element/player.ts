// Flies and draws one flock, in the element's worker.

import { type Core, VoleryError } from "../core";
import { openWorld } from "../create-world";
import type { Action, CommandArguments, LiveScene } from "../keys";
import { type Layers, Painter } from "../render/painter";
import { type CameraKeys, PictureRecorder } from "../render/picture";
import { Viewport, type ViewInfo } from "../render/viewport";
import { listScene } from "../scene/native";
import type { World } from "../world";
import type { FlockState, FromWorker, Opening, Presentation, Requests } from "./messages";

/** More would exhaust a phone's memory. */
const MAX_BOIDS = 1_000_000;

/** A pointer that reaches the whole box pulls with this share of its weight, so that the flock keeps its shape. */
const FOLLOWING_WEIGHT = 0.3;

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** What suits a background, where the scene or the page has not chosen otherwise. */
function adapt(world: World, { changes, transparent, attracts }: Opening): void {
  const isChosen = (group: string, name: string): boolean =>
    `${group}.${name}` in changes || name in Object(changes[group]);
  for (const name of ["box", "marks"]) if (!isChosen("look", name)) world.set(`look.${name}`, false);
  if (transparent) world.set("look.transparent", true);
  const scene = world.core.call.volery_world_scene(world.pointer);
  if (!attracts || listScene(world.core, scene, "pointer.").get("pointer.radius") !== null) return;
  const number = (key: string): number => world.value(key).number;
  world.set("pointer.radius", 2 * Math.max(number("world.width"), number("world.height")));
  if (!isChosen("pointer", "weight"))
    world.set("pointer.weight", FOLLOWING_WEIGHT * number("pointer.weight"));
}

export class Player implements Requests {
  private readonly viewport: Viewport;
  private readonly painter: Painter;
  private flight: { world: World; recorder: PictureRecorder } | null = null;
  private presentation: Presentation | null = null;
  private view: ViewInfo | null = null;
  private layers: Layers = { gpu: false, flat: false };
  private isStale = true;
  private isPointing = false;
  private frameRequest = 0;
  private lastFrameAt: number | null = null;

  constructor(
    private readonly core: Core,
    canvases: Record<keyof Layers, OffscreenCanvas>,
    private readonly tell: (message: FromWorker) => void,
  ) {
    this.viewport = new Viewport(core);
    this.painter = new Painter(this.viewport, canvases.gpu, canvases.flat, () => this.invalidate());
  }

  /** If the scene is refused, the present flock flies on. */
  async open(opening: Opening): Promise<void> {
    const world = await openWorld(this.core, opening.source, opening.changes);
    let recorder: PictureRecorder | undefined;
    try {
      if (world.count > MAX_BOIDS)
        throw new VoleryError(`it flies up to a million boids, not ${world.count}`);
      adapt(world, opening);
      recorder = new PictureRecorder(this.core, world.pointer);
      while (world.steps < opening.firstStep) {
        world.step();
        recorder.recordStep();
      }
    } catch (error) {
      recorder?.destroy();
      world.dispose();
      throw error;
    }
    this.flight?.recorder.destroy();
    this.flight?.world.dispose();
    this.flight = { world, recorder };
    this.lastFrameAt = null;
    this.isPointing = false;
    this.invalidate();
    if (this.presentation?.seen) this.draw(this.presentation, recorder);
  }

  set(changes: LiveScene): void {
    this.world.set(changes);
    this.invalidate();
  }

  command(action: Action, given: CommandArguments): void {
    this.world.command(action, given);
    this.invalidate();
  }

  state(): FlockState {
    const { steps, count, hash } = this.world;
    return { steps, count, hash };
  }

  present(presentation: Presentation): void {
    const looks = ["width", "height", "pixelRatio", "fit"] as const;
    this.isStale ||= looks.some((name) => presentation[name] !== this.presentation?.[name]);
    this.presentation = presentation;
    this.schedule();
  }

  private get world(): World {
    if (!this.flight) throw new VoleryError("it has no flock, because its scene was refused");
    return this.flight.world;
  }

  private invalidate(): void {
    this.isStale = true;
    this.schedule();
  }

  private schedule(): void {
    const { presentation, flight } = this;
    const moves = presentation?.seen && presentation.stepsPerSecond > 0;
    if (!moves) this.lastFrameAt = null;
    if (!flight || !(moves || (presentation?.seen && this.isStale))) {
      cancelAnimationFrame(this.frameRequest);
      this.frameRequest = 0;
    } else this.frameRequest ||= requestAnimationFrame((now) => this.runFrame(now));
  }

  private runFrame(now: number): void {
    const { presentation, flight } = this;
    this.frameRequest = 0;
    if (!presentation || !flight) return;
    try {
      if (presentation.stepsPerSecond > 0) this.fly(presentation, flight.world, flight.recorder, now);
    } catch (error) {
      this.tell({ type: "error", error: messageOf(error) }); // a timeline's command, which is skipped
    }
    if (this.isStale) this.draw(presentation, flight.recorder);
    this.schedule();
  }

  private fly(presentation: Presentation, world: World, recorder: PictureRecorder, now: number): void {
    world.stepsPerSecond = presentation.stepsPerSecond;
    // Starting in the middle of a step keeps the jitter of frame times from adding or dropping one.
    const toMiddle = (1.5 - world.fraction) / world.stepsPerSecond;
    const seconds = this.lastFrameAt === null ? toMiddle : Math.max(now - this.lastFrameAt, 0) / 1000;
    this.lastFrameAt = now;
    this.point(presentation, world);
    this.isStale = world.advance(seconds, { onStep: () => recorder.recordStep() }) > 0 || this.isStale;
  }

  /** In every frame, since the camera moves under a pointer that rests. */
  private point({ pointer }: Presentation, world: World): void {
    const { view } = this;
    if (pointer && view) {
      const [across, down] = [pointer.x * view.width, pointer.y * view.height];
      const inFlock = Number(pointer.action === "scare");
      const reach = world.value("pointer.radius").number;
      const [x, y, z] = this.viewport.collect("web_pick_point", across, down, reach, inFlock, 0);
      world.command(pointer.action, view.is3d ? { x, y, z } : { x, y });
    } else if (this.isPointing) world.command("release");
    this.isPointing = pointer !== null;
  }

  private draw({ width, height, pixelRatio, fit }: Presentation, recorder: PictureRecorder): void {
    const { block, camera } = recorder.picture();
    this.viewport.load(block);
    const size = this.painter.pixelsFor(width, height, pixelRatio);
    this.view = this.viewport.aim(camera, ...size);
    if (fit === "cover") this.view = this.covering(this.view, camera);
    const layers = this.painter.draw(this.view);
    if (layers.gpu !== this.layers.gpu || layers.flat !== this.layers.flat)
      this.tell({ type: "layers", layers });
    this.layers = layers;
    this.isStale = false;
  }

  /** Zooms in until a flat world's box leaves no margin. */
  private covering(view: ViewInfo, camera: CameraKeys): ViewInfo {
    const { width, height, box } = view;
    const factor = Math.max(width / (box.right - box.left), height / (box.bottom - box.top));
    if (view.is3d || view.open || view.follows || !(factor > 1)) return view;
    return this.viewport.aim(
      { ...camera, "camera.zoom": (camera["camera.zoom"] ?? 1) * factor },
      width,
      height,
    );
  }
}
