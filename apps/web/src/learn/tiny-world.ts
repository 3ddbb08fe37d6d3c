// A world of a few boids on the page's own thread, which the core flies and explains for a diagram.

import type { Core } from "volery/internal/core";
import { World } from "volery/internal/world";

export interface Point {
  x: number;
  y: number;
}

export interface Boid extends Point {
  velocity: Point;
}

/** In the order of the core's explanation. */
export const RULES = ["separation", "alignment", "cohesion"] as const;
export type Rule = (typeof RULES)[number];

/** What one rule makes of the first boid's surroundings. */
export interface Reason {
  radius: number;
  /** The whole cone, in degrees. */
  angle: number;
  force: Point;
  neighbors: (Point & { id: number })[];
}

export class TinyWorld extends World {
  constructor(
    private readonly module: Core,
    settings: Record<string, string | number>,
  ) {
    super(module, new Map(Object.entries(settings).map(([key, value]) => [key, String(value)])));
  }

  /** Replaces the boids; their ids are their places in the list. */
  place(boids: Boid[]): void {
    const numbers = Float64Array.from(boids.flatMap(({ x, y, velocity }) => [x, y, velocity.x, velocity.y]));
    this.module.withBytes(numbers.byteLength, (block) => {
      new Float64Array(this.module.buffer, block, numbers.length).set(numbers);
      this.module.attempt("web_learn_place", this.pointer, block, boids.length);
    });
  }

  /** By id. */
  boids(): Boid[] {
    const numbers = this.module.collect("web_learn_boids", this.pointer) as number[];
    const boids: Boid[] = [];
    while (numbers.length > 0) {
      const [id, x, y, alongX, alongY] = numbers.splice(0, 5);
      boids[id] = { x, y, velocity: { x: alongX, y: alongY } };
    }
    return boids;
  }

  explain(rule: Rule): Reason {
    const index = RULES.indexOf(rule);
    const numbers = this.module.collect("web_learn_explain", this.pointer) as number[];
    const [radius, angle, x, y] = numbers.splice(0, 4 * RULES.length).slice(4 * index);
    const reason: Reason = { radius, angle, force: { x, y }, neighbors: [] };
    while (numbers.length > 0) {
      const [id, rules, offsetX, offsetY] = numbers.splice(0, 4);
      if (rules & (1 << index)) reason.neighbors.push({ id, x: offsetX, y: offsetY });
    }
    return reason;
  }
}
