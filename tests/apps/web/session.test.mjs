// No work is lost: the address, reload, Back, undo, links, files, lessons, Place again and changing the model.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { deflateRawSync } from "node:zlib";
import { becomes, PHONE, spotOf } from "./gestures.mjs";
import { hashOf, pageTest, pageUrl, scratch } from "./page.mjs";
import { randomSource } from "./random.mjs";

const plain = { webgl: false, viewport: { width: 900, height: 560 } };
const withClipboard = { ...plain, permissions: ["clipboard-read", "clipboard-write"] };

const control = (tab, key, part) => tab.page.locator(`[data-key="${key}"] ${part}`).first();
const titled = (tab, title) => tab.page.waitForFunction((start) => document.title.startsWith(start), title);
const valuesOf = (tab, ...keys) => Promise.all(keys.map((key) => tab.value(key)));

async function arrive(tab, step) {
  await tab.page.waitForSelector(`#status[data-step="${step}"]`, { state: "attached" });
  return tab.state();
}

async function type(tab, key, value) {
  await control(tab, key, ".control-head input").fill(String(value));
  await tab.page.keyboard.press("Tab");
  await becomes(tab, key, value);
}

async function choose(tab, key, choice) {
  await control(tab, key, "select").selectOption(choice);
  await becomes(tab, key, choice);
}

async function unfold(tab, ...groups) {
  for (const group of groups)
    await tab.page.locator(`details[data-group="${group}"]`).evaluate((node) => (node.open = true));
}

/** Clicks each point with a tool, and waits for the key that counts what it makes. */
async function place(tab, tool, key, ...points) {
  await tab.press(tool);
  for (const point of points) {
    const before = await tab.value(key);
    await tab.state();
    await tab.page.mouse.click(...(await spotOf(tab, point)));
    await becomes(tab, key, (now) => now > before);
  }
}

const draw = (tab, ...xs) => place(tab, "Draw obstacles", "obstacles.list", ...xs.map((x) => [x, 300]));

async function copy(tab, name) {
  await tab.page.locator("#shared-outcome").evaluate((node) => node.replaceChildren());
  await tab.press(name);
  await tab.page.locator("#shared-outcome", { hasText: "Copied" }).waitFor();
  return tab.page.evaluate(() => navigator.clipboard.readText());
}

/** Waits until the tab's history entry holds this many obstacles. */
const saved = (tab, obstacles) =>
  tab.page.waitForFunction(
    (count) => history.state?.work?.snapshot.placed.lists["obstacles.list"].length === count,
    obstacles,
  );

async function reload(tab) {
  await tab.page.reload();
  await tab.page.waitForSelector("#status[data-step]", { state: "attached" });
}

pageTest(
  "the address follows the set-up, and reload, Back and Forward return to the work",
  async (tab) => {
    const { page } = tab;
    await tab.visit("#scene=gnats");
    await tab.showPanel("Scenes");
    await page.locator('[data-scene="hunting"]').click();
    await page.waitForURL(/#scene=hunting$/);
    await tab.showPanel("Tune");
    await type(tab, "alignment.weight", 2.5);
    await page.waitForURL((url) => url.hash !== "#scene=hunting");
    assert.equal(
      hashOf(page.url(), "--steps", "9"),
      hashOf("hunting", "--set", "alignment.weight=2.5", "--steps", "9"),
    );
    await tab.step(12);
    await draw(tab, 200, 500);
    const work = await tab.state();
    await saved(tab, 2);

    await reload(tab);
    assert.deepEqual(await tab.state(), work);
    assert.deepEqual(await valuesOf(tab, "alignment.weight", "obstacles.list"), [2.5, 2]);
    await draw(tab, 350);
    const more = await tab.step(3);
    await page.evaluate(() => history.back());
    await titled(tab, "Gnats");
    assert.equal((await tab.state()).hash, hashOf("gnats", "--steps", "0"));
    await page.evaluate(() => history.forward());
    await titled(tab, "Hunting");
    assert.deepEqual([await tab.state(), await tab.value("obstacles.list")], [more, 3]);
    await tab.press("Restart");
    assert.deepEqual(await valuesOf(tab, "alignment.weight", "obstacles.list"), [2.5, 0]);
  },
  plain,
);

pageTest(
  "a flock too large for the history reloads at its start, among its drawings",
  async (tab) => {
    await tab.open({ count: 50_000, "world.width": 8000, "world.height": 6000, "look.trails": 0 });
    await tab.page.evaluate(() => window.volery.command("add_obstacle", { x: 900, y: 700 }));
    await saved(tab, 1);
    await reload(tab);
    assert.deepEqual(await valuesOf(tab, "count", "obstacles.list.0.x"), [50_000, 900]);
  },
  { ...plain, slow: true },
);

pageTest(
  "undo takes back one drag at a time, and redo returns it",
  async (tab) => {
    const { page } = tab;
    await tab.visit();
    const undo = page.getByRole("button", { name: "Undo" });
    assert.ok(await undo.isDisabled());
    const moment = async () => [
      await tab.state(),
      ...(await valuesOf(tab, "cohesion.weight", "obstacles.list", "model")),
    ];
    const moments = [];
    const drag = async ([x, y], across) => {
      await page.mouse.move(x, y);
      await page.mouse.down();
      await page.mouse.move(x + across, y, { steps: 4 });
      await page.mouse.up();
    };
    await tab.step(3);
    moments.push(await moment());
    const slider = await control(tab, "cohesion.weight", "input[type=range]").boundingBox();
    await drag([slider.x + slider.width * 0.6, slider.y + slider.height / 2], slider.width * 0.5);
    await becomes(tab, "cohesion.weight", 5);
    await tab.step(3);
    moments.push(await moment());
    await tab.press("Draw obstacles");
    const [from, to] = [await spotOf(tab, [200, 300]), await spotOf(tab, [280, 300])];
    await drag(from, to[0] - from[0]);
    await becomes(tab, "obstacles.list", 6);
    moments.push(await moment());
    await tab.press("Restart");
    moments.push(await moment());
    await choose(tab, "model", "vicsek");
    moments.push(await moment());

    const reaches = async (index) => {
      await page.waitForFunction(
        (hash) => document.getElementById("status").dataset.hash === hash,
        moments[index][0].hash,
      );
      await becomes(tab, "obstacles.list", moments[index][2]);
      assert.deepEqual(await moment(), moments[index]);
    };
    for (const index of [3, 2, 1, 0]) {
      await (index % 2 ? undo.click() : page.keyboard.press("Control+z"));
      await reaches(index);
    }
    assert.ok(await undo.isDisabled());
    for (const index of [1, 2]) {
      await (index % 2 ? tab.press("Redo") : page.keyboard.press("Control+Shift+z"));
      await reaches(index);
    }
    await type(tab, "vision.radius", 40);
    assert.ok(await page.getByRole("button", { name: "Redo" }).isDisabled());
  },
  plain,
);

pageTest(
  "a finger undoes a tap on a phone",
  async (tab) => {
    await tab.open({ count: 0 });
    await tab.page.getByRole("button", { name: "Add boids" }).tap();
    for (const count of [1, 2]) {
      await tab.page.touchscreen.tap(...(await spotOf(tab, [250 * count, 300])));
      await becomes(tab, "count", count);
    }
    await tab.page.getByRole("button", { name: "Undo" }).tap();
    await becomes(tab, "count", 1);
  },
  PHONE,
);

pageTest(
  "a file saved at step 0 keeps the weight of a rule that is switched off",
  async (tab, newTab) => {
    const rule = ({ page }) => page.getByRole("switch", { name: "Alignment rule" });
    await tab.open({ count: 60 });
    await type(tab, "alignment.weight", 2.5);
    await rule(tab).click();
    await becomes(tab, "alignment.weight", 0);
    await tab.press("Restart");
    await tab.showPanel("Share");
    const file = await tab.download(() => tab.press("Save scene"));

    const reader = await newTab();
    await reader.visit("#scene=empty-sky");
    await reader.page.locator(".sharing input[type=file]").setInputFiles(file);
    await titled(reader, "Flocking");
    await becomes(reader, "alignment.weight", 0);
    await reader.showPanel("Tune");
    await rule(reader).click();
    await becomes(reader, "alignment.weight", 2.5);
  },
  plain,
);

pageTest(
  "a paused link and a saved file open as they were left, and a lesson keeps its drawings",
  async (tab, newTab) => {
    await tab.open({ count: 60 });
    await tab.step(4);
    await type(tab, "alignment.weight", 2);
    await tab.page.getByRole("switch", { name: "Alignment rule" }).click();
    await type(tab, "cohesion.weight", 3);
    await draw(tab, 200, 400, 600);
    await tab.step(2);
    await tab.page.mouse.click(...(await spotOf(tab, [400, 300])), { button: "right" });
    await becomes(tab, "obstacles.list", 2);
    const left = await tab.step(4);
    await tab.showPanel("Share");
    const link = await copy(tab, "Copy link");
    const file = await tab.download(() => tab.press("Save scene"));
    await tab.page.getByText("Put it in a lesson").click();
    const lesson = await copy(tab, "Copy lesson link");

    const reader = await newTab();
    const openFile = async () => {
      await reader.visit("#scene=empty-sky", { playing: true });
      await reader.page.locator(".sharing input[type=file]").setInputFiles(file);
      await titled(reader, "Flocking");
    };
    for (const [open, restarted] of [
      [() => reader.visit(link, { playing: true }), 0],
      [openFile, 0],
      [() => reader.visit(lesson, { playing: true }), 2],
    ]) {
      await open();
      await reader.page.getByRole("button", { name: "Resume" }).waitFor();
      assert.deepEqual(await arrive(reader, left.step), left);
      await reader.page.getByRole("switch", { name: "Alignment rule", checked: false }).click();
      await becomes(reader, "alignment.weight", 2);
      await type(reader, "alignment.weight", -1);
      const keys = ["alignment.weight", "cohesion.weight", "obstacles.list"];
      if (restarted === 0) {
        await reader.press("Place again");
        await reader.step(15);
        assert.deepEqual(await valuesOf(reader, ...keys), [-1, 3, 2]);
      }
      await reader.press("Restart");
      await reader.step(15);
      assert.deepEqual(await valuesOf(reader, ...keys), [-1, 3, restarted]);
    }
  },
  withClipboard,
);

pageTest(
  "a reloaded lesson is still a lesson, with the reader's values",
  async (tab) => {
    await tab.visit("#controls=alignment.weight");
    await tab.page.waitForURL(/#scene=flocking&controls=alignment.weight$/);
    await type(tab, "alignment.weight", -1);
    await tab.page.waitForURL((url) => !url.hash.includes("flocking"));
    await reload(tab);
    assert.deepEqual([await tab.value("alignment.weight"), await tab.page.getByRole("tab").count()], [-1, 0]);
  },
  plain,
);

pageTest(
  "a lesson from 1.0.0 does not replay the teacher's sliders over the reader's",
  async (tab) => {
    const timeline = [
      { step: 3, key: "alignment.weight", value: 2 },
      { step: 4, action: "add_obstacle", x: 100, y: 100 },
      { step: 5, key: "cohesion.weight", value: 3 },
    ];
    const scene = deflateRawSync(JSON.stringify({ format: 1, count: 20, timeline })).toString("base64url");
    await tab.visit(`#scene=${scene}&step=8&controls=alignment.weight`);
    await arrive(tab, 8);
    await type(tab, "alignment.weight", -1);
    await tab.press("Restart");
    assert.equal(await tab.value("cohesion.weight"), 3);
    await tab.step(10);
    assert.deepEqual(await valuesOf(tab, "alignment.weight", "obstacles.list"), [-1, 1]);
  },
  plain,
);

pageTest(
  "Place again keeps the drawings and brings back the eaten, and Restart then drops the drawings",
  async (tab) => {
    const start = await tab.open("hunting", { "predators.catch_radius": 40 });
    await draw(tab, 200, 600);
    await place(tab, "Add boids", "count", [400, 100]);
    assert.ok((await tab.step(200)).count < start.count);
    await tab.press("Place again");
    assert.deepEqual(await valuesOf(tab, "count", "obstacles.list"), [start.count, 2]);
    await type(tab, "seed", 5);
    assert.equal(await tab.value("obstacles.list"), 2);
    await type(tab, "seed", 1);
    await tab.press("Restart");
    assert.deepEqual([await tab.state(), await tab.value("obstacles.list")], [start, 0]);
  },
  plain,
);

pageTest(
  "a list that is edited in Tune restarts as Tune shows it",
  async (tab) => {
    await tab.open({ count: 10 });
    await place(tab, "Place an attractor", "influences", [200, 150]);
    await draw(tab, 100, 300, 500);
    await unfold(tab, "Influences", "influences.0", "Obstacles");
    await type(tab, "influences.0.weight", 7);
    await tab.press("Obstacle list: remove the last");
    await becomes(tab, "obstacles.list", 2);
    const keys = [
      "influences.0.x",
      "influences.0.radius",
      "influences.0.weight",
      "obstacles.list",
      "obstacles.list.1.x",
    ];
    const shown = await valuesOf(tab, ...keys);
    await tab.press("Restart");
    assert.deepEqual(await valuesOf(tab, ...keys), shown);
    await tab.press("Remove all obstacles");
    await tab.press("Restart");
    assert.equal(await tab.value("obstacles.list"), 0);
  },
  plain,
);

pageTest(
  "another model gets what was chosen, rescaled, and the page says what it could not keep",
  async (tab) => {
    const chosen = { count: 77, "world.edges": "bounce", dimensions: 2, "neighbors.rule": "nearest" };
    await tab.open("fish-and-sharks", chosen);
    await draw(tab, 200);
    await tab.page.mouse.wheel(0, -600);
    await becomes(tab, "camera.x", (x) => x !== null);
    const across = (await tab.value("obstacles.list.0.x")) / 800;
    await choose(tab, "model", "vicsek");
    assert.match(await tab.notice(), /rescaled.*vicsek lacks them: .*Separation radius/);
    assert.deepEqual(await valuesOf(tab, ...Object.keys(chosen)), Object.values(chosen));
    // Vicsek's box is 10 by 10 where this was 800 by 600, its vision 1 for 50, and its speed 0.03 for 3.
    assert.deepEqual(
      await valuesOf(
        tab,
        "predators.speed",
        "fear.radius",
        "obstacles.list.0.radius",
        "camera.x",
        "camera.zoom",
      ),
      [0.04, 0.9, 0.25, null, 1],
    );
    assert.ok(Math.abs((await tab.value("obstacles.list.0.x")) / 10 - across) < 1e-4);

    await tab.open();
    await choose(tab, "model", "couzin");
    assert.match(await tab.notice(), /Boids: 100, Dimensions: 3, Edges: open/);
  },
  plain,
);

pageTest(
  "a leader follows the count, and relations follow their species",
  async (tab) => {
    await tab.open("spin-turn");
    await type(tab, "count", 50);
    assert.equal(await tab.value("leaders.0.boid"), 49);
    await choose(tab, "model", "proportional");
    assert.deepEqual(await valuesOf(tab, "count", "leaders.0.boid"), [50, 49]);
    await type(tab, "count", 512);
    await tab.press("Restart");
    assert.equal(await tab.value("leaders.0.boid"), 498);

    await tab.open("two-species");
    await type(tab, "count", 10);
    await unfold(tab, "Species", "species.1");
    await type(tab, "species.1.name", "herring");
    assert.deepEqual(await valuesOf(tab, "relations.0.other", "relations.1.species"), ["herring", "herring"]);
    await tab.step(900);
    assert.equal(await tab.value("relations.1.avoid"), 0, "the scene's own timeline still plays");
    await tab.press("Species: remove the last");
    await becomes(tab, "species", 1);
    await tab.step(900);
    assert.equal(await tab.value("relations"), 0);
  },
  plain,
);

pageTest(
  "a rule that its slider or the scene turned off gets its old weight back",
  async (tab) => {
    const switchOn = async (weight) => {
      await tab.page.getByRole("switch", { name: "Alignment rule", checked: false }).click();
      await becomes(tab, "alignment.weight", weight);
    };
    await tab.open("polarized");
    await type(tab, "count", 5);
    await tab.step(1800);
    await switchOn(3);
    await type(tab, "alignment.weight", 2.2);
    await type(tab, "alignment.weight", 0);
    await tab.press("Restart");
    await switchOn(2.2);
  },
  plain,
);

pageTest(
  "a browser that refuses history and storage does no harm, and an embed leaves its host's history alone",
  async (tab, newTab) => {
    await tab.page.addInitScript(() => {
      const refuse = () => {
        throw new DOMException("refused", "SecurityError");
      };
      Object.assign(History.prototype, { pushState: refuse, replaceState: refuse });
      for (const name of ["localStorage", "sessionStorage"])
        Object.defineProperty(window, name, { get: refuse });
    });
    await tab.open("ring");
    await type(tab, "alignment.weight", 2);
    await tab.press("Restart");
    assert.equal((await tab.step(5)).hash, hashOf("ring", "--set", "alignment.weight=2", "--steps", "5"));
    assert.equal(await tab.page.locator(".notice").textContent(), "");

    const { page } = await newTab();
    const source = `${pageUrl}?paused#scene=ring`;
    const host = join(scratch, "host.html");
    writeFileSync(
      host,
      `<!doctype html><link rel="icon" href="data:,"><iframe src="${source}" width=850 height=500></iframe>`,
    );
    await page.goto(`file://${host}`);
    const frame = page.frames()[1];
    await frame.waitForSelector("#status[data-step]", { state: "attached" });
    const entries = await page.evaluate(() => history.length);
    await frame.evaluate(async () => {
      await window.volery.openBuiltIn("gnats");
      await window.volery.set("count", "9");
      await new Promise((resolve) => setTimeout(resolve, 600));
    });
    assert.deepEqual(await frame.evaluate(() => [history.length, history.state, location.href]), [
      entries,
      null,
      source,
    ]);
  },
  plain,
);

/** The keys whose controls do not show the value in force. */
const wrongControls = (page) =>
  page.evaluate(async () => {
    const fields = [...document.querySelectorAll(".control .control-head :is(select, [type=number])")];
    const keys = fields.map((field) => field.closest("[data-key]").dataset.key);
    const values = await window.volery.engine.ask("values", keys);
    return keys.filter((_, index) => {
      const [{ value }, { text, number }] = [fields[index], values[index]];
      return text === null ? Math.abs(value - number) > 1e-3 * Math.abs(number) : value !== text;
    });
  });

pageTest(
  "after random actions, the controls show what flies, and the address flies what Restart does",
  async (tab) => {
    const { page } = tab;
    const random = randomSource(17);
    const call = (method, ...given) =>
      page.evaluate(([name, rest]) => window.volery[name](...rest), [method, given]);
    const point = async () => ({ x: ((await tab.value("world.width")) * random.below(10)) / 10, y: 1 });
    const actions = [
      () => type(tab, "count", 5 + random.below(40)),
      () => type(tab, "vision.angle", 100 + random.below(200)),
      () => choose(tab, "world.edges", random.pick(["wrap", "turn", "bounce"])),
      () => choose(tab, "model", random.pick(["proportional", "reynolds", "vicsek", "couzin"])),
      async () => call("command", random.pick(["add_obstacle", "add_boids", "add_predator"]), await point()),
      () => tab.press(random.pick(["Restart", "Place again", "Reset all"])),
      () => call(random.pick(["undo", "undo", "redo"])),
      () => call("openBuiltIn", random.pick(["rocks", "two-species", "fish-and-sharks"])),
      () => tab.step(3),
    ];
    await tab.open("rocks");
    for (let done = 0; done < 40; done++) {
      await random.pick(actions)();
      // The controls are refreshed several times a second.
      const deadline = Date.now() + 30_000;
      let wrong;
      do wrong = await wrongControls(page);
      while (wrong.length > 0 && Date.now() < deadline);
      assert.deepEqual(wrong, [], `after action ${done}`);
    }
    await type(tab, "seed", 123);
    await tab.press("Restart");
    const { hash } = await tab.state();
    await page.waitForFunction(() => history.state?.work?.snapshot.state.setup.values.get("seed") === "123");
    assert.equal(hashOf(page.url(), "--steps", "0"), hash);
  },
  plain,
);

pageTest(
  "Back returns to a paused scene paused",
  async (tab) => {
    const { page } = tab;
    await tab.visit("#scene=gnats");
    const left = await tab.step(5);
    await page.evaluate(async () => {
      await window.volery.openBuiltIn("hunting");
      window.volery.play(true);
    });
    await titled(tab, "Hunting");
    await page.evaluate(() => history.back());
    await titled(tab, "Gnats");
    assert.equal(await page.evaluate(() => window.volery.playing), false);
    assert.deepEqual(await tab.state(), left);
  },
  plain,
);
