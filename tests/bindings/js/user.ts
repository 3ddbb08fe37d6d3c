// A user's program, which is only type-checked. tsc fails if a line that is marked as a mistake is accepted.

import { BoxGeometry, Mesh, Scene as Stage } from "three";
import { Behavior, createWorld, type Scene, VoleryError } from "volery";
import "volery/element";
import { createFlock } from "volery/three";

const scene: Scene = {
  format: 2,
  dimensions: 3,
  vision: { radius: 40 },
  "speed.max": 5,
  species: [{ name: "swift", speed: { max: 8 } }],
  obstacles: { list: [{ shape: "mesh", file: { positions: new Float32Array(9) } }] },
  influences: [
    {
      kind: "path",
      path: [
        [0, 0, 0],
        [9, 9, 9],
      ],
    },
  ],
};
const world = await createWorld(scene, { count: 1000 });
world.step(100);
world.set("cohesion.weight", 2 * world.get("vision.radius")!);
world.set("influences.0.weight", 0.5);
world.set({ look: { background: "#102030" } });
world.add("obstacles.list", { shape: "ball", radius: 20 });
world.command("add_boids", { x: 1, y: 2, count: 3 });
export const hash: string = world.hash;
export const count: number = world.get("count");
export const order: number | null = world.measure().polarization;
export const precise: Float64Array = world.positions(new Float64Array(3000));
export const sits: boolean = world.behaviors()[0] === Behavior.perched;
export const isOurs = (error: unknown): boolean => error instanceof VoleryError;
await createWorld(world.save());

const flock = await createFlock("dusk", {}, { shape: "fish", color: ["red", 0xffffff] });
new Stage().add(flock);
flock.addPerch(new Mesh(new BoxGeometry()), { share: 0.5 }).remove();

const element = document.createElement("volery-flock");
element.settings = { count: 500 };
export const steps: number = (await element.state()).steps;

// @ts-expect-error: no such key
await createWorld("flocking", { cuont: 5 });
// @ts-expect-error: no such key in the group
await createWorld("flocking", { vision: { raduis: 5 } });
// @ts-expect-error: no such choice
await createWorld({ model: "vicsec" });
// @ts-expect-error: it takes a number
world.set("vision.radius", "wide");
// @ts-expect-error: it cannot change in flight
world.set("dimensions", 2);
// @ts-expect-error: no such action
world.command("ad_boids");
// @ts-expect-error: no such measure
world.measure("polarisation");
// @ts-expect-error: it is private
void world.core;
// @ts-expect-error: no such shape
await createFlock("dusk", {}, { shape: "bat" });
