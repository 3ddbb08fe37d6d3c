// Measures how noise breaks up a flock, from one saved start.
import { writeFile } from "node:fs/promises";
import { createWorld } from "volery";

const world = await createWorld({ format: 2, model: "vicsek", count: 400 });
const start = world.snapshot();
for (const noise of [0.5, 2, 3.5, 5]) {
  world.restore(start);
  world.set("noise.amount", noise);
  world.step(500);
  console.log(`noise ${noise}: polarization ${world.measure("polarization").toFixed(2)}`);
}
await writeFile("noisy.volery", world.save()); // `volery run noisy.volery` goes on from here
console.log(world.hash);
world.dispose();
