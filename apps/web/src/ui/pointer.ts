// Mouse, pen and touch on the stage: tells taps, drags and pinches apart, and works the tool or the camera.

import type { Session } from "../session";
import type { ScreenPoint } from "volery/internal/render/picking";
import type { CameraKeys } from "../stage/stage";
import { type Aim, ToolRunner } from "./tool-runner";
import { MOVE, SCARE, type Tool } from "./tools";

/** What is needed of a pointer's event, so that the keyboard can stand in for one. */
export type Contact = ScreenPoint &
  Pick<PointerEvent, "pointerId" | "pointerType" | "button" | "shiftKey" | "ctrlKey">;

/** A finger may be the first of a pinch, so its tool waits this long for the second. */
const PINCH_WAIT_MS = 150;
/** A finger that moves less than this many CSS pixels is tapping. */
const TAP_SLOP = 10;
/** A tap holds a Scare or an Attract this long, or it would do nothing. */
const TAP_HOLD_MS = 300;
const MIN_SPACING = 4;

interface Drag {
  /** "waiting" is a finger whose tool has not acted yet. */
  mode: "waiting" | "tool" | "view";
  tool: Tool;
  opposite: boolean;
  /** Where the tool last acted, or where the press was. */
  last: ScreenPoint;
  mayBePinch: boolean;
}

const distance = (a: ScreenPoint, b: ScreenPoint): number =>
  Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
const lerp = (a: ScreenPoint, b: ScreenPoint, fraction: number): ScreenPoint => ({
  clientX: a.clientX + (b.clientX - a.clientX) * fraction,
  clientY: a.clientY + (b.clientY - a.clientY) * fraction,
});
const aimOf = ({ tool, opposite }: Drag, position: ScreenPoint): Aim => ({ tool, position, opposite });

export class Pointer {
  tool = SCARE;
  /** Whether the pointer scares with no button held. */
  hoverScares = false;
  private readonly runner: ToolRunner;
  private readonly down = new Map<number, ScreenPoint>();
  private drag: Drag | null = null;
  private timer = 0;

  constructor(
    private readonly session: Session,
    host: HTMLElement,
  ) {
    this.runner = new ToolRunner(session, host);
    host.append(this.runner.ring);
    host.addEventListener("contextmenu", (event) => event.preventDefault());
    host.addEventListener("pointerdown", (event) => {
      host.setPointerCapture(event.pointerId);
      this.press(event);
    });
    host.addEventListener("pointermove", (event) => this.move(event));
    host.addEventListener("pointerup", ({ pointerId }) => this.lift(pointerId));
    host.addEventListener("pointercancel", ({ pointerId }) => this.leave(pointerId));
    // A finger also leaves after each lift, which must not cut a tap short.
    host.addEventListener("pointerleave", ({ pointerId, pointerType }) =>
      pointerType === "touch" ? this.runner.show(null) : this.leave(pointerId),
    );
    host.addEventListener("wheel", (event) => this.scroll(event), { passive: false });
  }

  /** Writes a view that the stage already shows to the scene, when the worker has time. */
  look(keys: CameraKeys): void {
    const { session } = this;
    for (const [key, value] of Object.entries(keys))
      session.engine.latest(
        key,
        async () =>
          void (await session.set(key, value === null ? null : String(Number(value.toPrecision(6))))),
      );
  }

  press(event: Contact): void {
    const { tool } = this;
    this.down.set(event.pointerId, event);
    clearTimeout(this.timer);
    const movesView = this.down.size > 1 || event.button === 1 || event.shiftKey || tool === MOVE;
    const drag: Drag = {
      mode: movesView ? "view" : "waiting",
      tool,
      opposite: event.button === 2 || event.ctrlKey,
      last: event,
      mayBePinch: event.pointerType === "touch",
    };
    this.drag = drag;
    this.runner.release();
    this.runner.show(movesView ? null : aimOf(drag, event));
    if (movesView) return;
    if (!drag.mayBePinch) return this.startTool(drag);
    this.timer = setTimeout(() => {
      drag.mayBePinch = false;
      this.dragTool(drag, this.down.get(event.pointerId) ?? event);
    }, PINCH_WAIT_MS);
  }

  move(event: Contact): void {
    const { drag } = this;
    const before = this.down.get(event.pointerId);
    if (before) this.down.set(event.pointerId, event);
    if (drag?.mode === "view") return before && this.moveView(before, event, drag.opposite);
    if (drag) return before && this.dragTool(drag, event);
    const aim = { tool: this.hoverScares ? SCARE : this.tool, position: event, opposite: false };
    this.runner.show(aim);
    if (this.hoverScares) this.runner.use(aim, true);
  }

  lift(pointerId: number): void {
    const { drag } = this;
    const position = this.down.get(pointerId);
    if (drag?.mode !== "waiting" || !position) return this.end(pointerId);
    drag.mayBePinch = false;
    if (drag.tool.acts !== "spaced") drag.last = position;
    this.startTool(drag);
    if (distance(drag.last, position) > TAP_SLOP) this.dragTool(drag, position);
    this.end(pointerId, TAP_HOLD_MS);
  }

  /** Ends a gesture without finishing it. */
  leave(pointerId: number): void {
    this.runner.show(null);
    this.end(pointerId);
  }

  private end(pointerId: number, releaseAfterMs = 0): void {
    this.down.delete(pointerId);
    if (this.down.size === 0) this.drag = null;
    clearTimeout(this.timer);
    if (releaseAfterMs > 0) this.timer = setTimeout(() => this.runner.release(), releaseAfterMs);
    else this.runner.release();
  }

  private startTool(drag: Drag): void {
    drag.mode = "tool";
    this.runner.use(aimOf(drag, drag.last), false);
  }

  /** What cannot be taken back waits for a finger to move or lift, so that even a slow pinch adds nothing. */
  private dragTool(drag: Drag, position: ScreenPoint): void {
    const { runner } = this;
    const { acts } = drag.tool;
    runner.show(aimOf(drag, position));
    if (drag.mayBePinch) return;
    if (acts === "held") {
      drag.mode = "tool";
      runner.use(aimOf(drag, position), true);
    }
    if (acts !== "spaced") return;
    if (drag.mode === "waiting" && distance(drag.last, position) > TAP_SLOP) this.startTool(drag);
    const spacing = Math.max(runner.ringRadius(aimOf(drag, position)), MIN_SPACING);
    while (drag.mode === "tool" && distance(drag.last, position) >= spacing) {
      drag.last = lerp(drag.last, position, spacing / distance(drag.last, position));
      runner.use(aimOf(drag, drag.last), true);
    }
  }

  private moveView(from: ScreenPoint, to: Contact, opposite: boolean): void {
    const { stage } = this.session;
    const other = [...this.down].find(([id]) => id !== to.pointerId)?.[1];
    const fraction = other ? 0.5 : 1;
    const [across, downward] = [
      (to.clientX - from.clientX) * fraction,
      (to.clientY - from.clientY) * fraction,
    ];
    // No pinch is perfectly still, and the least pan would let a followed flock fly out of view.
    if (stage.is3d && !other && !opposite) this.look(stage.orbit(across, downward));
    else if (!other || !stage.follows) this.look(stage.pan(across, downward));
    if (!other || distance(from, other) < 1) return;
    const middle = lerp(to, other, 0.5);
    this.look(stage.zoom(distance(to, other) / distance(from, other), middle.clientX, middle.clientY));
  }

  private scroll(event: WheelEvent): void {
    // A reader who scrolls past an embedded flock must not get caught in it.
    if (window.parent !== window && !event.ctrlKey && !document.fullscreenElement) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    this.look(
      this.session.stage.zoom(Math.exp(-pixels / (event.ctrlKey ? 100 : 600)), event.clientX, event.clientY),
    );
  }
}
