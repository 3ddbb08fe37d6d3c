// The entry `volery` in Node: it flies as the program does, and refuses what is wrong.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { load, program, project, refusal, report, root, run, SLOW, write } from "./project.mjs";

const { createWorld, sceneNames, VoleryError, World } = await load("volery");

const node = (code, ...flags) => run("node", ...flags, write("script.mjs", code)).trim();
const small = (changes) => createWorld("flocking", { count: 50, ...changes });
const near = (actual, expected, tolerance) =>
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not ${expected} ± ${tolerance}`);

async function hashAfter(steps, ...given) {
  const world = await createWorld(...given);
  world.step(steps);
  const { hash } = world;
  world.dispose();
  return hash;
}

const TETRAHEDRON = {
  positions: new Float32Array([0, 0, 0, 300, 0, 0, 0, 300, 0, 0, 0, 300]),
  indices: new Uint16Array([0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3]),
};

test("it installs alone, and its core is at most 250 KB gzipped", () => {
  const installed = readdirSync(join(project, "node_modules")).filter((name) => !name.startsWith("."));
  assert.deepEqual(installed, ["volery"]);
  const { length } = gzipSync(readFileSync(join(project, "node_modules/volery/volery.js")));
  assert.ok(length <= 250_000, `${length} bytes`);
});

test("importing it compiles nothing and adds no global, and the element imports on a server", () => {
  const code = `
    globalThis.WebAssembly = globalThis.atob = undefined;
    const before = Reflect.ownKeys(globalThis).length;
    await import("volery");
    await import("volery/element");
    console.log(Reflect.ownKeys(globalThis).length - before);`;
  assert.equal(node(code), "0");
});

test("Node, its worker and a bundle fly the program's hash", () => {
  const { hash } = report("flocking", "--count", 1000, "--steps", 100);
  const flight = `
    import { createWorld } from "volery";
    createWorld("flocking", { count: 1000 }).then((world) => (world.step(100), console.log(world.hash)));`;
  assert.equal(node(flight), hash);
  const entryPoints = [write("flight.mjs", flight)];
  assert.equal(node('import { Worker } from "node:worker_threads"; new Worker("./flight.mjs");'), hash);
  buildSync({ entryPoints, bundle: true, minify: true, outfile: join(project, "bundle.cjs") });
  assert.equal(run("node", "bundle.cjs").trim(), hash);
});

test("every built-in scene flies the program's hash", async () => {
  const names = JSON.parse(program("scenes", "--json")).map(({ name }) => name);
  assert.deepEqual(sceneNames().sort(), names.sort());
  for (const name of names) assert.equal(await hashAfter(3, name), report(name, "--steps", 3).hash, name);
});

test("an object, a file's text or bytes, a link and a checkpoint open to the same flight", async () => {
  const text = program("scenes", "fish-and-sharks");
  const { hash } = report("fish-and-sharks", "--steps", 10);
  report("fish-and-sharks", "--steps", 4, "--save", "four.volery");
  const checkpoint = readFileSync(join(project, "four.volery"));
  const link = "file:///volery.html#scene=fish-and-sharks&step=4";
  for (const source of [JSON.parse(text), text, `\ufeff${text}`, Buffer.from(text)])
    assert.equal(await hashAfter(10, source), hash);
  for (const source of [link, new URL(link), checkpoint, new Uint8Array(checkpoint).buffer])
    assert.equal(await hashAfter(6, source), hash);
});

test("a stored checkpoint and scene of each format fly as in the program", async () => {
  for (const format of ["format-1", "format-2"]) {
    const folder = join(root, "tests/stored", format);
    const files = readdirSync(folder).filter((name) => /\.(volery|json)$/.test(name) && !/hash/.test(name));
    assert.ok(files.length > 0);
    for (const file of files) {
      const path = join(folder, file);
      assert.equal(await hashAfter(2, readFileSync(path)), report(path, "--steps", 2).hash, path);
    }
  }
});

test("a link that holds a scene flies as in the program, or says that Node is too old", async () => {
  const link = readFileSync(join(root, "tests/stored/format-2/link.txt"), "utf8").trim();
  const [major, minor] = process.versions.node.split(".").map(Number);
  if (100 * major + minor < 2012) await assert.rejects(createWorld(link), refusal(/needs Node 20\.12/));
  else assert.equal(await hashAfter(0, link), report(link).hash);
});

test("what it saves, with its meshes, goes on in the program", async () => {
  const list = [{ shape: "mesh", file: TETRAHEDRON, x: 200, y: 200, z: 100 }];
  const world = await small({ dimensions: 3, obstacles: { list } });
  write("mesh.json", JSON.stringify(world.scene()));
  world.step(20);
  write("mesh.volery", world.save());
  world.step(20);
  assert.equal(report("mesh.json", "--steps", 40).hash, world.hash);
  assert.equal(report("mesh.volery", "--steps", 20).hash, world.hash);
  assert.notEqual(await hashAfter(40, "flocking", { count: 50, dimensions: 3 }), world.hash);
  assert.deepEqual(world.asset(world.get("obstacles.list.0.file")).positions, TETRAHEDRON.positions);
});

test("keys and commands act as a timeline's do", async () => {
  const boids = { x: 400, y: 300, count: 20 };
  const timeline = [
    { step: 5, action: "set", key: "cohesion.weight", value: 3 },
    { step: 5, action: "add_boids", ...boids },
  ];
  const world = await small();
  write("timeline.json", JSON.stringify({ ...world.scene(), timeline }));
  world.step(5);
  world.set("cohesion.weight", 3);
  world.command("add_boids", boids);
  world.step(5);
  assert.deepEqual([world.count, world.get("cohesion.weight")], [70, 3]);
  assert.equal(world.hash, report("timeline.json", "--steps", 10).hash);
});

test("several keys change together or not at all, and records come and go", async () => {
  const world = await small();
  world.set({ speed: { min: 20, max: 30 } });
  assert.throws(() => world.set({ "speed.max": 40, "vision.radius": -1 }), refusal(/vision\.radius/));
  assert.deepEqual([world.get("speed.min"), world.get("speed.max")], [20, 30]);
  for (const x of [10, 20, 30]) world.add("influences", { kind: "attractor", x });
  world.remove("influences", 1);
  assert.deepEqual(
    ["", ".0.x", ".1.x"].map((end) => world.get(`influences${end}`)),
    [2, 10, 30],
  );
});

test("advance takes the steps that are due at any frame rate, and does not catch up a long pause", async () => {
  for (const rate of [24, 60, 144]) {
    const world = await small();
    for (let frame = 0; frame < rate; frame++) world.advance(1 / rate);
    assert.equal(world.hash, await hashAfter(60, "flocking", { count: 50 }));
    assert.equal(world.advance(3600), 6);
  }
});

test("arrays are in the order of ids, and outlive the memory's growth and the world", async () => {
  const world = await small();
  world.step(30);
  const [positions, velocities] = [world.positions(), world.velocities()];
  const copy = [...positions];
  const { byteLength } = world.core.buffer;
  const large = await createWorld("flocking", { count: Math.ceil(byteLength / 40) });
  assert.ok(world.core.buffer.byteLength > byteLength);
  large.dispose();
  assert.deepEqual([...world.ids()], [...Array(50).keys()]);
  assert.deepEqual([...world.positions(new Float64Array(500))], copy);
  world.dispose();
  assert.deepEqual([...positions], copy);

  report("flocking", "--count", 50, "--steps", 30, "--every", 30, "--tracks", "tracks.csv");
  const [header, ...rows] = readFileSync(join(project, "tracks.csv"), "utf8").trim().split("\n");
  for (const row of rows.slice(-50)) {
    const cell = (name) => Math.fround(row.split(",")[header.split(",").indexOf(name)]);
    const at = 2 * cell("id");
    const read = [...positions.subarray(at, at + 2), ...velocities.subarray(at, at + 2)];
    assert.deepEqual(read, ["x", "y", "vx", "vy"].map(cell));
  }
});

test("a matrix puts a model's nose along its boid's velocity, between two steps", async () => {
  const world = await small({ dimensions: 3, "world.edges": "open" });
  const before = world.positions();
  world.advance(0.25 / 60);
  const [after, velocities] = [world.positions(), world.velocities()];
  const [between, now] = [world.matrices(), world.matrices(undefined, { fraction: 1, scale: 2 })];
  for (let boid = 0; boid < world.count; boid++) {
    const speed = Math.hypot(...velocities.subarray(3 * boid, 3 * boid + 3));
    for (let axis = 0, at = 3 * boid; axis < 3; axis++, at++) {
      near(between[16 * boid + 12 + axis], 0.75 * before[at] + 0.25 * after[at], 1e-3);
      near(now[16 * boid + axis], (2 * velocities[at]) / speed, 1e-4);
    }
  }
});

test("instances are in the order of ids, with gaps among the ids or without", async () => {
  const world = await small({ count: 1500 });
  for (const change of [
    () => {},
    () => world.command("erase_boids", { x: 500, y: 300, radius: 200 }),
    () => world.place({ positions: [1, 2, 3, 4, 5, 6], velocities: [1, 0, 0, 1, 1, 1], ids: [4e9, 5, 70] }),
  ]) {
    change();
    world.step(3);
    const positions = new Float32Array(3 * world.count);
    world.instances({ positions });
    assert.deepEqual(
      positions.filter((_, at) => at % 3 < 2),
      world.positions(),
    );
  }
  assert.throws(
    () => world.place({ positions: [1, 2], velocities: [1, 0], ids: [2 ** 32 - 1] }),
    VoleryError,
  );
});

test("an error that nobody catches is printed in a few lines", () => {
  const code = 'import { createWorld } from "volery"; await createWorld("dsuk");';
  assert.throws(
    () => node(code),
    ({ stderr }) => stderr.includes('did you mean "dusk"') && stderr.length < 2000,
  );
});

test("a force, a move and a placement reach the boid that they are meant for", async () => {
  const [pushed, left] = [await small(), await small()];
  for (const world of [pushed, left]) world.step(10);
  const forces = new Float32Array(100);
  forces[2 * 7] = 0.5;
  pushed.addForces(forces);
  for (const world of [pushed, left]) world.step();
  const unpushed = left.velocities();
  const changed = [...pushed.velocities()].flatMap((value, at) => (value === unpushed[at] ? [] : [at >> 1]));
  assert.deepEqual([...new Set(changed)], [7]);

  const positions = Float32Array.from(forces, (_, at) => 5 * at + 1);
  left.move({ positions });
  assert.deepEqual([left.positions(), left.velocities()], [positions, unpushed]);
  left.place({ positions: [1, 2, 3, 4], velocities: [1, 0, 0, 1], ids: [900000, 5] });
  assert.deepEqual([...left.ids(), ...left.positions()], [5, 900000, 3, 4, 1, 2]);
});

test("a query and a measure agree with the arrays", async () => {
  const world = await small({ count: 300, "world.edges": "open" });
  world.step(20);
  const [positions, velocities] = [world.positions(), world.velocities()];
  const distance = (id) => Math.hypot(positions[2 * id] - 400, positions[2 * id + 1] - 300);
  const found = world.query([400, 300], 150);
  assert.ok(found.length > 3);
  assert.deepEqual(
    found.map(({ id }) => id),
    [...world.ids()].filter((id) => distance(id) < 150),
  );
  for (const neighbor of found) near(neighbor.distance, distance(neighbor.id), 1e-3);
  const sum = [0, 0];
  velocities.forEach((value, at) => (sum[at & 1] += value / Math.hypot(value, velocities[at ^ 1])));
  near(world.measure().polarization, Math.hypot(...sum) / 300, 1e-5);
});

test("a snapshot goes back, in its own world only", async () => {
  const world = await small();
  const start = world.snapshot();
  world.set("cohesion.weight", 5);
  world.command("add_boids", { x: 1, y: 1, count: 9 });
  world.step(7);
  world.restore(start);
  world.step(10);
  assert.equal(world.hash, await hashAfter(10, "flocking", { count: 50 }));
  const other = await small();
  assert.throws(() => other.restore(start), refusal(/no snapshot of this world/));
  start.dispose();
  assert.throws(() => world.restore(start), refusal(/snapshot has been disposed/));
});

test("a wrong scene, key or array is refused clearly, and changes nothing", async () => {
  for (const [given, message] of [
    [["flokcing"], /did you mean "flocking"/],
    [["birds.json"], /pass its bytes/],
    [[42], /a name, an object, a link or bytes/],
    [["flocking", { cuont: 5 }], /cuont.*count/],
    [["flocking", { count: -5 }], /count/],
    [["flocking", 500], /must be an object/],
    [["{ count"], /JSON/],
    [["page.html#step=3"], /no "scene="/],
    [[(await small()).save().subarray(0, 200)], /checkpoint/],
    [[{ dimensions: 3, obstacles: { list: [{ shape: "mesh", file: "rock.glb" }] } }], /rock\.glb/],
  ])
    await assert.rejects(createWorld(...given), refusal(message));

  const world = await small({ dimensions: 3 });
  const saved = world.save();
  const addMesh = (file) => world.add("obstacles.list", { shape: "mesh", file });
  for (const [call, message] of [
    [() => world.set("vision.raduis", 1), /vision\.radius/],
    [() => world.get("vision.raduis"), /vision\.radius/],
    [() => world.set("vision.radius", NaN), /vision\.radius/],
    [() => world.set("dimensions", 2), /dimensions/],
    [() => world.command("ad_boids"), /add_boids/],
    [() => world.measure("polarisation"), /polarization/],
    [() => world.step(1.5), /whole number/],
    [() => world.advance(), /seconds must be/],
    [() => world.addForces([1, 2, 3]), /150 numbers/],
    [() => world.addForces(new Float32Array(150).fill(NaN, 4)), /forces\[4\]/],
    [() => world.positions(new Float32Array(3)), /room for 150/],
    [() => world.positions([]), /Float32Array/],
    [() => world.instances({ matrix: new Float32Array(800) }), /"matrix"/],
    [() => world.query([1, 2], 5), /3 numbers/],
    [() => addMesh({ ...TETRAHEDRON, indices: [0, 1, 4] }), /triangle/],
    [() => addMesh({ ...TETRAHEDRON, indices: [0, 1, -1] }), /indices\[2\]/],
    [() => new World(), /createWorld/],
  ])
    assert.throws(call, refusal(message), String(call));
  assert.deepEqual(world.save(), saved);
});

test("every call after dispose throws", async () => {
  const world = await small();
  const { predators } = world;
  const snapshot = world.snapshot();
  world.dispose();
  world.dispose();
  assert.ok(world.disposed);
  const calls = {
    ...{ get: ["count"], set: ["dt", 1], add: ["influences", {}], remove: ["influences", 0], advance: [0] },
    ...{ command: ["release"], addForces: [[]], move: [{}], place: [{}], query: [[0, 0], 1], asset: ["a"] },
    ...{ instances: [{}], restore: [snapshot], step: [0], measure: [], scene: [], snapshot: [], save: [] },
    ...{ ids: [], species: [], behaviors: [], positions: [], velocities: [], matrices: [] },
  };
  for (const [name, given] of Object.entries(calls))
    assert.throws(() => world[name](...given), refusal(/world has been disposed/), name);
  for (const name of ["count", "steps", "time", "hash", "fraction"])
    assert.throws(() => world[name], VoleryError);
  assert.throws(() => predators.positions(), refusal(/disposed/));
});

test("a thousand worlds, made and disposed, leave memory flat", { skip: SLOW }, () => {
  const code = `
    import { createWorld } from "volery";
    const list = [{ shape: "mesh", file: { positions: [0, 0, 0, 9, 0, 0, 0, 9, 0] } }];
    const sizes = [];
    for (let made = 1; made <= 1300; made++) {
      const world = await createWorld("flocking", { count: 40, dimensions: 3, obstacles: { list } });
      world.step();
      world.matrices();
      world.snapshot().dispose();
      await createWorld(world.save(), { dimensions: 2 }).catch(() => {});
      world.dispose();
      if (made % 1000 !== 300) continue; // Node itself grows for the first 200
      gc();
      sizes.push([world.core.buffer.byteLength, process.memoryUsage().heapUsed]);
    }
    console.log(JSON.stringify(sizes));`;
  // Compiled code would count as growth.
  const [before, after] = JSON.parse(node(code, "--expose-gc", "--no-opt", "--no-sparkplug"));
  assert.equal(after[0], before[0]);
  assert.ok(after[1] - before[1] < 100_000, `the heap grew by ${after[1] - before[1]} bytes`);
});

test("the example for Node shows order fall with noise, and its checkpoint opens in the program", () => {
  const lines = run("node", "order.mjs").trim().split("\n");
  assert.equal(lines.pop(), report("noisy.volery", "--steps", 0).hash);
  const orders = lines.map((line) => Number(line.split(" ").at(-1)));
  assert.ok(orders[0] > 0.9 && orders.at(-1) < 0.3, lines.join("\n"));
});

test("the guide shows the examples as they are, and the reference's programs run", () => {
  const guide = readFileSync(join(root, "docs/guides/web.md"), "utf8");
  for (const name of readdirSync(join(root, "bindings/js/examples")))
    assert.ok(guide.includes(readFileSync(join(project, name), "utf8")), name);
  const blocks = [
    ...readFileSync(join(root, "docs/reference/javascript.md"), "utf8").matchAll(/```js\n(.*?)```/gs),
  ];
  assert.ok(blocks.length > 0);
  for (const [, code] of blocks) node(code);
});
