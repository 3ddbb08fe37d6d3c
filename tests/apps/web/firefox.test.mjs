// The page in the system's Firefox: loading, the hash, links and downloads.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { TIMEOUT_MS, withFirefox } from "./firefox.mjs";
import { decodePixels, hashOf, pageUrl } from "./page.mjs";

const run = (program, ...words) => execFileSync(program, ["-v", "error", ...words], { maxBuffer: Infinity });

async function hashAt(page, step) {
  const status = await page.waitForSelector(`#status[data-step="${step}"]:not([data-hash=""])`);
  return status.evaluate(({ dataset }) => dataset.hash);
}

async function press(page, text) {
  const button = await page.waitForFunction(
    (name) =>
      [...document.querySelectorAll("button")].find((one) => (one.ariaLabel ?? one.textContent) === name),
    {},
    text,
  );
  await button.click();
}

/** Presses the button, and returns the path of the file with that ending once it is whole. */
async function download(page, folder, text, ending) {
  await press(page, text);
  for (const deadline = Date.now() + TIMEOUT_MS; Date.now() < deadline; await sleep(50)) {
    assert.equal(await page.$eval(".notice", (node) => node.textContent), "");
    const name = readdirSync(folder).find((file) => file.endsWith(ending));
    const path = name && join(folder, name);
    const writing = readdirSync(folder).some((file) => file.endsWith(".part"));
    if (path && !writing && statSync(path).size > 0) return path;
  }
  assert.fail(`${text} gave no file`);
}

const type = (page, selector, text) => page.locator(selector).fill(text);

test("Firefox flies the page to the program's hash, makes and opens links, and downloads", () =>
  withFirefox(async (page, folder) => {
    await page.goto(`${pageUrl}#scene=fish-and-sharks&step=20`);
    assert.equal(await hashAt(page, 20), hashOf("fish-and-sharks", "--steps", "20"));

    await press(page, "Draw obstacles");
    await page.mouse.click(300, 300);
    await page.waitForFunction(
      async () => (await window.volery.engine.ask("values", ["obstacles.list"]))[0].number > 0,
    );
    await press(page, "One step");
    const hash = await hashAt(page, 21);
    assert.notEqual(hash, hashOf("fish-and-sharks", "--steps", "21"));
    await press(page, "Share");
    await press(page, "Copy link");
    const link = await (
      await page.waitForSelector("#shared-text:not([hidden])")
    ).evaluate(({ value }) => value);
    assert.equal(hashOf(link), hash);
    await page.goto("about:blank");
    await page.goto(link);
    assert.equal(await hashAt(page, 21), hash);

    await press(page, "Share");
    const scene = await download(page, folder, "Save scene", ".json");
    assert.equal(hashOf(scene, "--steps", "21"), hash);

    const sky = [0xc0, 0x30, 0x50];
    await page.evaluate(async () => {
      await window.volery.set("look.background", "#c03050");
      await window.volery.set("count", "5");
      window.volery.stage.setSize([320, 240]);
    });
    await type(page, ".film-plan input", "3");
    for (const [format, frames, tolerance] of [
      ["PNG", 1, 0],
      ["GIF", 3, 0],
      ["WebM", 3, 3],
    ]) {
      const path = await download(page, folder, `Download ${format}`, `.${format.toLowerCase()}`);
      const pixels = decodePixels(path, "rgb24");
      assert.equal(pixels.length, frames * 320 * 240 * 3, format);
      const corner = [...pixels.subarray(0, 3)];
      assert.ok(
        sky.every((level, at) => Math.abs(corner[at] - level) <= tolerance),
        `${format}: ${corner}`,
      );
      if (format !== "WebM") continue;
      // First as the stream has them, and then as the container has.
      for (const source of ["-find_stream_info", "-nofind_stream_info"]) {
        const entries = "stream=color_range,color_space,color_transfer,color_primaries";
        assert.deepEqual(
          JSON.parse(run("ffprobe", source, "-show_entries", entries, "-of", "json", path)).streams,
          [
            {
              color_range: "tv",
              color_space: "smpte170m",
              color_transfer: "bt709",
              color_primaries: "bt709",
            },
          ],
        );
      }
    }

    await press(page, "Measure");
    assert.match(
      readFileSync(await download(page, folder, "Download CSV", ".csv"), "utf8"),
      /^step,time,count,/,
    );
  }));
