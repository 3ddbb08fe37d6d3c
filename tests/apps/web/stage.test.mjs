// The stage's pixels, judged against `volery render`; and its camera, its picking and its recovery.

import assert from "node:assert/strict";
import { join } from "node:path";
import { decodePixels, pageTest, scratch, volery } from "./page.mjs";

const [WIDTH, HEIGHT] = [240, 160];
const SKY = [0x0b, 0x10, 0x20, 255];
const SMALL = { count: 40, "look.size": 4 };
const viewport = { width: 420, height: 500 };

/** The share of a picture's paint that may lie elsewhere than in the program's, judged in blocks of 4 × 4. */
const TOLERANCE = 0.15;

async function arrive(tab) {
  await tab.visit();
  await tab.page.evaluate((size) => window.volery.stage.setSize(size), [WIDTH, HEIGHT]);
}

async function set(tab, keys) {
  for (const [key, value] of Object.entries(keys))
    assert.ok(
      await tab.page.evaluate(
        (pair) => window.volery.set(...pair),
        [key, value === null ? null : String(value)],
      ),
      key,
    );
  await tab.state();
}

async function captured(tab, opaque = false) {
  const text = await tab.page.evaluate((solid) => {
    const canvas = window.volery.stage.capture(solid);
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return btoa(Array.from(data, (byte) => String.fromCharCode(byte)).join(""));
  }, opaque);
  return Buffer.from(text, "base64");
}

function rendered(keys, steps, scene = "flocking") {
  const path = join(scratch, "still.png");
  const settings = Object.entries(keys).flatMap(([key, value]) => ["--set", `${key}=${value}`]);
  volery("render", scene, "-o", path, "--steps", `${steps}`, "--size", `${WIDTH}x${HEIGHT}`, ...settings);
  return decodePixels(path);
}

/** How far each block's channels are from the sky's. */
function paintOf(pixels, sky) {
  const blocks = new Float64Array((WIDTH / 4) * (HEIGHT / 4) * 3);
  for (let pixel = 0; pixel < WIDTH * HEIGHT; pixel++) {
    const block = (Math.floor(pixel / WIDTH) >> 2) * (WIDTH / 4) + ((pixel % WIDTH) >> 2);
    for (const channel of [0, 1, 2])
      blocks[3 * block + channel] += pixels[4 * pixel + channel] - sky[channel];
  }
  return blocks;
}

function unlikeness(pixels, wanted, sky = SKY) {
  const [got, truth] = [paintOf(pixels, sky), paintOf(wanted, sky)];
  const total = truth.reduce((sum, paint) => sum + Math.abs(paint), 0);
  return truth.reduce((sum, paint, index) => sum + Math.abs(paint - got[index]), 0) / total;
}

function countOf(pixels, color) {
  let count = 0;
  for (let at = 0; at < pixels.length; at += 4)
    if (color.every((byte, channel) => pixels[at + channel] === byte)) count++;
  return count;
}

function record(list, index, fields) {
  return Object.fromEntries(
    Object.entries(fields).map(([name, value]) => [`${list}.${index}.${name}`, value]),
  );
}

const NO_TRAILS = { "look.trails": 0 };
const BALL = record("obstacles.list", 0, { shape: "ball", x: 250, y: 300, radius: 90 });
const LOOKS = {
  "triangles with trails": {},
  triangles: NO_TRAILS,
  arrows: { ...NO_TRAILS, "look.shape": "arrow" },
  dots: { ...NO_TRAILS, "look.shape": "dot" },
  birds: { ...NO_TRAILS, "look.shape": "bird", "world.edges": "wrap" },
  "birds under a camera that follows and orbits": {
    dimensions: 3,
    "look.shape": "bird",
    "look.box": false,
    "camera.frame": "flock",
    "camera.orbit": 1,
    "camera.field_of_view": 80,
    "camera.haze": 1.3,
  },
  "a gradient": { "look.horizon": "#703040" },
  "blur and density": { ...NO_TRAILS, "look.blur": 2, "look.density": 1 },
  "long trails on a torus": { "world.edges": "wrap", "look.trails": 0.99, count: 10 },
  "boids smaller than a pixel": { ...NO_TRAILS, "look.size": 0.4, count: 200 },
  speed: { "look.color_by": "speed", "look.palette": "sunset" },
  neighbours: { "look.color_by": "neighbors", "look.palette": "ocean" },
  flocks: { "look.color_by": "group", "look.palette": "twilight" },
  species: { "look.color_by": "species", "species.0.look.color": "#ff00ff", "species.1.look.shape": "dot" },
  "one colour on a pale sky": {
    "look.color_by": "single",
    "look.color": "#803000",
    "look.background": "#e8eef5",
  },
  predators: { count: 2, "predators.count": 4, "look.predator_color": "#ffff00" },
  "flat obstacles": {
    count: 0,
    ...BALL,
    ...record("obstacles.list", 1, { shape: "box", x: 600, y: 400, width: 100, height: 200 }),
    ...record("obstacles.list", 2, { shape: "plane", x: 0, y: 60, "direction.x": 0.1, "direction.y": 1 }),
  },
  "a zoomed view": { "camera.zoom": 2, "camera.x": 300, "camera.y": 200 },
  "open space": { "world.edges": "open" },
  depth: { dimensions: 3, "camera.yaw": -40 },
  "deep obstacles": {
    dimensions: 3,
    ...BALL,
    "obstacles.list.0.z": 400,
    ...record("obstacles.list", 1, { shape: "pillar", x: 600, y: 0, z: 500, radius: 60 }),
    ...record("obstacles.list", 2, {
      shape: "box",
      x: 450,
      y: 450,
      z: 100,
      width: 100,
      height: 100,
      depth: 100,
    }),
    ...record("obstacles.list", 3, {
      shape: "plane",
      x: 0,
      y: 30,
      z: 0,
      "direction.x": 0,
      "direction.y": 1,
      "direction.z": 0,
    }),
  },
  fish: { ...NO_TRAILS, "look.shape": "fish", dimensions: 3, "look.box": false, "look.size": 8 },
  "a polygon in a round arena": {
    count: 0,
    ...record("obstacles.list", 0, { shape: "ball", radius: 290, hollow: true, color: "#305070" }),
    ...record("obstacles.list", 1, {
      shape: "polygon",
      points: "[[0,0],[100,0],[100,30],[30,30],[30,100],[0,100]]",
      x: 350,
      y: 120,
      scale: 2.5,
      "rotation.z": 30,
      color: "#f0a030",
    }),
  },
  "a turned tank": {
    dimensions: 3,
    ...record("obstacles.list", 0, {
      shape: "box",
      radius: 200,
      hollow: true,
      "rotation.z": 30,
      color: "#508090",
    }),
  },
  "an influence": { count: 0, ...record("influences", 0, { kind: "repulsor", x: 400, y: 300, radius: 200 }) },
  leaders: { count: 6, "leaders.0.boid": 1, "leaders.1.boid": 2, ...NO_TRAILS },
  "a focus boid": { "look.focus": 7, "vision.radius": 150, "camera.zoom": 1.2 },
};

const QUICK_LOOKS = [
  "long trails on a torus",
  "birds",
  "species",
  "a polygon in a round arena",
  "deep obstacles",
  "a focus boid",
];

/** The last of `names` must be the focus boid. */
async function checkLooks(tab, names) {
  const seen = [];
  for (const name of names) {
    const keys = LOOKS[name];
    await tab.open({ ...SMALL, ...keys });
    await tab.step(40);
    const sky = keys["look.background"] ? [0xe8, 0xee, 0xf5] : SKY;
    const [pixels, wanted] = [await captured(tab), rendered({ ...SMALL, ...keys }, 40)];
    const miss = unlikeness(pixels, wanted, sky);
    assert.ok(miss < TOLERANCE, `${name} is off by ${miss}`);
    for (const [other, earlier] of seen)
      assert.ok(unlikeness(earlier, wanted, sky) > miss, `${other} would pass for ${name}`);
    seen.push([name, pixels]);
  }
  assert.ok(
    await tab.page
      .locator(".stage-frame canvas")
      .first()
      .evaluate((canvas) => !canvas.hidden && !!canvas.getContext("webgl2")),
  );
  const legend = await tab.page.locator(".stage-legend").innerText();
  assert.match(
    legend,
    /Boid 7\s+sees [1-9]\d*\s+Separation\s+[\d.]+\s+Alignment\s+[\d.]+\s+Cohesion\s+[\d.]+\s+Sum\s+[\d.]+/,
  );
  await set(tab, { "look.focus": null });
  assert.ok(await tab.page.locator(".stage-legend").isHidden());
}

async function checkTrailsAndClearSky(tab) {
  const keys = { ...SMALL, count: 3, "world.edges": "open" };
  await tab.open(keys);
  for (const steps of [1, 2, 3, 1, 13]) await tab.step(steps);
  const often = await captured(tab);
  await tab.open(keys);
  await tab.step(20);
  assert.ok(often.equals(await captured(tab)), "the screen's rate changes the picture");

  // A boid that flies out of a fixed view leaves nothing behind once its trail has ended.
  await tab.open({
    ...keys,
    count: 1,
    "look.size": 20,
    "look.trails": 0.99,
    "camera.x": 400,
    "camera.y": 300,
    "camera.zoom": 0.2,
  });
  await tab.step(30);
  assert.ok(countOf(await captured(tab), SKY) < WIDTH * HEIGHT - 20);
  await tab.step(3000);
  assert.equal(countOf(await captured(tab), SKY), WIDTH * HEIGHT);

  await tab.open({ ...SMALL, "look.transparent": true });
  const clear = await captured(tab);
  assert.ok(
    countOf(clear, [0, 0, 0, 0]) > 0.9 * WIDTH * HEIGHT && countOf(clear, [0, 0, 0, 0]) < WIDTH * HEIGHT,
  );
  assert.ok(countOf(await captured(tab, true), SKY) >= countOf(clear, [0, 0, 0, 0]));
}

async function checkGrownMemory(tab) {
  const memory = () => tab.page.evaluate(() => window.volery.stage.core.buffer.byteLength);
  const small = await memory();
  await tab.open({ count: 12_000, ...NO_TRAILS });
  assert.ok((await memory()) > small);
  assert.ok(countOf(await captured(tab), SKY) < (WIDTH * HEIGHT) / 2);
}

async function loseContext(canvas) {
  await canvas.evaluate((node) =>
    (window.loser = node.getContext("webgl2").getExtension("WEBGL_lose_context")).loseContext(),
  );
  await canvas.waitFor({ state: "hidden" });
}

async function restoreContext(canvas) {
  await canvas.evaluate(() => window.loser.restoreContext());
  await canvas.waitFor({ state: "visible" });
}

async function checkLostContext(tab) {
  await tab.open(SMALL);
  await tab.step(30);
  const before = await captured(tab);
  const canvas = tab.page.locator(".stage-frame canvas").first();
  await loseContext(canvas);
  assert.ok(unlikeness(before, await captured(tab)) < TOLERANCE, "the processor stands in meanwhile");
  await restoreContext(canvas);
  assert.ok(before.equals(await captured(tab)));
}

async function checkCamera(tab) {
  await tab.open({ count: 6, ...NO_TRAILS, "look.shape": "dot" });
  const ask = (name, ...given) =>
    tab.page.evaluate(([method, words]) => window.volery.stage[method](...words), [name, given]);
  const near = (got, wanted, slack) =>
    got.forEach((value, axis) =>
      assert.ok(Math.abs(value - wanted[axis]) < slack, `${got} is not ${wanted}`),
    );
  const frame = await tab.page.locator(".stage-frame").boundingBox();
  const middle = [frame.x + frame.width / 2, frame.y + frame.height / 2];
  const spot = [middle[0] + 60, middle[1] - 30];
  const center = [(await tab.value("world.width")) / 2, (await tab.value("world.height")) / 2, 0];
  const scale = await tab.page.evaluate(() => window.volery.stage.pixelsPerUnit);
  const point = await ask("pointAt", ...spot);
  near(point, [center[0] + 60 / scale, center[1] + 30 / scale, 0], 0.5);
  near([await tab.page.evaluate(() => window.volery.stage.capture(true).width)], [2 * frame.width], 1.5);

  // The focus boid is the only thing drawn in full white, so picking there must name it.
  await set(tab, { "look.focus": 4, "vision.radius": 0.01 });
  const pixels = await captured(tab);
  const white = pixels.indexOf(Buffer.from([0xf4, 0xf6, 0xfb, 255])) / 4;
  const across = Math.ceil(2 * frame.width);
  assert.equal(await ask("boidAt", frame.x + (white % across) / 2, frame.y + white / across / 2), 4);

  const first = await ask("zoom", 2, ...spot);
  const second = await ask("zoom", 1.5, ...spot);
  assert.equal(second["camera.zoom"], 3);
  for (const stale of [{}, first, second]) {
    await set(tab, stale);
    near(await ask("pointAt", ...middle), [second["camera.x"], second["camera.y"], 0], 0.01);
    near(await ask("pointAt", ...spot), point, 0.01);
  }
  await set(tab, await ask("pan", -60, 30));
  near(await ask("pointAt", ...middle), point, 0.2);
  await set(tab, await ask("resetView"));
  near(await ask("pointAt", ...middle), center, 0.01);

  await tab.open({ count: 0, dimensions: 3 });
  assert.equal(await ask("boidAt", ...middle), null);
  const before = await ask("pointAt", ...spot);
  assert.deepEqual(await ask("orbit", 100, 1000), { "camera.yaw": -6, "camera.pitch": 90 });
  assert.notDeepEqual(await ask("pointAt", ...spot), before);
}

pageTest(
  "the GPU draws as the program does, at any screen rate, and after it is lost",
  async (tab) => {
    await arrive(tab);
    await checkLooks(tab, QUICK_LOOKS);
    await checkTrailsAndClearSky(tab);
    await checkGrownMemory(tab);
    await checkLostContext(tab);
  },
  { viewport },
);

pageTest(
  "without WebGL2 the pixels are the program's own; spots, picking and the camera agree with them",
  async (tab) => {
    await tab.page.addInitScript(() => {
      const { getContext } = HTMLCanvasElement.prototype;
      HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
        return kind === "2d" ? getContext.call(this, kind, ...rest) : null;
      };
    });
    await arrive(tab);
    for (const name of ["a focus boid", "deep obstacles"]) {
      const keys = { ...SMALL, ...LOOKS[name], ...NO_TRAILS };
      await tab.open(keys);
      await tab.step(10);
      assert.ok(unlikeness(await captured(tab), rendered(keys, 10)) < 0.001, name);
    }

    await tab.page.evaluate(() => window.volery.stage.setSize(null));
    await checkCamera(tab);
  },
  { viewport: { width: 420, height: 500 }, deviceScaleFactor: 2 },
);

pageTest(
  "every look is drawn as the program draws it",
  async (tab) => {
    await arrive(tab);
    await checkLooks(tab, Object.keys(LOOKS));
  },
  { viewport, slow: true },
);

/** Scenery fills these pictures, so they are judged by the mean difference of a channel, in levels. */
async function checkScenery(tab, scene, keys) {
  await tab.open(scene, keys);
  await tab.step(5);
  const [pixels, wanted] = [await captured(tab), rendered(keys, 5, scene)];
  const miss = pixels.reduce((sum, byte, at) => sum + Math.abs(byte - wanted[at]), 0) / (3 * WIDTH * HEIGHT);
  assert.ok(miss < 3, `${scene} is off by ${miss}`);
  return pixels;
}

pageTest(
  "meshes and terrain are lit as the program lights them, and come back after the GPU is lost",
  async (tab) => {
    await arrive(tab);
    await checkScenery(tab, "cave", { count: 100 });
    const before = await checkScenery(tab, "roost", { count: 100 });
    const canvas = tab.page.locator(".stage-frame canvas").first();
    assert.ok(await canvas.isVisible(), "the GPU gave up");
    await loseContext(canvas);
    await checkScenery(tab, "roost", { count: 100 });
    await restoreContext(canvas);
    assert.ok(before.equals(await captured(tab)));
  },
  { viewport, slow: true },
);

pageTest(
  "the address can ask for the processor's painting",
  async (tab) => {
    await tab.visit("?canvas", { playing: true });
    assert.ok(await tab.page.locator(".stage-frame canvas").evaluate((canvas) => !!canvas.getContext("2d")));
  },
  { viewport, slow: true },
);

pageTest(
  "the GPU fills the sky with a million boids",
  async (tab) => {
    await arrive(tab);
    const keys = { count: 1_000_000, "world.width": 36_000, "world.height": 24_000, "look.size": 3 };
    await tab.open(keys);
    const pixels = await captured(tab);
    assert.ok(await tab.page.locator(".stage-frame canvas").first().isVisible(), "the GPU gave up");
    assert.ok(countOf(pixels, SKY) < (WIDTH * HEIGHT) / 100);
  },
  { viewport, slow: true },
);
