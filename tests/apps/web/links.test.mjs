// Links and scene files carry a flight between tabs and the program, and bad ones do no harm.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deflateRawSync } from "node:zlib";
import { hashOf, pageTest, pageUrl, scratch, volery } from "./page.mjs";

const MARKUP = '<img src="x" onerror="console.error(1)"></script>';

const pack = (text) => deflateRawSync(text).toString("base64url");
const linkTo = (scene) => `#scene=${pack(JSON.stringify(scene))}`;
const follow = (tab, link) => tab.page.evaluate((hash) => (location.hash = hash), link);
const titled = (tab, title) => tab.page.waitForFunction((start) => document.title.startsWith(start), title);

function write(name, contents) {
  writeFileSync(join(scratch, name), contents);
  return join(scratch, name);
}

async function arrive(tab, step) {
  await tab.page.waitForSelector(`#status[data-step="${step}"]`, { state: "attached" });
  return tab.state();
}

async function copy(tab, name) {
  await tab.press(name);
  await tab.page.locator("#shared-outcome", { hasText: "Copied" }).waitFor();
  return tab.page.evaluate(() => navigator.clipboard.readText());
}

async function drag(tab, tool) {
  await tab.page.locator(".toolbar").getByRole("button", { name: tool }).first().click();
  const { x, y, width, height } = await tab.page.locator(".sky").boundingBox();
  await tab.page.mouse.move(x + width * 0.4, y + height * 0.45);
  await tab.page.mouse.down();
  await tab.step(3);
  await tab.page.mouse.move(x + width * 0.6, y + height * 0.55);
  await tab.step(3);
  await tab.page.mouse.up();
}

const plain = { webgl: false, viewport: { width: 840, height: 500 } };
const withClipboard = { ...plain, permissions: ["clipboard-read", "clipboard-write"] };

pageTest(
  "a link replays sliders and tools in another tab and in the program",
  async (tab, newTab) => {
    await tab.open({ count: 120 });
    await tab.step(5);
    await tab.page.locator('[data-key="cohesion.weight"] .range').click();
    for (const tool of [/scare/i, /add boids/i, /obstacle/i]) await drag(tab, tool);
    await tab.step(10);
    await tab.showPanel("Share");
    const link = await copy(tab, "Copy link");
    const flown = await tab.state(); // only now, since a stroke's last obstacles may have come after the steps

    const scene = JSON.parse(volery("scenes", link));
    for (const kind of ["cohesion.weight", "scare", "add_boids", "add_obstacle"])
      assert.ok(
        scene.timeline.some(({ key, action }) => key === kind || action === kind),
        kind,
      );
    assert.equal(hashOf(link), flown.hash);
    const file = await tab.download(() => tab.press("Save scene"));
    assert.equal(hashOf(file, "--steps", String(flown.step)), flown.hash);

    await tab.page.getByText("Put it in a lesson").click();
    await tab.page.locator('.choices input[value="separation.weight"]').uncheck();
    await tab.page.locator("#shared-outcome").evaluate((node) => node.replaceChildren());
    const code = await copy(tab, "Copy embed code");
    await tab.page.locator("#shared-outcome").evaluate((node) => node.replaceChildren());
    assert.equal(await copy(tab, "Copy lesson link"), `${link}&controls=alignment.weight,cohesion.weight`);

    const other = await newTab();
    await other.visit(link);
    assert.deepEqual(await arrive(other, flown.step), flown);

    await other.page.goto(
      `file://${write("lesson.html", `<!doctype html><link rel="icon" href="data:,">${code}`)}`,
    );
    const lesson = other.page.frameLocator("iframe");
    await lesson.locator('[data-key="cohesion.weight"]').waitFor();
    const keys = await lesson
      .locator("[data-key]")
      .evaluateAll((nodes) => nodes.map((node) => node.dataset.key));
    assert.deepEqual(keys, ["alignment.weight", "cohesion.weight"]);
    assert.equal(await lesson.getByRole("tab").count(), 0);

    const sky = lesson.locator(".sky");
    const wheelIsCaught = (ctrlKey) =>
      sky.evaluate(
        (node, held) => !node.dispatchEvent(new WheelEvent("wheel", { ctrlKey: held, cancelable: true })),
        ctrlKey,
      );
    assert.deepEqual([await wheelIsCaught(false), await wheelIsCaught(true)], [false, true]);
    await sky.press("?");
    assert.doesNotMatch(await lesson.locator("dialog").textContent(), /Erase boids/);
  },
  withClipboard,
);

pageTest(
  "a mesh goes from its file to the page, and comes back in a link and in a scene file",
  async (tab) => {
    const corners = Array.from(
      { length: 2400 },
      (_, i) => `v ${[1, 2, 3].map((k) => 150 * Math.sin(k * i * 0.01 + k + (i % 3) * 0.2)).join(" ")}\n`,
    );
    const faces = Array.from({ length: 800 }, (_, i) => `f ${3 * i + 1} ${3 * i + 2} ${3 * i + 3}\n`);
    write("ribbon.obj", [...corners, ...faces].join(""));
    const obstacles = { list: [{ shape: "mesh", file: "ribbon.obj" }] };
    const scene = write(
      "ribbon.json",
      JSON.stringify({ format: 2, title: "Ribbon", dimensions: 3, count: 60, obstacles }),
    );
    await tab.visit(volery("explore", scene).trim());
    await titled(tab, "Ribbon");
    const { hash } = await tab.step(30);
    assert.equal(hash, hashOf(scene, "--steps", "30"));
    await tab.showPanel("Share");
    const link = await copy(tab, "Copy link");
    assert.ok(link.length > 8192);
    assert.equal(hashOf(link), hash);
    const saved = await tab.download(() => tab.press("Save scene"));
    assert.deepEqual(
      JSON.parse(readFileSync(saved, "utf8")).assets,
      JSON.parse(volery("scenes", scene)).assets,
    );
    assert.equal(hashOf(saved, "--steps", "30"), hash);
  },
  withClipboard,
);

pageTest(
  "every built-in scene is read and saved as the program does it",
  async (tab) => {
    await tab.visit();
    await tab.showPanel("Share");
    const saved = await tab.page.evaluate(async () => {
      const session = window.volery;
      const save = [...document.querySelectorAll("button")].find((node) => node.textContent === "Save scene");
      HTMLAnchorElement.prototype.click = () => {};
      const texts = {};
      for (const { dataset } of document.querySelectorAll("[data-scene]")) {
        await session.openBuiltIn(dataset.scene);
        const blob = await new Promise((resolve) => {
          URL.createObjectURL = (made) => (resolve(made), "");
          save.click();
        });
        texts[dataset.scene] = await blob.text();
      }
      return texts;
    });
    for (const { name } of JSON.parse(volery("scenes", "--json")))
      assert.deepEqual(JSON.parse(saved[name]), JSON.parse(volery("scenes", name)), name);
  },
  { ...plain, slow: true },
);

pageTest(
  "a bad link is explained, and the flock stays",
  async (tab) => {
    const before = await tab.open({ count: 20 });
    const whole = linkTo(JSON.parse(volery("scenes", "hunting")));
    const refusedByBoth = [
      [whole.slice(0, -40), /cut short/],
      [`${whole}AAAA`, /damaged/],
      ["#scene=A!B", /damaged/],
      ["#scene=", /cut short/],
      ["#scene=no-such-scene", /no scene called "no-such-scene"/],
      [`${whole}&strokes=${pack(Buffer.from([0, 2, 7, 0, 0]))}`, /damaged/],
      [`${whole}&step=-1`, /step must be a whole number/],
      [`${whole}&step=99999999999999999999`, /step must be a whole number/],
      [`#scene=${pack(Buffer.alloc(97 << 20, " "))}`, /at most 96 MiB/],
      [`#scene=${pack("[".repeat(6e6))}`, /at most 5000000 values/],
      [`#scene=${pack("Dear diary")}`, /JSON/],
      [`#scene=${pack('{"count": 1, "count": 2}')}`, /"count"/],
      [`#scene=${pack('{"__proto__": {"count": 1}}')}`, /unknown key/],
      [linkTo([1]), /one JSON object/],
      [linkTo({ format: 3, again: 1 }), /format/],
      [linkTo({ "vision.radius": 1, vision: { radius: 2 } }), /given twice/],
      [linkTo({ vision: { radus: 1 } }), /did you mean "vision.radius"/],
      [linkTo({ vision: 3 }), /group of keys/],
      [linkTo({ count: [3] }), /cannot be an array/],
      [linkTo({ count: {} }), /cannot be an object/],
      [linkTo({ count: -1 }), /count/],
      [linkTo({ "obstacles.list.0.file": "tower.obj" }), /no file is read here/],
      [linkTo({ "obstacles.list.0.file": "mesh-39ba8b3774cbf770" }), /does not hold/],
      [linkTo({ assets: { "mesh-39ba8b3774cbf770": "AADBKBfeBB" } }), /cut short/],
      [linkTo({ assets: { tower: "AADBKBfeBBUBBDBDF" } }), /name it in a "file" key/],
      [linkTo({ [MARKUP]: 1 }), /<img src/],
    ];
    for (const [link, message] of [...refusedByBoth, [linkTo({ count: 2e6 }), /a million/]]) {
      await follow(tab, link);
      assert.match(await tab.notice(), message);
    }
    assert.deepEqual(await tab.state(), before);
    // A command line holds 128 KiB in one word.
    for (const [link, message] of refusedByBoth.filter(([text]) => text.length < 1 << 17))
      assert.throws(() => volery("run", pageUrl + link), { status: 2, stderr: message });

    await follow(tab, linkTo({ title: MARKUP, description: MARKUP, count: 5 }));
    await titled(tab, MARKUP);
    assert.equal(await tab.page.locator(".caption h2").textContent(), MARKUP);

    await follow(tab, `${linkTo({ title: "Far", count: 50 })}&step=1000000000000`);
    await tab.page.locator("#status", { hasText: "of 1,000,000,000,000" }).waitFor();
    await tab.page.getByRole("button", { name: /^(Start|Resume)$/ }).click();
    await tab.press("Pause");
    const stopped = await tab.state();
    assert.notEqual(stopped.hash, "");
    assert.deepEqual(await tab.state(), stopped);
  },
  plain,
);

pageTest(
  "scene files open as people save them, and long flights become files",
  async (tab) => {
    await tab.visit("#scene=hunting&step=7");
    assert.equal((await arrive(tab, 7)).hash, hashOf("hunting", "--steps", "7"));
    await tab.showPanel("Share");
    const picker = tab.page.locator(".sharing input[type=file]");
    for (const encoding of ["utf8", "utf16le"]) {
      const text = `\uFEFF{\r\n"$schema": "x",\r\n"title": "Möwen ${encoding}",\r\n"vision.radius": 33, "count": 30\r\n}\r\n`;
      const file = write(`${encoding}.json`, Buffer.from(text, encoding));
      await picker.setInputFiles(file);
      await titled(tab, `Möwen ${encoding}`);
      assert.equal((await tab.step(4)).hash, hashOf(file, "--steps", "4"));
    }

    const before = await tab.state();
    await picker.setInputFiles(write("photo.png", Buffer.from([0x89, 0x50, 0x4e, 0x47])));
    assert.match(await tab.notice(), /^photo\.png: a scene is JSON/);
    assert.deepEqual(await tab.state(), before);

    await tab.page.evaluate(() => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File(['{"title": "Dropped"}'], "dropped.json"));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    });
    await titled(tab, "Dropped");

    const timeline = Array.from({ length: 1500 }, (_, index) => ({
      step: Math.floor(index / 100),
      action: "scare",
      x: 400 + 300 * Math.sin(index),
      y: 300 + 200 * Math.cos(index),
    }));
    const long = write("long.json", JSON.stringify({ title: "Long", count: 40, timeline }));
    await tab.visit(volery("explore", long, "--seed", "5").trim());
    await titled(tab, "Long");
    const { hash } = await tab.step(20);
    assert.equal(hash, hashOf(long, "--seed", "5", "--steps", "20"));
    await tab.showPanel("Share");
    await tab.press("Copy link");
    const saved = await tab.download(() => tab.press("Save it as a scene file"));
    assert.equal(hashOf(saved, "--steps", "20"), hash);
  },
  { ...plain, slow: true },
);

pageTest(
  "a link with a full stop after it opens, and a wrong file's message names the file",
  async (tab) => {
    await tab.visit("#scene=hunting&step=7.");
    assert.equal((await arrive(tab, 7)).hash, hashOf("hunting", "--steps", "7"));
    await tab.showPanel("Share");
    for (const [name, contents, message] of [
      ["package.json", '{"name": "x"}', /^package\.json: unknown key/],
      ["wide.json", '{"vision": {"angle": 999}}', /^wide\.json: vision\.angle/],
      ["notes.json", '{"$explorer": {"step": -1}}', /^notes\.json: "\$explorer\.step"/],
      ["setup.json", '{"$explorer": {"setup": {"cont": 1}}}', /^setup\.json: unknown key "cont"/],
    ]) {
      await tab.page.locator(".sharing input[type=file]").setInputFiles(write(name, contents));
      assert.match(await tab.notice(), message);
    }
    assert.equal((await tab.state()).step, 7);
  },
  plain,
);

pageTest(
  "the clipboard is asked for during the click, as Safari requires",
  async (tab) => {
    await tab.open({ count: 20 });
    await tab.showPanel("Share");
    await tab.page.evaluate(() => {
      for (const name of ["write", "writeText"]) {
        const original = navigator.clipboard[name].bind(navigator.clipboard);
        navigator.clipboard[name] = (contents) =>
          window.event?.type === "click" ? original(contents) : Promise.reject(new Error("not allowed"));
      }
    });
    assert.equal(hashOf(await copy(tab, "Copy link")), (await tab.state()).hash);
  },
  withClipboard,
);

pageTest(
  "a minute of scaring fits a link, in 2D and in 3D",
  async (tab) => {
    for (const dimensions of [2, 3]) {
      await tab.open({ count: 20, dimensions });
      await tab.page.evaluate(async () => {
        const session = window.volery;
        const sky = document.querySelector(".sky");
        const { left, top, width, height } = sky.getBoundingClientRect();
        sky.setPointerCapture = () => {};
        // A quick, shaky hand that moves at every step, and lets go every four seconds.
        const send = (type, step) => {
          const [across, down] = [Math.sin(step / 23 + Math.sin(step / 97)), Math.cos(step / 17.3)];
          const clientX = left + width * (0.5 + 0.3 * across) + 3 * Math.sin(step * step);
          const clientY = top + height * (0.5 + 0.3 * down) + 3 * Math.cos(step * step);
          sky.dispatchEvent(new PointerEvent(type, { clientX, clientY, pointerId: 1, pointerType: "mouse" }));
        };
        await session.hold(async () => {
          for (let step = 0; step < 3600; step++) {
            send(step % 240 === 0 ? "pointerdown" : step % 240 === 239 ? "pointerup" : "pointermove", step);
            await session.engine.ask("advance", 1);
          }
        });
      });
      await tab.showPanel("Share");
      const link = await copy(tab, "Copy link");
      const { timeline } = JSON.parse(volery("scenes", link));
      const scares = timeline.filter(({ action }) => action === "scare").length;
      assert.ok(scares > 500 && link.length <= 8192, `${scares} moves in ${link.length} characters`);
      const flown = await tab.state();
      assert.equal(hashOf(link), flown.hash);
      await tab.visit(link);
      assert.deepEqual(await arrive(tab, 3600), flown);
    }
  },
  withClipboard,
);

pageTest(
  "format 1 flies as it did, whatever its dt",
  async (tab) => {
    for (const [name, hash] of [
      ["unnamed.json", "e3bd0d2e4deca9e5"],
      ["eased-dt.json", "4b7658059caf8b3a"],
    ]) {
      const stored = readFileSync(new URL(`../../stored/format-1/${name}`, import.meta.url));
      await tab.visit(`#scene=${pack(stored)}&step=200`);
      assert.equal((await arrive(tab, 200)).hash, hash);
    }
    const link = readFileSync(new URL("../../stored/format-1/link.txt", import.meta.url), "utf8").trim();
    await tab.visit(link.slice(link.indexOf("#")));
    await arrive(tab, 100);
    assert.equal((await tab.step(100)).hash, "2a2a1783b473982d");
  },
  plain,
);
