// Tools act where they are shown. Where a thing is shown is read from the picture's pixels.

import assert from "node:assert/strict";
import { becomes, centerOf, command, distance, drawnSpots, meanOf, spotOf } from "./gestures.mjs";
import { pageTest } from "./page.mjs";

const FLAT = { webgl: false };
const BOX = { count: 0, "look.box": false, "look.trails": 0, "world.width": 800, "world.height": 600 };
const DEEP = { ...BOX, dimensions: 3, "world.depth": 800, "camera.yaw": 25, "camera.pitch": 25 };

pageTest(
  "in 3D, the right button and Remove take what is under the pointer, near or far",
  async (tab) => {
    for (const [tool, action, key, more] of [
      ["Add boids", "add_boids", "count", { radius: 0 }],
      ["Add a predator", "add_predator", "predators.count", {}],
      ["Draw obstacles", "add_obstacle", "obstacles.list", { radius: 20 }],
      ["Place an attractor", "add_influence", "influences", { radius: 1 }],
    ]) {
      await tab.open(DEEP);
      for (const [chosen, button, point] of [
        [tool, "right", { x: 700, y: 500, z: 760 }],
        ["Remove one thing", "left", { x: 150, y: 100, z: 40 }],
      ]) {
        await command(tab, action, { ...point, ...more });
        const spot = meanOf(await drawnSpots(tab));
        await command(tab, action, { x: 100, y: 500, z: 400, ...more });
        await tab.press(chosen);
        await tab.page.mouse.click(...spot, { button });
        await becomes(tab, key, 1);
        const left = meanOf(await drawnSpots(tab));
        assert.ok(distance(left, spot) > 50, `${chosen} took the other one`);
        await tab.page.mouse.click(...left, { button });
        await becomes(tab, key, 0);
      }
    }
  },
  { ...FLAT, slow: true },
);

pageTest(
  "Remove takes a boid before the wall behind it, then the wall, and a mesh or polygon where it is drawn",
  async (tab) => {
    const tap = async (down = 0) => {
      const [x, y] = await centerOf(tab.page.locator(".stage-frame"));
      await tab.state();
      await tab.page.mouse.click(x + 1, y + down);
    };
    const aim = { "camera.x": 400, "camera.y": 300, "camera.z": 400, "look.size": 4 };
    await tab.open({ ...DEEP, ...aim, "obstacles.list.0.radius": 200, "obstacles.list.0.hollow": true });
    await tab.press("Remove one thing");
    await command(tab, "add_boids", { x: 400, y: 300, z: 400, radius: 0 });
    await tap();
    await becomes(tab, "count", 0);
    assert.equal(await tab.value("obstacles.list"), 1);
    await tap();
    await becomes(tab, "obstacles.list", 0);

    const points = "[[300,200],[600,250],[350,450]]";
    await tab.open({ ...BOX, "obstacles.list.0.shape": "polygon", "obstacles.list.0.points": points });
    await tap();
    await becomes(tab, "obstacles.list", 0);

    await tab.open("roost", { count: 0 });
    const before = await tab.value("obstacles.list");
    await tap(60);
    await becomes(tab, "obstacles.list", (count) => count < before && count > before - 3);
  },
  { ...FLAT, slow: true },
);

pageTest(
  "the eraser clears its ring at every depth and nothing else, also on a seam",
  async (tab) => {
    for (const [scene, point] of [
      [DEEP, null],
      [{ ...BOX, "world.edges": "wrap" }, [400, 10]],
    ]) {
      await tab.open({ ...scene, count: 1500, "look.size": 0.4, "pointer.radius": 240 });
      const before = await drawnSpots(tab);
      const spot = point ? await spotOf(tab, point) : meanOf(before);
      await tab.press("Erase boids");
      await tab.page.mouse.move(...spot);
      await tab.state();
      await tab.page.mouse.click(...spot);
      await becomes(tab, "count", (count) => count < 1500);
      // A stroke is several commands, and this one waits behind them.
      await command(tab, "release", {});
      const after = await drawnSpots(tab);
      const radius = (await tab.page.locator(".reach").boundingBox()).width / 2;
      // A boid on the seam is drawn on both sides of it, and belongs to only one.
      const [[, top], [, bottom]] = point
        ? [await spotOf(tab, [400, 590]), await spotOf(tab, [400, 4])]
        : [
            [0, 0],
            [0, Infinity],
          ];
      const inside = (spots) =>
        spots.filter((drawn) => distance(drawn, spot) < 0.9 * radius - 4 && drawn[1] < bottom).length;
      const outside = (spots) =>
        spots.filter((drawn) => distance(drawn, spot) > radius + 6 && drawn[1] > top);
      assert.ok(inside(before) > 20);
      assert.equal(inside(after), 0);
      assert.deepEqual(outside(after), outside(before));
    }
  },
  FLAT,
);

pageTest(
  "in a wrapping world, a press outside the box or near its floor stays on its own side",
  async (tab) => {
    const { page } = tab;
    await tab.open({ ...BOX, "world.edges": "wrap", "camera.zoom": 0.6 });
    await tab.press("Add boids");
    const outside = await spotOf(tab, [-60, -40]);
    for (let count = 1; count <= 8; count++) {
      await page.mouse.click(...outside);
      await becomes(tab, "count", count);
    }
    const ring = page.locator(".reach");
    const [center, radius] = [await centerOf(ring), (await ring.boundingBox()).width / 2];
    assert.ok(distance(center, await spotOf(tab, [40, 40])) < 5, "the ring shows where they go");
    for (const spot of await drawnSpots(tab)) assert.ok(distance(spot, center) < radius + 8);

    await tab.open({ ...DEEP, "world.edges": "wrap" });
    await command(tab, "add_predator", { x: 500, y: 20, z: 740 });
    const floor = meanOf(await drawnSpots(tab));
    await command(tab, "set", { key: "predators.count", value: 0 });
    await tab.press("Add a predator");
    await page.mouse.click(...floor);
    await becomes(tab, "predators.count", 1);
    assert.ok(distance(meanOf(await drawnSpots(tab)), floor) < 10);
  },
  FLAT,
);

pageTest(
  "a held Scare goes along with a camera that follows the flock, and in 3D finds the flock's depth",
  async (tab) => {
    const { page } = tab;
    await tab.open({ count: 30, "world.edges": "open", "start.heading": "aligned", "fear.weight": 0 });
    const spot = await centerOf(page.locator(".sky"));
    const under = () => page.evaluate((at) => window.volery.stage.pointAt(...at), spot);
    const first = await under();
    await page.mouse.move(...spot);
    await page.mouse.down();
    await becomes(tab, "pointer.mode", "scare");
    await tab.step(200);
    const [now, reach] = [await under(), await tab.value("pointer.radius")];
    assert.ok(distance(now, first) > 2 * reach, "the camera has moved");
    await becomes(tab, "pointer.x", (x) => Math.abs(x - now[0]) < 0.15 * reach);
    await becomes(tab, "pointer.y", (y) => Math.abs(y - now[1]) < 0.15 * reach);
    await page.mouse.up();

    await tab.open(DEEP);
    await command(tab, "add_boids", { x: 600, y: 450, z: 720, count: 20, radius: 20 });
    await page.mouse.move(...meanOf(await drawnSpots(tab)));
    await page.mouse.down();
    await becomes(tab, "pointer.z", (z) => Math.abs(z - 720) < 30);
  },
  FLAT,
);

pageTest(
  "a placed attractor is seen, even in a scene without marks",
  async (tab) => {
    await tab.open({ ...BOX, "look.marks": false });
    await tab.press("Place an attractor");
    const spot = await spotOf(tab, [300, 200]);
    await tab.page.mouse.click(...spot);
    await becomes(tab, "influences", 1);
    assert.ok((await drawnSpots(tab)).some((drawn) => distance(drawn, spot) < 6));
    assert.match(await tab.notice(), /Marks are now on/);
  },
  FLAT,
);
