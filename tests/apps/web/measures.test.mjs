// The tab of measures says what the program says, and its history stays small.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { transformSync } from "esbuild";
import { pageTest, scratch, volery } from "./page.mjs";

const KEYS = [
  "step",
  "count",
  "polarization",
  "rotation",
  "state",
  "groups",
  "largest_group",
  "alone",
  "mean_neighbors",
  "mean_speed",
  "nearest_neighbor",
];

/** The read-outs by key, once they show this step and count. */
async function readouts({ page }, { step, count }) {
  const shown = await page.waitForFunction(
    (wanted) => {
      const cells = [...document.querySelectorAll("[data-measure]")];
      const texts = Object.fromEntries(
        cells.map((cell) => [cell.dataset.measure, cell.textContent.replaceAll(",", "")]),
      );
      return texts.step === String(wanted[0]) && texts.count === String(wanted[1]) && texts;
    },
    [step, count],
  );
  return shown.jsonValue();
}

/** Each read-out is the program's value, rounded to the decimals that it shows. */
function assertSameAs(report, shown) {
  for (const key of KEYS) {
    const decimals = shown[key].split(".")[1]?.length ?? 0;
    assert.equal(
      shown[key],
      typeof report[key] === "number" ? report[key].toFixed(decimals) : (report[key] ?? "none"),
      key,
    );
  }
}

async function savedTable(tab) {
  const path = await tab.download(() => tab.press("Download CSV"));
  assert.match(basename(path), /^[a-z-]+-measures\.csv$/);
  return readTable(path);
}

function readTable(path) {
  const value = (cell) => (/^\d/.test(cell) ? Number(cell) : cell);
  return readFileSync(path, "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => line.split(",").map(value));
}

function programTable(...words) {
  const path = join(scratch, "measures.csv");
  volery("run", ...words, "--measures", path, "--every", "1");
  return readTable(path);
}

/** A chart's picture, once it has one that is not `before`. */
async function chartPicture({ page }, key, before = null) {
  const picture = await page.waitForFunction(
    ([name, old]) => {
      const now = document.querySelector(`[data-chart=${name}] canvas`)?.toDataURL();
      return now !== old && now;
    },
    [key, before],
  );
  return picture.jsonValue();
}

async function assertAgreesWithProgram(tab) {
  const flight = ["mill", "--count", "120", "--steps", "150"];
  await tab.open("mill", { count: 120 });
  await tab.step(70);
  assert.equal(
    await tab.page.locator(".measures canvas, [data-measure]:not(:empty)").count(),
    0,
    "drawn while hidden",
  );

  await tab.showPanel("Measure");
  const report = JSON.parse(volery("run", ...flight, "--json"));
  const shown = await readouts(tab, await tab.step(80));
  assertSameAs(report, shown);
  assert.match(shown.polarization, /^[01]\.\d\d+$/);
  assert.match(shown.step_ms, /^[\d.]+ ms$/);

  assert.equal(await tab.page.locator(".plane .present").getAttribute("data-state"), report.state);
  const [plane, dot] = await Promise.all(
    ["[data-state=transitional] rect", "circle"].map((part) =>
      tab.page.locator(`.plane ${part}`).boundingBox(),
    ),
  );
  assert.ok(Math.abs((dot.x + dot.width / 2 - plane.x) / plane.width - report.polarization) < 0.01);
  assert.ok(Math.abs(1 - (dot.y + dot.height / 2 - plane.y) / plane.height - report.rotation) < 0.01);

  await tab.page.locator("[data-chart=polarization] .u-over").hover({ position: { x: 1, y: 20 } });
  const [names, ...expected] = programTable(...flight);
  const pointed = await tab.page.locator("[data-chart=rotation] .pointed:not(:empty)").textContent();
  assert.match(pointed, /^0\.\d+ at step [01]$/, "the charts share their cursor");

  const [columns, ...rows] = await savedTable(tab);
  const steps = rows.map(([step]) => step);
  assert.deepEqual(columns, names);
  assert.deepEqual(
    rows,
    expected.filter(([step]) => steps.includes(step)),
  );
  assert.ok(
    [0, 70, 150].every((step) => steps.includes(step)),
    "steps flown while hidden are recorded too",
  );
}

/** Each of these flights starts a new history, in which what is undefined is none. */
async function assertTinyFlocksAgree(tab) {
  for (const count of [0, 1]) {
    await tab.open({ count });
    const flight = ["--count", String(count), "--steps", "1"];
    const shown = await readouts(tab, await tab.step());
    assertSameAs(JSON.parse(volery("run", ...flight, "--json")), shown);
    assert.equal(shown.nearest_neighbor, "none");
    assert.deepEqual(await savedTable(tab), programTable(...flight));
    assert.equal(await tab.page.locator(".plane circle").isVisible(), false, "order needs two boids");
  }
}

pageTest(
  "read-outs, charts and the CSV agree with the program, in any theme and width",
  async (tab) => {
    await assertAgreesWithProgram(tab);
    const light = await chartPicture(tab, "groups");
    await tab.page.emulateMedia({ colorScheme: "dark" });
    await chartPicture(tab, "groups", light);

    assert.ok(await tab.page.locator(".plane circle").isVisible());
    await assertTinyFlocksAgree(tab);
    await tab.page.setViewportSize({ width: 300, height: 480 });
    await tab.page.waitForFunction(() => {
      const panel = document.querySelector(".measures").parentElement;
      return panel.scrollWidth <= panel.clientWidth;
    });
  },
  { viewport: { width: 400, height: 480 } },
);

test("a long history is thinned evenly, and keeps its first and newest samples", async () => {
  const { code } = transformSync(
    readFileSync(new URL("../../../apps/web/src/measures/history.ts", import.meta.url)),
    {
      loader: "ts",
    },
  );
  const { History } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  const history = new History();
  for (let step = 0; step <= 300_001; step++) {
    history.add({ step, count: 1 });
    history.add({ step, count: 2 }); // as when a tool is used during a pause
    assert.ok(history.samples.length <= 2000 && history.samples.at(-1).step === step);
  }
  const { samples } = history;
  assert.ok(samples.length >= 1000 && samples.every(({ count }) => count === 2));
  samples.slice(0, -1).forEach(({ step }, index) => assert.equal(step, index * samples[1].step));
});
