// Finds where a tool acts and what is under the pointer, in the picture that is on the screen.

import type { Viewport } from "./viewport";

export type Point = [number, number, number];

export interface ScreenPoint {
  clientX: number;
  clientY: number;
}

/** Where a tool acts, and where that is drawn. */
export interface Placement extends ScreenPoint {
  point: Point;
  /** CSS pixels to a unit of length there. */
  pixelsPerUnit: number;
}

export interface PlacementOptions {
  /** In 3D, take the depth of the boids under the pointer, and not that of the camera's target. */
  inFlock?: boolean;
  /** Keep the whole radius off the seams of a wrapping world. */
  fitsInside?: boolean;
}

export interface Ball {
  point: Point;
  radius: number;
}

/** A thing under the pointer, with its distance from it in CSS pixels. A ball touches no other of its kind. */
export type Hit = { distance: number } & (
  { kind: "boid" | "predator"; point: Point; id: number } | ({ kind: "influence" | "obstacle" } & Ball)
);

/** Lasts for one query: the camera and the picture change with every frame. */
export class Picker {
  private readonly x: number;
  private readonly y: number;

  /** `density` is the picture's pixels to a CSS pixel, and `scale` its pixels to a unit of length. */
  constructor(
    private readonly viewport: Viewport,
    private readonly frame: DOMRect,
    private readonly density: number,
    private readonly scale: number,
    { clientX, clientY }: ScreenPoint,
  ) {
    this.x = (clientX - frame.left) * density;
    this.y = (clientY - frame.top) * density;
  }

  /** The point under the pointer, or the nearest one that is inside the world. */
  placement(radius: number, { inFlock, fitsInside }: PlacementOptions): Placement {
    const { viewport, frame, density } = this;
    const options = [Number(inFlock ?? false), Number(fitsInside ?? false)];
    const [x, y, z, across, down, magnification] = viewport.collect(
      "web_pick_point",
      this.x,
      this.y,
      radius,
      ...options,
    );
    return {
      point: [x, y, z],
      clientX: frame.left + across / density,
      clientY: frame.top + down / density,
      pixelsPerUnit: (this.scale * magnification) / density,
    };
  }

  /** Balls that together hold the boids drawn within that many CSS pixels, at any depth. */
  erasers(pixels: number): Ball[] {
    const numbers = this.viewport.collect("web_pick_erasers", this.x, this.y, pixels * this.density);
    return Array.from({ length: numbers.length / 4 }, (_, ball) => ({
      point: numbers.slice(4 * ball, 4 * ball + 3) as Point,
      radius: numbers[4 * ball + 3],
    }));
  }

  /** The nearest thing of that kind within that many CSS pixels. */
  nearest(kind: Hit["kind"], pixels: number): Hit | null {
    const where = [this.x, this.y, pixels * this.density];
    const isAgent = kind === "boid" || kind === "predator";
    const found = isAgent
      ? this.viewport.collect("web_pick_agent", Number(kind === "predator"), ...where)
      : this.viewport.collect(kind === "obstacle" ? "web_pick_obstacle" : "web_pick_influence", ...where);
    if (found.length === 0) return null;
    const [distance, x, y, z, last] = found;
    const hit = { distance: distance / this.density, point: [x, y, z] as Point };
    return isAgent ? { ...hit, kind, id: last } : { ...hit, kind, radius: last };
  }
}
