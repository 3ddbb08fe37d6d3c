// A small flock beside its headings laid tip to tail, which is what the order parameter measures.

import type { Core } from "volery/internal/core";
import { button, element, setText } from "../ui/dom";
import { Player } from "./player";
import {
  angleOf,
  arrowPath,
  boidPath,
  HEIGHT,
  linePath,
  ORIGIN,
  scaled,
  shape,
  towards,
  update,
  WIDTH,
} from "./shapes";
import { Slider } from "./slider";
import { TinyWorld } from "./tiny-world";

const COUNT = 25;
const CHAIN_LENGTH = 164;
const MAX_WANDER = 40;

export class OrderDiagram {
  readonly figure: HTMLElement;
  private world: TinyWorld;
  private seed = 2;
  private wander = 5;
  private readonly player: Player;
  private readonly flock = shape("path", { class: "flock" });
  private readonly chain = shape("path", { class: "chain" });
  private readonly sum = shape("path", { class: "arrow" });
  private readonly walk = shape("g", {}, this.sum, this.chain);

  constructor(private readonly core: Core) {
    this.world = this.makeWorld();
    const picture = shape(
      "svg",
      {
        viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
        role: "img",
        "aria-label": `${COUNT} boids, and their headings laid tip to tail`,
      },
      shape("svg", { width: WIDTH / 2, height: HEIGHT }, this.flock),
      shape("path", { class: "divider", d: `M${WIDTH / 2} 0V${HEIGHT}` }),
      this.walk,
      shape("text", { x: 0.75 * WIDTH, y: HEIGHT - 7 }, "their headings, tip to tail"),
    );
    const noise = new Slider("Noise", MAX_WANDER, "", this.wander, (wander) => {
      this.wander = wander;
      this.world.set("steering.wander", String(wander));
    });
    this.player = new Player(picture, this);
    this.figure = element(
      "figure",
      { class: "order", "aria-label": "Diagram of order" },
      picture,
      noise.node,
      element(
        "figcaption",
        {},
        this.player.readout,
        this.player.button,
        button("Scramble", () => this.scramble()),
      ),
    );
    this.draw();
  }

  step(): void {
    this.world.step();
  }

  draw(): void {
    const boids = this.world.boids();
    const joints = [ORIGIN];
    for (const { velocity } of boids)
      joints.push(towards(angleOf(velocity), CHAIN_LENGTH / COUNT, joints[joints.length - 1]));
    const middle = scaled(joints[COUNT], 0.5);
    update(this.flock, { d: boids.map((boid) => boidPath(boid, angleOf(boid.velocity), 6)).join("") });
    update(this.chain, {
      d:
        linePath(joints) +
        joints
          .slice(1)
          .map((joint, id) => boidPath(joint, angleOf(boids[id].velocity), 2))
          .join(""),
    });
    update(this.sum, { d: arrowPath(ORIGIN, joints[COUNT]) });
    update(this.walk, { transform: `translate(${0.75 * WIDTH - middle.x} ${HEIGHT / 2 - 7 - middle.y})` });
    setText(this.player.readout, `Order: ${this.world.measureNumber("polarization").toFixed(2)}`);
  }

  private makeWorld(): TinyWorld {
    return new TinyWorld(this.core, {
      count: COUNT,
      seed: this.seed,
      "world.width": WIDTH / 2,
      "world.height": HEIGHT,
      "world.edges": "wrap",
      "speed.max": 0.9,
      "steering.cruise": 5,
      "vision.radius": 60,
      "vision.angle": 360,
      "separation.weight": 0.5,
      "alignment.weight": 0.35,
      "cohesion.weight": 0,
      "steering.wander": this.wander,
    });
  }

  private scramble(): void {
    this.seed++;
    const scrambled = this.makeWorld();
    this.world.dispose();
    this.world = scrambled;
    this.draw();
  }
}
