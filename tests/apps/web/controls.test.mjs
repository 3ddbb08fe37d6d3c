// The controls, the gallery and the transport, held against the program's flights.

import assert from "node:assert/strict";
import { hashOf, pageTest, volery } from "./page.mjs";

const control = (tab, key, part) => tab.page.locator(`[data-key="${key}"] ${part}`).first();

async function type(tab, key, value) {
  await control(tab, key, "input[type=number]").fill(String(value));
  await tab.page.keyboard.press("Tab");
}

/** Opens every group of controls, and those inside them. */
async function unfold(tab) {
  const closed = tab.page.locator("details[data-group]:not([open])");
  while ((await closed.count()) > 0) {
    await closed.evaluateAll((groups) => groups.forEach((group) => (group.open = true)));
    await tab.state();
    await tab.page.waitForTimeout(20);
  }
}

pageTest("a control changes the flight as --set does", async (tab) => {
  const fliesAs = async (...settings) => {
    await tab.state();
    await tab.state(); // a restart takes two answers
    const words = settings.flatMap((setting) => ["--set", setting]);
    assert.equal((await tab.step(20)).hash, hashOf("--steps", "20", ...words), settings.join(" "));
    await tab.press("Reset all");
    await tab.state();
  };
  await tab.open();
  await unfold(tab);
  await fliesAs();
  await type(tab, "alignment.weight", 0);
  await fliesAs("alignment.weight=0");
  await control(tab, "vision.radius", "input[type=range]").fill("800");
  await tab.state();
  const radius = await tab.value("vision.radius");
  assert.notEqual(radius, 50);
  await fliesAs(`vision.radius=${radius}`);
  for (const [key, choice] of [
    ["model", "reynolds"],
    ["neighbors.rule", "nearest"],
    ["world.edges", "wrap"],
    ["obstacles.layout", "rocks"],
  ]) {
    await control(tab, key, "select").selectOption(choice);
    await tab.press("Restart");
    await fliesAs(`${key}=${choice}`);
  }
  await type(tab, "predators.count", 2);
  await tab.press("Restart");
  await fliesAs("predators.count=2");
  await tab.page.evaluate(() => (crypto.getRandomValues = (numbers) => numbers.fill(777)));
  await tab.press("Roll a new seed");
  await fliesAs("seed=777");

  await tab.press("Species: add");
  await tab.press("Species: add");
  await tab.page.waitForSelector('[data-group="species.1"]');
  await unfold(tab);
  await type(tab, "species.1.speed.max", 5);
  await tab.press("Restart");
  await fliesAs("species=2", "species.1.speed.max=5");

  await type(tab, "vision.angle", 999);
  assert.match(await tab.notice(), /vision\.angle.*360/);
  await type(tab, "count", 1_000_001);
  assert.match(await tab.notice(), /million/);
  await fliesAs();
});

pageTest("every key of every model has a labelled control that sets it", async (tab) => {
  await tab.open({ count: 20 });
  const models = await tab.page.evaluate(() => window.volery.tables.models.map(({ name }) => name));
  const worked = new Set();
  for (const model of models) {
    await tab.open({ model, count: 20 });
    await unfold(tab);
    const { faults, keys } = await tab.page.evaluate(
      async (done) => {
        const session = window.volery;
        const wanted = session.tables.parameters.filter(
          ({ key, type }) =>
            type !== "list" &&
            !/#|^(format|title|description)$/.test(key) &&
            session.tables.applies(key, session.model),
        );
        const faults = [];
        const set = session.set;
        for (const { key, choices, live } of wanted) {
          const field = document.querySelector(`[data-key="${key}"] .control-head :is(input, select)`);
          const help = document.getElementById(field?.getAttribute("aria-describedby"));
          if (!field?.labels[0]?.textContent || !help?.textContent) faults.push(`${key} is not labelled`);
          if (!field || done.includes(key)) continue;
          const asked = new Promise((resolve) => (session.set = (...given) => resolve(given)));
          const value = { select: choices[0], color: "#123456", checkbox: "true" }[field.type.split("-")[0]];
          Object.assign(field, { value: value ?? "1", checked: true });
          field.dispatchEvent(new Event(field.type === "color" ? "input" : "change"));
          if (String(await asked) !== `${key},${value ?? 1}`) faults.push(`${key} sets ${await asked}`);
          if (live === help.textContent.includes("flight again"))
            faults.push(`${key} misstates whether it is live`);
        }
        session.set = set;
        return { faults, keys: wanted.map(({ key }) => key) };
      },
      [...worked],
    );
    assert.deepEqual(faults, []);
    keys.forEach((key) => worked.add(key));
  }
  assert.ok(worked.size > 80);
  const unnamed = await tab.page.evaluate(() =>
    [...document.querySelectorAll(":is(button, input, select, textarea):not([type=file])")]
      .filter((node) => !(node.ariaLabel || node.labels[0]?.textContent || node.textContent))
      .map((node) => node.outerHTML),
  );
  assert.deepEqual(unnamed, []);
});

pageTest("each card of the gallery opens the scene that the program flies", async (tab) => {
  await tab.open();
  const names = JSON.parse(volery("scenes", "--json")).map(({ name }) => name);
  const hashes = await tab.page.evaluate(async (wanted) => {
    const session = window.volery;
    const found = [];
    for (const name of wanted) {
      const opened = new Promise((resolve) => session.on("scene", resolve));
      document.querySelector(`.card[data-scene="${name}"]`).click();
      await opened;
      void session.engine.ask("advance", 3);
      found.push((await session.engine.ask("frame", true)).hash);
    }
    return found;
  }, names);
  names.forEach((name, index) => assert.equal(hashes[index], hashOf(name, "--steps", "3"), name));
});

const pastStep = (tab, step) =>
  tab.page.waitForFunction((least) => Number(document.getElementById("status").dataset.step) > least, step);

pageTest("the flock flies on arrival, and obeys the transport and the keys", async (tab) => {
  const { keyboard } = tab.page;
  await tab.visit("", { playing: true });
  await pastStep(tab, 3);
  await tab.press("Pause");
  const { step } = await tab.state();
  await tab.press("One step");
  await keyboard.press(".");
  const stepped = await tab.state();
  assert.deepEqual([stepped.step, stepped.hash], [step + 2, hashOf("--steps", String(step + 2))]);
  await tab.press("Resume");
  await pastStep(tab, step + 3);
  await tab.press("Stop");
  await tab.page.getByRole("button", { name: "Start", exact: true }).waitFor();
  assert.equal((await tab.state()).hash, hashOf("--steps", "0"));

  await keyboard.press("]");
  assert.equal(await tab.page.getByLabel("Steps a second").inputValue(), "240");
  await keyboard.press("3");
  assert.equal(
    await tab.page.locator(".toolbar [aria-pressed=true]").getAttribute("aria-label"),
    "Add boids",
  );
  await keyboard.press("f");
  await tab.page.waitForFunction(() => document.fullscreenElement !== null);
  await keyboard.press("f");
  await keyboard.press("?");
  assert.match(await tab.page.locator("dialog").textContent(), /Pause or resume/);
  await tab.press("Close");
  const paper = () => tab.page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await paper();
  await tab.press("Light or dark");
  assert.notEqual(await paper(), light);
});

pageTest("the pace follows the clock, however often the screen is drawn", async (tab) => {
  await tab.open({ count: 10 });
  // The worker's clock is replaced, so that the test depends on no timing.
  const [worker] = tab.page.workers();
  await worker.evaluate(() => {
    globalThis.clock = 0;
    performance.now = () => globalThis.clock;
  });
  for (const [pace, frames] of [
    [20, 6],
    [60, 6],
    [60, 14],
    [240, 6],
    [1000, 6],
  ]) {
    await tab.press("Restart");
    await tab.page.getByLabel("Steps a second").selectOption(String(pace));
    await tab.press("Start");
    for (let frame = 1; frame <= frames; frame++) {
      await worker.evaluate((passed) => (globalThis.clock += passed), 102.5 / frames);
      const due = Math.ceil((0.1025 * pace * frame) / frames);
      let step = 0;
      for (let tries = 0; tries < 1000 && step < due; tries++) ({ step } = await tab.state());
      assert.equal(step, due, `${pace} a second, on frame ${frame} of ${frames}`);
    }
    await tab.press("Pause");
  }
});

pageTest(
  "with reduced motion, the page arrives on a still flock",
  async (tab) => {
    await tab.visit("", { playing: true });
    await pastStep(tab, 0);
    assert.equal((await tab.state()).hash, hashOf("--steps", "200"));
  },
  { reducedMotion: "reduce" },
);

pageTest("a scene opens even while the last one's step never ends", async (tab) => {
  await tab.open({ count: 10 });
  const [worker] = tab.page.workers();
  await worker.evaluate(() => void (globalThis.onmessage = null));
  assert.equal((await tab.open("ring")).hash, hashOf("ring", "--steps", "0"));
  assert.equal((await tab.step(2)).hash, hashOf("ring", "--steps", "2"));
});

pageTest(
  "the doves of roost take off, follow the path, form the logo and land as in the program",
  async (tab) => {
    const commands = JSON.parse(volery("scenes", "roost")).timeline.flatMap((command, index) =>
      Object.entries(command).map(([field, value]) => [`timeline.${index}.${field}`, value]),
    );
    await tab.open("roost", { count: 40, ...Object.fromEntries(commands) });
    assert.equal((await tab.step(1800)).hash, hashOf("roost", "--count", "40", "--steps", "1800"));
  },
  { webgl: false, slow: true },
);
