// One flock shown twice as it spreads out: with neighbours by distance, and with the nearest seven.

import type { Core } from "volery/internal/core";
import { element, setText } from "../ui/dom";
import { Player } from "./player";
import { boidPath, HEIGHT, ORIGIN, shape, spokesPath, towards, update, WIDTH } from "./shapes";
import { Slider } from "./slider";
import { type Point, TinyWorld } from "./tiny-world";

const COUNT = 40;
const BOX = 2000;
const RADIUS = 44;
const MAX_SPREAD = 100;
const BREATH_TICKS = 540;
const HEADING = -0.5;

/** A sunflower's pattern is even, and no two of its seeds are equally far from the middle. */
function sunflower(spread: number): Point[] {
  const goldenAngle = Math.PI * (3 - Math.sqrt(5));
  const spacing = 9.5 + 0.17 * spread;
  return Array.from({ length: COUNT }, (_, id) =>
    id === 0 ? ORIGIN : towards(id * goldenAngle, spacing * Math.sqrt(id + 2)),
  );
}

class Half {
  readonly picture: SVGSVGElement;
  private readonly world: TinyWorld;
  private readonly spokes = shape("path", { class: "spokes" });
  private readonly others = shape("path", { class: "others" });
  private readonly heeded = shape("path", { class: "flock" });

  constructor(core: Core, rule: "metric" | "nearest") {
    this.world = new TinyWorld(core, {
      count: 0,
      "world.width": BOX,
      "world.height": BOX,
      "neighbors.rule": rule,
      "neighbors.k": 7,
      "vision.radius": RADIUS,
      "vision.angle": 360,
    });
    const [width, metric] = [WIDTH / 2, rule === "metric"];
    this.picture = shape(
      "svg",
      {
        x: metric ? 0 : width,
        width,
        height: HEIGHT,
        viewBox: `${-width / 2} ${-HEIGHT / 2} ${width} ${HEIGHT}`,
      },
      metric ? shape("circle", { class: "zone", r: RADIUS }) : "",
      this.spokes,
      this.others,
      this.heeded,
      shape("path", { class: "hero", d: boidPath(ORIGIN, HEADING, 7) }),
      shape("text", { y: HEIGHT / 2 - 7 }, metric ? "metric: all in the circle" : "the nearest seven"),
    );
  }

  /** Returns how many neighbours the boid in the middle has. */
  show(spots: Point[]): number {
    this.world.placeBoids(
      spots.map(({ x, y }) => ({ x: BOX / 2 + x, y: BOX / 2 + y, velocity: towards(HEADING, 1) })),
    );
    const { neighbors } = this.world.explain("alignment");
    const outlines = (points: Point[]): string => points.map((point) => boidPath(point, HEADING, 5)).join("");
    update(this.spokes, { d: spokesPath(neighbors) });
    update(this.others, { d: outlines(spots.slice(1)) });
    update(this.heeded, { d: outlines(neighbors) });
    return neighbors.length;
  }
}

export class NeighborsDiagram {
  readonly figure: HTMLElement;
  private readonly halves: Half[];
  private readonly player: Player;
  private readonly slider: Slider;
  private spread = 0;
  private phase = 0;

  constructor(core: Core) {
    this.halves = [new Half(core, "metric"), new Half(core, "nearest")];
    const picture = shape(
      "svg",
      {
        viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
        role: "img",
        "aria-label": "One flock twice, with lines from the middle boid to its neighbours under each rule",
      },
      ...this.halves.map((half) => half.picture),
      shape("path", { class: "divider", d: `M${WIDTH / 2} 0V${HEIGHT}` }),
    );
    this.player = new Player(picture, this);
    this.slider = new Slider("Spread", MAX_SPREAD, "%", this.spread, (spread) => {
      this.player.play(false);
      this.spread = spread;
      this.phase = Math.acos(1 - (2 * spread) / MAX_SPREAD);
      this.draw();
    });
    this.figure = element(
      "figure",
      { class: "neighbors", "aria-label": "Diagram of two kinds of neighbour" },
      picture,
      this.slider.node,
      element("figcaption", {}, this.player.readout, this.player.button),
    );
    this.draw();
  }

  step(): void {
    this.phase += (2 * Math.PI) / BREATH_TICKS;
    this.spread = (MAX_SPREAD * (1 - Math.cos(this.phase))) / 2;
  }

  draw(): void {
    const spots = sunflower(this.spread);
    const [metric, nearest] = this.halves.map((half) => half.show(spots));
    this.slider.show(this.spread);
    setText(this.player.readout, `Neighbours: ${metric} by metric, ${nearest} by nearest.`);
  }
}
