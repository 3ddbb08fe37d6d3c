// Vicsek's particles on a torus, with their noise on a slider.

import type { Core } from "volery/internal/core";
import { element, setText } from "../ui/dom";
import { Player } from "./player";
import { angleOf, boidPath, HEIGHT, shape, update, WIDTH } from "./shapes";
import { Slider } from "./slider";
import { TinyWorld } from "./tiny-world";

const COUNT = 160;
const FIRST_DEGREES = 40;

const radians = (degrees: number): number => (degrees * Math.PI) / 180;

export class VicsekDiagram {
  readonly figure: HTMLElement;
  private readonly world: TinyWorld;
  private readonly player: Player;
  private readonly flock = shape("path", { class: "flock" });

  constructor(core: Core) {
    this.world = new TinyWorld(core, {
      model: "vicsek",
      count: COUNT,
      "world.width": WIDTH,
      "world.height": HEIGHT,
      "vision.radius": 28,
      "speed.max": 0.9,
      "noise.amount": radians(FIRST_DEGREES),
    });
    const picture = shape(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": `${COUNT} of Vicsek’s particles` },
      this.flock,
    );
    const noise = new Slider("Noise", 360, "°", FIRST_DEGREES, (degrees) =>
      this.world.set("noise.amount", String(radians(degrees))),
    );
    this.player = new Player(picture, this);
    this.figure = element(
      "figure",
      { class: "vicsek", "aria-label": "Diagram of Vicsek’s model" },
      picture,
      noise.node,
      element("figcaption", {}, this.player.readout, this.player.button),
    );
    this.draw();
  }

  step(): void {
    this.world.step();
  }

  draw(): void {
    const boids = this.world.boids();
    update(this.flock, { d: boids.map((boid) => boidPath(boid, angleOf(boid.velocity), 4)).join("") });
    setText(this.player.readout, `Order: ${this.world.measureNumber("polarization").toFixed(2)}`);
  }
}
