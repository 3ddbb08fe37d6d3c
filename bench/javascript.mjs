// The JavaScript package: what it adds to a step, the cost of instance matrices, and its size. Prints rows as JSON.
//
// usage: node --no-liftoff bench/javascript.mjs PACKAGE_FOLDER [COUNT]

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";

const [folder, count = 100_000] = process.argv.slice(2);
const { createWorld } = await import(pathToFileURL(join(folder, "volery.js")).href);
const standard = JSON.parse(readFileSync(new URL("standard.json", import.meta.url), "utf8"));
const STEPS = 200;

/** The standard workload, at its own density. */
function standardWorld(boids) {
  const scale = Math.sqrt(boids / standard.count);
  const world = { width: scale * standard.world.width, height: scale * standard.world.height };
  return createWorld(standard, { count: boids, world });
}

/** The processor's time, which other programs disturb less than the clock's. */
function timeOf(work) {
  const began = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(began);
  return user + system;
}

const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

/** Two worlds fly the same flight. Each way of stepping takes each world, and goes first, equally often. */
async function wrapper(boids) {
  const worlds = [await standardWorld(boids), await standardWorld(boids)];
  const ratios = Array.from({ length: STEPS }, () => {
    const sums = [0, 0];
    for (let turn = 0; turn < 4; turn++) {
      const [{ core, pointer }, wrapped] = [worlds[turn % 2], worlds[1 - (turn % 2)]];
      const ways = [() => core.call.volery_step(pointer, core.error), () => wrapped.advance(1 / 60)];
      for (const way of turn < 2 ? [0, 1] : [1, 0]) sums[way] += timeOf(ways[way]);
    }
    return sums[1] / sums[0];
  });
  assert.equal(worlds[0].hash, worlds[1].hash);
  return { name: "`advance` by one step", count: boids, steps: median(ratios) };
}

async function reading(boids) {
  const world = await standardWorld(boids);
  const out = new Float32Array(16 * boids);
  const ways = { matrices: [], positions: [] };
  for (let step = 0; step < STEPS; step++) {
    const stepping = timeOf(() => world.step());
    for (const [name, ratios] of Object.entries(ways)) ratios.push(timeOf(() => world[name](out)) / stepping);
  }
  return Object.entries(ways).map(([name, ratios]) => ({
    name: `\`${name}\``,
    count: boids,
    steps: median(ratios),
  }));
}

const sizes = ["volery.js", "volery-assets.js", "volery-three.js", "volery-flock.js"].map((name) => ({
  name: `\`${name}\``,
  bytes: gzipSync(readFileSync(join(folder, name))).length,
}));
console.log(JSON.stringify([await wrapper(10_000), ...(await reading(Number(count))), ...sizes]));
