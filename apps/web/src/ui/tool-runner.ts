// Applies the chosen tool at a place on the screen, and draws the ring that shows where it acts.

import type { Session } from "../session";
import type { Placement, ScreenPoint } from "volery/internal/render/picking";
import { element } from "./dom";
import { PICK_RADIUS, type Stroke, type Tool } from "./tools";

/** A held tool is aimed anew when the camera has moved it by this fraction of its radius. Each aim is a command. */
const MAX_DRIFT = 0.1;

export interface Aim {
  tool: Tool;
  position: ScreenPoint;
  opposite: boolean;
}

export class ToolRunner {
  readonly ring = element("div", { class: "reach", hidden: true });
  private shown: Aim | null = null;
  private held: (Aim & { point: Placement["point"] }) | null = null;
  private pointerRadius = 1;
  private queue = Promise.resolve();

  constructor(
    private readonly session: Session,
    private readonly host: HTMLElement,
  ) {
    session.on("scene", () => this.readRadius());
    session.on("frame", () => this.followCamera());
  }

  /** The radius of the ring in CSS pixels. */
  ringRadius(aim: Aim, placement?: Placement): number {
    const { tool } = aim;
    if (tool.reach === 0) return tool.picks ? PICK_RADIUS : 0;
    const scale = picks(aim) ? undefined : (placement ?? this.place(aim))?.pixelsPerUnit;
    return this.pointerRadius * tool.reach * (scale ?? this.session.stage.pixelsPerUnit);
  }

  /** Null hides the ring. */
  show(aim: Aim | null): void {
    this.shown = aim;
    if (aim) this.readRadius();
    this.drawRing();
  }

  use(aim: Aim, dragged: boolean): void {
    const placement = this.place(aim);
    if (!placement) return;
    const { point } = placement;
    const { session } = this;
    const { tool, position, opposite } = aim;
    const [radius, ringRadius] = [this.pointerRadius * tool.reach, this.ringRadius(aim, placement)];
    const stroke: Stroke = { session, position, point, radius, ringRadius, opposite, dragged };
    const task = async (): Promise<void> => void (await session.attempt(() => tool.use(stroke)));
    if (tool.acts === "held") {
      this.held = { ...aim, point };
      session.engine.latest("pointer", task);
    } else {
      this.queue = this.queue.then(task);
    }
  }

  release(): void {
    const { session } = this;
    if (this.held) session.engine.latest("pointer", async () => void (await session.command("release")));
    this.held = null;
  }

  private place({ tool, position }: Aim): Placement | undefined {
    return this.session.stage.pick(position)?.placement(this.pointerRadius * tool.reach, tool);
  }

  private readRadius(): void {
    const { engine } = this.session;
    engine.latest("pointer radius", async () => {
      const [{ number }] = await engine.ask("values", ["pointer.radius"]);
      if (number === this.pointerRadius) return;
      this.pointerRadius = number;
      this.drawRing();
    });
  }

  /** The world moves under a resting pointer when the camera follows the flock or orbits it. */
  private followCamera(): void {
    const { held } = this;
    const point = held && this.place(held)?.point;
    if (held && point) {
      const drift = Math.hypot(...point.map((coordinate, axis) => coordinate - held.point[axis]));
      if (drift > MAX_DRIFT * this.pointerRadius) this.use(held, true);
    }
    if (this.shown) this.drawRing();
  }

  private drawRing(): void {
    const { ring, shown } = this;
    const hasRing = shown && (shown.tool.reach > 0 || shown.tool.picks);
    const placement = hasRing && !picks(shown) ? this.place(shown) : undefined;
    const radius = shown ? this.ringRadius(shown, placement) : 0;
    ring.hidden = !(radius > 0);
    if (!shown || ring.hidden) return;
    const { clientX, clientY } = placement ?? shown.position;
    const { left, top } = this.host.getBoundingClientRect();
    ring.style.width = ring.style.height = `${2 * radius}px`;
    ring.style.translate = `calc(${clientX - left}px - 50%) calc(${clientY - top}px - 50%)`;
  }
}

/** The right button turns a tool that places things into one that picks them, and the eraser into the reverse. */
function picks({ tool, opposite }: Aim): boolean {
  if (tool.acts === "held") return false;
  return (tool.picks ?? false) !== (opposite && tool.oppositeHint !== undefined);
}
