// The package in plain pages, served from a user's project: the hash, <volery-flock>, and the examples.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { buildSync } from "esbuild";
import { withFirefox } from "../../apps/web/firefox.mjs";
import { decodePixels, pageTest } from "../../apps/web/page.mjs";
import { addPackages, program, project, report, SLOW, write } from "./project.mjs";

addPackages("three");

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".json": "application/json" };
const server = createServer((request, response) =>
  readFile(join(project, new URL(request.url, site).pathname)).then(
    (bytes) =>
      response
        .writeHead(200, { "content-type": TYPES[extname(request.url)], connection: "close" })
        .end(bytes),
    () => response.writeHead(404, { connection: "close" }).end(),
  ),
).unref();
await once(server.listen(0, "127.0.0.1"), "listening");
const site = `http://127.0.0.1:${server.address().port}/`;

const viewport = { width: 400, height: 300 };
const siteTest = (name, body, options) =>
  pageTest(name, ({ page }) => body(page), { site, viewport, ...options });

/** Opens a page with the element's script, and waits for the elements in it. */
async function open(page, body, head = "") {
  const script = '<script src="node_modules/volery/volery-flock.js"></script>';
  write(
    "page.html",
    `<!doctype html><link rel="icon" href="data:,">${head}${script}<body style="margin: 0">${body}`,
  );
  await page.goto(`${site}page.html`);
  await page.evaluate(() =>
    Promise.all([...document.querySelectorAll("volery-flock")].map(({ ready }) => ready)),
  );
}

const stateOf = (page) => page.$eval("volery-flock", (flock) => flock.state());
const setAttribute = (page, ...pair) =>
  page.$eval("volery-flock", (flock, given) => flock.setAttribute(...given), pair);

/** Asks until the answer is true. */
async function until(what, ask) {
  for (const deadline = Date.now() + 120_000; !(await ask()); await sleep(50))
    assert.ok(Date.now() < deadline, `it never happened that ${what}`);
}

async function flies(page, more = 2) {
  const { steps } = await stateOf(page);
  await until("it flew on", async () => (await stateOf(page)).steps >= steps + more);
}

/** The page draws ten frames, and the flock takes no step. */
const rests = (page) =>
  until("it rested", () =>
    page.$eval("volery-flock", async (flock) => {
      const { steps } = await flock.state();
      for (let frame = 0; frame < 10; frame++) await new Promise(requestAnimationFrame);
      return (await flock.state()).steps === steps;
    }),
  );

async function pixelsOf(page) {
  const path = join(project, "screen.png");
  await page.screenshot({ path });
  const bytes = decodePixels(path, "rgb24");
  return Array.from({ length: bytes.length / 3 }, (_, at) => bytes.toString("hex", 3 * at, 3 * at + 3));
}

const shareOf = (pixels, color) => pixels.filter((pixel) => pixel === color).length / pixels.length;

/** A module's flight, and then the element's, which under reduced motion is a still picture of step 200. */
async function fliesTheProgramsHash(page) {
  const look = { background: "#0000ff", color_by: "single", color: "#ffff00", size: 6 };
  const settings = JSON.stringify({ count: 60, look });
  await open(
    page,
    `<volery-flock style="height: 100vh" scene="flocking" settings='${settings}'></volery-flock>`,
  );
  const hash = await page.evaluate(async (address) => {
    const { createWorld } = await import(address);
    const world = await createWorld("flocking", { count: 1000 });
    world.step(100);
    return world.hash;
  }, `${site}node_modules/volery/volery.js`);
  assert.equal(hash, report("flocking", "--count", 1000, "--steps", 100).hash);
  await until("it drew the boids on the sky", async () => {
    const pixels = await pixelsOf(page);
    return shareOf(pixels, "0000ff") > 0.5 && shareOf(pixels, "ffff00") > 0.002;
  });
  assert.deepEqual(await stateOf(page), {
    steps: 200,
    count: 60,
    hash: report("flocking", "--count", 60, "--steps", 200).hash,
  });
}

siteTest(
  "Chromium flies the program's hash, and reduced motion gets a still picture",
  async (page) => {
    await fliesTheProgramsHash(page);
    await page.emulateMedia({ reducedMotion: "no-preference" });
    await flies(page);
  },
  { reducedMotion: "reduce" },
);

test("Firefox does the same", { skip: SLOW }, () => withFirefox(fliesTheProgramsHash));

siteTest("the element fills its box, may be transparent, and stops when paused or unseen", async (page) => {
  const flock = `<volery-flock settings='{"count": 30, "look.background": "#0000ff"}'></volery-flock>`;
  const box = `<div style="width: 100px; height: 150px; background: #0f0">${flock}</div>`;
  await open(
    page,
    `${box}<div style="height: 2000px"></div>`,
    "<style>html { scrollbar-width: none }</style>",
  );
  await flies(page);
  assert.equal(page.workers().length, 1);
  await until("it covered the box", async () => shareOf(await pixelsOf(page), "00ff00") === 0);
  assert.equal(shareOf(await pixelsOf(page), "ffffff"), 7 / 8);
  await setAttribute(page, "transparent", "");
  await until("the box showed through", async () => shareOf(await pixelsOf(page), "00ff00") > 0.1);

  await page.evaluate(() => scrollTo(0, 1000));
  await rests(page);
  await page.evaluate(() => scrollTo(0, 0));
  await flies(page);
  await setAttribute(page, "paused", "");
  await rests(page);
});

siteTest(
  "the flock follows the pointer only if it is asked to",
  async (page) => {
    const settings = JSON.stringify({ count: 100, look: { background: "#000000" } });
    await open(page, `<volery-flock style="height: 100vh" speed="8" settings='${settings}'></volery-flock>`);
    await page.mouse.move(90, 100);
    await flies(page, 10);
    const { steps, hash } = await stateOf(page);
    assert.equal(hash, report("flocking", "--count", 100, "--steps", steps).hash);
    await setAttribute(page, "pointer", "");
    for (const x of [100, 300]) {
      await page.mouse.move(x, 150);
      await until(`the flock gathered at ${x}`, async () => {
        const lit = (await pixelsOf(page)).flatMap((pixel, at) =>
          pixel === "000000" ? [] : [at % viewport.width],
        );
        return lit.length > 0 && lit.filter((column) => Math.abs(column - x) < 80).length > 0.9 * lit.length;
      });
    }
  },
  { slow: true },
);

siteTest(
  "it opens a file, takes changes, and reports mistakes while it flies on",
  async (page) => {
    write("ring.json", program("scenes", "ring"));
    const policy =
      "default-src 'self' data:; script-src 'self' 'wasm-unsafe-eval'; worker-src blob:; style-src-attr 'unsafe-inline'";
    await open(
      page,
      '<volery-flock src="ring.json" paused></volery-flock>',
      `<meta http-equiv="Content-Security-Policy" content="${policy}">`,
    );
    assert.equal((await stateOf(page)).hash, report("ring", "--steps", 0).hash);
    const told = await page.$eval("volery-flock", async (flock) => {
      const mistake = (name, value) =>
        new Promise((resolve) => {
          flock.addEventListener("error", (event) => (event.preventDefault(), resolve(event.message)), {
            once: true,
          });
          flock.setAttribute(name, value);
        });
      await flock.set({ count: 7 });
      await flock.command("add_boids", { x: 9, y: 9, count: 2 });
      const messages = [await flock.set({ cuont: 1 }).catch(({ message }) => message)];
      flock.removeAttribute("src");
      messages.push(
        await mistake("scene", "dsuk"),
        await mistake("settings", "{count: 5}"),
        await mistake("speed", "fast"),
      );
      return { messages, count: (await flock.state()).count };
    });
    [/cuont/, /did you mean "dusk"/, /settings must be JSON/, /speed must be/].forEach((pattern, index) =>
      assert.match(told.messages[index], pattern),
    );
    assert.equal(told.count, 9);
  },
  { slow: true },
);

siteTest(
  "an element mounted and removed a hundred times leaves memory flat",
  async (page) => {
    await open(page, "");
    const device = await page.context().newCDPSession(page);
    const afterMounts = async (times) => {
      await page.evaluate(async (left) => {
        while (left-- > 0) {
          const flock = Object.assign(document.createElement("volery-flock"), { settings: { count: 20 } });
          flock.setAttribute("pointer", "");
          document.body.append(flock);
          await flock.ready;
          flock.remove();
        }
      }, times);
      await until("the workers ended", () => page.workers().length === 0);
      await page.evaluate(() => new Promise(requestAnimationFrame));
      for (let pass = 0; pass < 3; pass++) await device.send("HeapProfiler.collectGarbage");
      return {
        ...(await device.send("Memory.getDOMCounters")),
        ...(await device.send("Runtime.getHeapUsage")),
      };
    };
    const [before, after] = [await afterMounts(5), await afterMounts(100)];
    for (const [name, slack] of Object.entries({ nodes: 0, jsEventListeners: 0, usedSize: 300_000 }))
      assert.ok(after[name] <= before[name] + slack, `${name} grew from ${before[name]} to ${after[name]}`);
  },
  { slow: true },
);

siteTest(
  "the background example flies dusk's birds behind its text",
  async (page) => {
    await page.goto(`${site}background.html`);
    await flies(page);
    await setAttribute(page, "paused", "");
    await rests(page);
    const withBirds = await pixelsOf(page);
    await page.$eval("volery-flock", (flock) => flock.remove());
    const changed =
      (await pixelsOf(page)).filter((pixel, at) => pixel !== withBirds[at]).length / withBirds.length;
    assert.ok(changed > 0.01 && changed < 0.6, `the birds cover ${changed}`);
  },
  { slow: true },
);

siteTest(
  "the three.js example draws its gulls, with an import map and from a bundler",
  async (page) => {
    buildSync({
      entryPoints: [join(project, "lighthouse.js")],
      bundle: true,
      format: "esm",
      outfile: join(project, "bundle.js"),
    });
    write(
      "bundled.html",
      '<link rel="icon" href="data:,"><body><script type="module" src="bundle.js"></script>',
    );
    await page.addInitScript(() => {
      const { drawElementsInstanced } = WebGL2RenderingContext.prototype;
      window.drawn = [];
      WebGL2RenderingContext.prototype.drawElementsInstanced = function (...given) {
        drawElementsInstanced.apply(this, given);
        window.drawn.push([given.at(-1), this.getError()]);
      };
    });
    for (const name of ["lighthouse.html", "bundled.html"]) {
      await page.goto(site + name);
      await page.waitForFunction(() => window.drawn.length > 2);
      assert.deepEqual(await page.evaluate(() => window.drawn[2]), [500, 0]);
    }
  },
  { slow: true },
);
