// One rule at work on one boid, in slow motion, with neighbours that the reader can drag.

import type { Core } from "volery/internal/core";
import { button, element, setText } from "../ui/dom";
import { Player } from "./player";
import {
  angleOf,
  arrowPath,
  boidPath,
  conePath,
  HEIGHT,
  ORIGIN,
  scaled,
  shape,
  spokesPath,
  towards,
  update,
  WIDTH,
} from "./shapes";
import { type Boid, type Point, type Reason, type Rule, RULES, TinyWorld } from "./tiny-world";

/** Lengths in this file are the picture's, from the boid in its middle, unless they go to the world. */
const ZONE = 84;
const KNOB_REACH = 30;
const GRID = 24;
const EDGE = 12;
const NUDGE = 6;

const BOX = 2000;
const SPEED = 1;
const DEGREE = Math.PI / 180;

/** A round shows the start, flies, and shows the end. These are sixtieths of a second. */
const START_TICKS = 70;
const FLIGHT_TICKS = 200;
const END_TICKS = 50;

/** Each start is the first boid and its neighbours, as x, y and the heading in degrees. */
const SETUPS: Record<Rule, { dt: number; start: [number, number, number][] }> = {
  separation: {
    dt: 0.05,
    start: [
      [0, 0, 0],
      [14, 30, 0],
      [50, -38, 0],
      [-128, -42, 0],
    ],
  },
  alignment: {
    dt: 0.1,
    start: [
      [0, 0, 20],
      [42, -38, -45],
      [-22, 56, -25],
      [52, 42, -35],
      [-132, -30, -20],
    ],
  },
  cohesion: {
    dt: 0.09,
    start: [
      [0, 0, 0],
      [34, -72, 0],
      [74, -8, 0],
      [-30, -62, 0],
      [-130, 48, 0],
    ],
  },
};

const ARROW_KEYS: Partial<Record<string, Point>> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};
const DIRECTIONS = [
  "right",
  "down and right",
  "down",
  "down and left",
  "left",
  "up and left",
  "up",
  "up and right",
];

function describe({ neighbors: { length }, force }: Reason): string {
  if (length === 0) return "Nobody is in the zone: no steering.";
  const strength = Math.hypot(force.x, force.y).toFixed(2);
  const direction = DIRECTIONS[(Math.round(angleOf(force) / (45 * DEGREE)) + 8) % 8];
  return `${length} in the zone: ${strength === "0.00" ? "no steering" : `steer ${direction}, strength ${strength}`}.`;
}

/** A force of 1 reaches the zone's rim, so that cohesion's arrow ends in the very middle of the neighbours. */
function tipOf(force: Point): Point {
  return scaled(
    force,
    Math.min(ZONE, (WIDTH / 2 - 2) / Math.abs(force.x), (HEIGHT / 2 - 2) / Math.abs(force.y)),
  );
}

function within(value: number, limit: number): number {
  return Math.max(-limit, Math.min(limit, value));
}

export class RuleDiagram {
  readonly figure: HTMLElement;
  private readonly world: TinyWorld;
  private readonly scale: number;
  private readonly picture: SVGSVGElement;
  private readonly player: Player;
  private readonly ground = shape("path", { class: "ground" });
  private readonly zone = shape("path", { class: "zone" });
  private readonly spokes = shape("path", { class: "spokes" });
  private readonly arrow = shape("path", { class: "arrow" });
  private readonly hero = shape("path", { class: "hero" });
  private readonly neighbors: { body: SVGGElement; knob: SVGGElement | null }[];
  private start: Boid[] = [];
  private ticks = 0;

  constructor(
    core: Core,
    private readonly rule: Rule,
  ) {
    const weights = Object.fromEntries(RULES.map((name) => [`${name}.weight`, Number(name === rule)]));
    this.world = new TinyWorld(core, {
      count: 0,
      dt: SETUPS[rule].dt,
      "world.width": BOX,
      "world.height": BOX,
      "speed.max": SPEED,
      "steering.wander": 0,
      ...weights,
    });
    this.scale = ZONE / this.world.value(`${rule}.radius`).number;
    this.neighbors = SETUPS[rule].start.slice(1).map((_, index) => ({
      body: this.makeBody(index + 1),
      knob: rule === "alignment" ? this.makeKnob(index + 1) : null,
    }));
    this.picture = shape(
      "svg",
      {
        viewBox: `${-WIDTH / 2} ${-HEIGHT / 2} ${WIDTH} ${HEIGHT}`,
        role: "group",
        "aria-label": `A boid, its ${rule} zone, and an arrow for its steering`,
      },
      this.ground,
      this.zone,
      this.spokes,
      ...this.neighbors.flatMap(({ body, knob }) => (knob ? [body, knob] : [body])),
      this.arrow,
      this.hero,
    );
    // Not every browser honours touch-action inside an SVG, and the panel must still scroll from the rest of it.
    this.picture.addEventListener(
      "touchstart",
      (event) => {
        if ((event.target as Element).closest("[tabindex]")) event.preventDefault();
      },
      { passive: false },
    );
    this.player = new Player(this.picture, this);
    this.figure = element(
      "figure",
      { class: rule, "aria-label": `Diagram of ${rule}` },
      this.picture,
      element(
        "figcaption",
        {},
        this.player.readout,
        this.player.button,
        button("Reset", () => this.reset()),
      ),
    );
    this.reset();
  }

  step(): void {
    this.ticks = (this.ticks + 1) % (START_TICKS + FLIGHT_TICKS + END_TICKS);
    if (this.ticks === 0) this.world.placeBoids(this.start);
    else if (this.ticks > START_TICKS && this.ticks <= START_TICKS + FLIGHT_TICKS) this.world.step();
  }

  draw(): void {
    const boids = this.world.boids();
    const reason = this.world.explain(this.rule);
    const heading = angleOf(boids[0].velocity);
    this.drawGround(boids[0]);
    update(this.zone, { d: conePath(heading, reason.radius * this.scale, reason.angle * DEGREE) });
    update(this.spokes, { d: spokesPath(reason.neighbors.map((offset) => scaled(offset, this.scale))) });
    update(this.arrow, { d: arrowPath(ORIGIN, tipOf(reason.force)) });
    update(this.hero, { d: boidPath(ORIGIN, heading, 12) });
    this.neighbors.forEach(({ body, knob }, index) => {
      const { x, y } = this.spotOf(boids, index + 1);
      const degrees = angleOf(boids[index + 1].velocity) / DEGREE;
      const transform = `translate(${x.toFixed(1)} ${y.toFixed(1)}) rotate(${degrees.toFixed(1)})`;
      update(body, { transform });
      body.classList.toggle(
        "heeded",
        reason.neighbors.some(({ id }) => id === index + 1),
      );
      if (knob) update(knob, { transform, "aria-valuenow": Math.round(degrees) });
    });
    setText(this.player.readout, describe(reason));
  }

  /** The view follows the first boid, so it is the dots on the ground that show it flying. */
  private drawGround(hero: Point): void {
    const { x, y } = scaled(hero, -this.scale);
    let d = "";
    for (let row = (y % GRID) - HEIGHT / 2; row < HEIGHT / 2 + GRID; row += GRID)
      d += `M${((x % GRID) - WIDTH / 2).toFixed(1)} ${row.toFixed(1)}h${WIDTH + GRID}`;
    update(this.ground, { d, "stroke-dasharray": `0 ${GRID}` });
  }

  private spotOf(boids: Boid[], id: number): Point {
    return scaled({ x: boids[id].x - boids[0].x, y: boids[id].y - boids[0].y }, this.scale);
  }

  private reset(): void {
    this.begin(
      SETUPS[this.rule].start.map(([x, y, degrees]) => ({
        x,
        y,
        velocity: towards(degrees * DEGREE, SPEED),
      })),
    );
  }

  private begin(shown: Boid[]): void {
    this.start = shown.map(({ x, y, velocity }) => ({
      x: BOX / 2 + x / this.scale,
      y: BOX / 2 + y / this.scale,
      velocity,
    }));
    this.ticks = START_TICKS / 2;
    this.world.placeBoids(this.start);
    this.draw();
  }

  /** Pauses, and makes what is shown, with one boid changed, the start of the next round. */
  private change(id: number, changed: (boid: Boid) => Partial<Boid>): void {
    const boids = this.world.boids();
    const shown = boids.map(({ velocity }, other) => ({ ...this.spotOf(boids, other), velocity }));
    Object.assign(shown[id], changed(shown[id]));
    this.player.play(false);
    this.begin(
      shown.map(({ x, y, velocity }) => ({
        x: within(x, WIDTH / 2 - EDGE),
        y: within(y, HEIGHT / 2 - EDGE),
        velocity,
      })),
    );
  }

  private makeBody(id: number): SVGGElement {
    const body = shape(
      "g",
      {
        class: "neighbor",
        tabindex: 0,
        role: "application",
        "aria-label": `Neighbour ${id}: the arrow keys move it`,
      },
      shape("circle", { class: "grip", r: 17 }),
      shape("path", { d: boidPath(ORIGIN, 0, 10) }),
    );
    this.listen(
      body,
      (spot) => this.change(id, () => spot),
      (by) => this.change(id, ({ x, y }) => ({ x: x + NUDGE * by.x, y: y + NUDGE * by.y })),
    );
    return body;
  }

  private makeKnob(id: number): SVGGElement {
    const knob = shape(
      "g",
      {
        class: "knob",
        tabindex: 0,
        role: "slider",
        "aria-label": `Heading of neighbour ${id}, in degrees`,
        "aria-valuemin": -180,
        "aria-valuemax": 180,
      },
      shape("path", { d: `M11 0H${KNOB_REACH - 4}` }),
      shape("circle", { class: "grip", cx: KNOB_REACH, r: 13 }),
      shape("circle", { cx: KNOB_REACH, r: 4 }),
    );
    const turn = (heading: (boid: Boid) => number): void =>
      this.change(id, (boid) => ({ velocity: towards(heading(boid), SPEED) }));
    this.listen(
      knob,
      (spot) => turn(({ x, y }) => angleOf({ x: spot.x - x, y: spot.y - y })),
      (by) => turn(({ velocity }) => angleOf(velocity) + (by.x - by.y) * 15 * DEGREE),
    );
    return knob;
  }

  private listen(handle: SVGGElement, drag: (spot: Point) => void, nudge: (by: Point) => void): void {
    handle.addEventListener("pointerdown", ({ pointerId }) => {
      handle.setPointerCapture(pointerId);
      this.player.play(false);
    });
    handle.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
      if (!handle.hasPointerCapture(pointerId)) return;
      const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.picture.getScreenCTM()?.inverse());
      drag({ x, y });
    });
    handle.addEventListener("keydown", (event) => {
      const by = ARROW_KEYS[event.key];
      if (!by) return;
      event.preventDefault();
      event.stopPropagation(); // the page has shortcuts of its own
      nudge(by);
    });
  }
}
