// The entry `volery/three`, without a renderer: where the instances are, and how meshes act on the boids.

import assert from "node:assert/strict";
import { test } from "node:test";
import { addPackages, load, refusal, report } from "./project.mjs";

addPackages("three");
const THREE = await load("three");
const { Behavior } = await load("volery");
const { createFlock, Flock } = await load("volery/three");

const sky = (changes, options) => createFlock("flocking", { count: 200, dimensions: 3, ...changes }, options);

function fly(flock, frames, each) {
  for (let frame = 0; frame < frames; frame++) {
    flock.update(1 / 60);
    each?.(frame);
  }
}

const batchesOf = (flock) => flock.getObjectsByProperty("isInstancedMesh", true);

/** Each instance's matrix in three.js's world. */
function drawn(flock) {
  flock.updateWorldMatrix(true, true);
  return batchesOf(flock).flatMap((batch) =>
    Array.from({ length: batch.count }, (_, index) =>
      new THREE.Matrix4().fromArray(batch.instanceMatrix.array, 16 * index).premultiply(batch.matrixWorld),
    ),
  );
}

const placesOf = (flock) => drawn(flock).map((matrix) => new THREE.Vector3().setFromMatrixPosition(matrix));
const countInside = (flock, mesh, half) =>
  placesOf(flock).filter((place) => Math.max(...[...mesh.worldToLocal(place)].map(Math.abs)) < half).length;

test("a flock flies the program's flight, and draws each boid where it is, however many", async () => {
  const flock = await sky({ count: 2100 });
  flock.position.set(3, 4, 5);
  flock.rotation.y = 1;
  fly(flock, 5);
  assert.equal(
    flock.world.hash,
    report("flocking", "--count", 2100, "--set", "dimensions=3", "--steps", 5).hash,
  );
  flock.world.command("add_boids", { x: 300, y: 300, z: 300, count: 2500 });
  flock.update(0);
  const [places, positions] = [placesOf(flock), flock.world.positions()];
  assert.equal(places.length, 4600);
  places.forEach((place, index) => {
    assert.ok(place.distanceTo(flock.position) < 5 * Math.sqrt(3));
    assert.ok(
      flock.worldToScene(place).distanceTo(new THREE.Vector3().fromArray(positions, 3 * index)) < 0.01,
    );
  });
});

test("birds and fish beat out of step", async () => {
  for (const shape of ["bird", "fish"]) {
    const flock = await sky({ "steering.max_pitch": 10 }, { shape });
    const [batch] = batchesOf(flock);
    const poses = () =>
      Array.from({ length: batch.count }, (_, index) => {
        const mesh = new THREE.Mesh(batch.geometry);
        batch.getMorphAt(index, mesh);
        return mesh.morphTargetInfluences.indexOf(Math.max(...mesh.morphTargetInfluences));
      });
    fly(flock, 5);
    const before = poses();
    fly(flock, 8);
    assert.equal(new Set(before).size, 8);
    assert.ok(poses().filter((pose, index) => pose !== before[index]).length > 150);
  }
});

test("a user's geometry gets its length, and flies nose first", async () => {
  const geometry = new THREE.ConeGeometry(1, 4).rotateX(Math.PI / 2);
  const flock = await sky({}, { geometry, length: 0.5 });
  const tip = new THREE.Vector3().fromBufferAttribute(batchesOf(flock)[0].geometry.attributes.position, 0);
  const velocities = flock.world.velocities();
  drawn(flock).forEach((matrix, index) => {
    const nose = tip.clone().applyMatrix4(matrix).sub(new THREE.Vector3().setFromMatrixPosition(matrix));
    assert.ok(nose.distanceTo(new THREE.Vector3().fromArray(velocities, 3 * index).setLength(0.25)) < 1e-3);
  });
  assert.equal(geometry.attributes.position.getZ(0), 2);
});

test("boids keep out of a mesh that is stretched and turns, until it is removed", async () => {
  const flock = await sky({ "cohesion.weight": 0, "alignment.weight": 0 });
  const box = new THREE.Mesh(new THREE.BoxGeometry(2, 2, 2));
  box.scale.set(2.5, 1, 1.5);
  box.position.x = 0.5;
  box.rotation.set(0.3, 0.6, 0.9);
  const attachment = flock.addObstacle(box);
  let inside = 0;
  fly(flock, 100, (frame) => {
    if (frame > 0) inside += countInside(flock, box, 0.97);
    box.rotation.y += 0.003;
  });
  assert.equal(inside, 0);
  attachment.remove();
  fly(flock, 100, () => (inside += countInside(flock, box, 0.97)));
  assert.ok(inside > 100, `${inside}`);
});

test("boids stay in a hollow mesh", async () => {
  const flock = await sky();
  const tank = new THREE.Mesh(new THREE.BoxGeometry(4, 4, 4));
  flock.addObstacle(tank, { hollow: true });
  fly(flock, 60);
  assert.equal(countInside(flock, tank, 2.01), 200);
});

test("boids sit on top of a perch", async () => {
  const flock = await sky({ count: 60, "perch.stagger": 10 });
  const table = new THREE.Mesh(new THREE.BoxGeometry(5, 0.4, 4));
  table.position.y = -1;
  flock.addPerch(table, { share: 1 });
  fly(flock, 600);
  const behaviors = flock.world.behaviors();
  const seats = placesOf(flock).filter((_, index) => behaviors[index] === Behavior.perched);
  assert.ok(seats.length >= 50, `${seats.length} sit`);
  for (const { x, y, z } of seats) assert.ok(y > -0.8 && y < -0.7 && Math.abs(x) < 2.6 && Math.abs(z) < 2.1);
});

test("boids take a mesh's shape", async () => {
  const flock = await sky();
  const ball = new THREE.Mesh(new THREE.SphereGeometry(2));
  ball.position.x = 1;
  flock.addShape(ball);
  fly(flock, 500);
  const misses = placesOf(flock).map((place) => Math.abs(place.distanceTo(ball.position) - 2));
  assert.ok(Math.max(...misses) < 0.2, `${Math.max(...misses)}`);
});

test("dispose frees what the flock made, and leaves the user's material", async () => {
  const material = new THREE.MeshBasicMaterial();
  const flock = await sky({}, { material });
  const scene = new THREE.Scene().add(flock);
  const [batch] = batchesOf(flock);
  const freed = [];
  for (const [name, part] of Object.entries({ batch, geometry: batch.geometry, material }))
    part.addEventListener("dispose", () => freed.push(name));
  flock.dispose();
  assert.deepEqual([freed, scene.children, flock.world.disposed], [["batch", "geometry"], [], true]);
  assert.throws(() => flock.update(0), refusal(/disposed/));
});

test("wrong options and objects are refused", async () => {
  await assert.rejects(sky({}, { shape: "bat" }), refusal(/bird, fish/));
  await assert.rejects(sky({}, { colour: "red" }), refusal(/"colour"/));
  await assert.rejects(sky({}, { geometry: new THREE.Mesh() }), refusal(/BufferGeometry/));
  assert.throws(() => new Flock("flocking"), refusal(/createWorld/));
  const [flock, flat] = [await sky(), await createFlock()];
  assert.throws(() => flock.addObstacle(new THREE.Group()), refusal(/no triangles/));
  assert.throws(() => flock.addPerch(new THREE.BoxGeometry()), refusal(/Mesh/));
  assert.throws(() => flat.addObstacle(new THREE.Mesh(new THREE.BoxGeometry())), refusal(/dimensions: 3/));
});
