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
  constructor(core: Core, settings: Record<string, string | number>) {
    super(core, new Map(Object.entries(settings).map(([key, value]) => [key, String(value)])));
  }

  /** Replaces the boids; their ids are their places in the list. */
  placeBoids(boids: Boid[]): void {
    this.place({
      positions: boids.flatMap(({ x, y }) => [x, y]),
      velocities: boids.flatMap(({ velocity }) => [velocity.x, velocity.y]),
    });
  }

  /** By id. */
  boids(): Boid[] {
    const [positions, velocities] = [this.positions(), this.velocities()];
    const pointIn = (numbers: Float32Array, id: number): Point => ({
      x: numbers[2 * id],
      y: numbers[2 * id + 1],
    });
    return Array.from({ length: this.count }, (_, id) => ({
      ...pointIn(positions, id),
      velocity: pointIn(velocities, id),
    }));
  }

  explain(rule: Rule): Reason {
    const index = RULES.indexOf(rule);
    const numbers = this.core.collect("web_learn_explain", this.pointer) as number[];
    const [radius, angle, x, y] = numbers.splice(0, 4 * RULES.length).slice(4 * index);
    const reason: Reason = { radius, angle, force: { x, y }, neighbors: [] };
    while (numbers.length > 0) {
      const [id, rules, offsetX, offsetY] = numbers.splice(0, 4);
      if (rules & (1 << index)) reason.neighbors.push({ id, x: offsetX, y: offsetY });
    }
    return reason;
  }
}
