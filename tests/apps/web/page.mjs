// Drives the built page in the system's Chromium, from file://, and fails a test on any error or request.
//
// VOLERY_PAGE names the page, VOLERY the program, and CHROMIUM the browser if it is not /usr/bin/chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const TIMEOUT_MS = 60_000;

function pathIn(variable) {
  assert.ok(process.env[variable], `set ${variable}, or run scripts/test page`);
  return resolve(process.env[variable]);
}

export const pagePath = pathIn("VOLERY_PAGE");
export const pageUrl = pathToFileURL(pagePath).href;
export const scratch = mkdtempSync(join(tmpdir(), "volery-page-"));

let launched;
function browser() {
  return (launched ??= chromium.launch({
    executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
  }));
}

// Node 18 runs a file's `after` hook only when nothing keeps it alive, so the last test closes the browser.
let testsLeft = 0;
async function closeBrowser() {
  const closing = launched;
  launched = undefined;
  await (await closing)?.close();
}
after(closeBrowser);
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** What the program prints. It finds no browser to start. */
export function volery(...words) {
  const env = { ...process.env, BROWSER: "", DISPLAY: "", WAYLAND_DISPLAY: "", TMPDIR: scratch };
  return execFileSync(pathIn("VOLERY"), words, { encoding: "utf8", stdio: "pipe", maxBuffer: Infinity, env });
}

export const hashOf = (...words) => JSON.parse(volery("run", ...words, "--json")).hash;

/** The pixels of all frames of a picture or film, as FFmpeg reads them. */
export function decodePixels(path, format = "rgba") {
  const output = ["-fps_mode", "passthrough", "-f", "rawvideo", "-pix_fmt", format, "-"];
  return execFileSync("ffmpeg", ["-v", "error", "-i", path, ...output], { maxBuffer: Infinity });
}

/** One tab of the explorer. `page` is Playwright's. */
class Tab {
  constructor(page) {
    this.page = page;
  }

  /** Loads the page, and pauses it as soon as it has a session, before any step. */
  async visit(address = "", { playing = false } = {}) {
    if (this.page.url() !== "about:blank") await this.page.goto("about:blank");
    await this.page.goto(
      (address.includes("://") ? "" : pageUrl) + address.replace(/^([^#]*)/, playing ? "$1" : "$1?paused"),
    );
    await this.page.waitForSelector("#status[data-step]", { state: "attached" });
  }

  /** Opens a built-in scene, or only the given keys, paused at step 0: open("ring", { count: 50 }). */
  async open(scene = "flocking", keys = {}) {
    if (typeof scene !== "string") return this.open("flocking", scene);
    if (this.page.url() === "about:blank") await this.visit();
    const opened = await this.page.evaluate(
      async ([name, changes]) => {
        const session = window.volery;
        session.play(false);
        if (!(await session.openBuiltIn(name))) return false;
        const texts = changes.map(([key, value]) => [key, value === null ? null : String(value)]);
        return texts.length === 0 || session.open(new Map([...session.setup, ...texts]));
      },
      [scene, Object.entries(keys)],
    );
    assert.ok(opened, opened || (await this.notice()));
    return this.state();
  }

  async step(steps = 1) {
    await this.page.evaluate((count) => window.volery.engine.ask("advance", count), steps);
    return this.state();
  }

  /** The step, count and hash, after all that was asked so far is done and drawn. No hash while flying. */
  state() {
    return this.page.evaluate(async () => {
      await window.volery.showFrame(true);
      const { step, count, hash } = document.getElementById("status").dataset;
      return { step: Number(step), count: Number(count), hash };
    });
  }

  /** A key's value in force: a number where it has one, and otherwise its text or null. */
  async value(key) {
    const [{ number, text }] = await this.page.evaluate(
      (name) => window.volery.engine.ask("values", [name]),
      key,
    );
    return text ?? (Number.isNaN(number) ? null : number);
  }

  /** Waits for a message, and clears it. */
  async notice() {
    const notice = await this.page.waitForSelector(".notice:not(:empty)");
    return notice.evaluate((node) => {
      const text = node.textContent;
      node.replaceChildren();
      return text;
    });
  }

  async showPanel(name) {
    await this.page.getByRole("tab", { name }).click();
  }

  async press(name) {
    await this.page.getByRole("button", { name, exact: true }).click();
  }

  /** The path of the file that `action` downloads, under the name that the page gave it. */
  async download(action) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), action()]);
    const path = join(mkdtempSync(join(scratch, "download-")), download.suggestedFilename());
    await download.saveAs(path);
    return path;
  }
}

function pauseOnArrival() {
  if (location.search !== "?paused") return;
  const set = (session) => {
    session.playing = false;
    Object.defineProperty(window, "volery", { value: session });
  };
  Object.defineProperty(window, "volery", { configurable: true, set });
}

function withholdWebGl() {
  const getContext = HTMLCanvasElement.prototype.getContext;
  HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
    return kind === "webgl2" ? null : getContext.call(this, kind, ...rest);
  };
}

async function withTabs(body, { webgl = true, site, ...options }) {
  const context = await (await browser()).newContext({ viewport: { width: 1000, height: 640 }, ...options });
  const faults = [];
  context.setDefaultTimeout(TIMEOUT_MS);
  context.on("weberror", (error) => faults.push(String(error.error().stack)));
  context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  context.on("request", (request) => {
    const isOwn =
      /^(blob|data):/.test(request.url()) ||
      (site && request.url().startsWith(site)) ||
      (request.isNavigationRequest() && /^(file:|http:\/\/127\.0\.0\.1:)/.test(request.url()));
    if (!isOwn) faults.push(`a request for ${request.url()}`);
  });
  await context.addInitScript(pauseOnArrival);
  if (!webgl) await context.addInitScript(withholdWebGl);
  const newTab = async () => new Tab(await context.newPage());
  try {
    await body(await newTab(), newTab);
  } catch (error) {
    if (faults.length > 0) console.error(faults.join("\n"));
    throw error;
  } finally {
    await context.close();
  }
  assert.deepEqual(faults, []);
}

/**
 * A test whose body gets a blank tab and a maker of more. `options` are those of a Playwright context;
 * `slow`, which leaves the test to `scripts/test --full`; `webgl: false`, which is cheaper without a GPU; and
 * `site`, an address below which requests are allowed.
 */
export function pageTest(name, body, { slow = false, ...options } = {}) {
  if (slow && !process.env.VOLERY_FULL) return test(name, { skip: "slow" });
  testsLeft++;
  return test(name, async () => {
    try {
      await withTabs(body, options);
    } finally {
      if (--testsLeft === 0) await closeBrowser();
    }
  });
}
