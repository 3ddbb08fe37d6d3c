// The rules of the set-up and the history, under seeded random actions. This runs the editor without a browser.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { build } from "esbuild";
import { pagePath, scratch } from "./page.mjs";
import { randomSource } from "./random.mjs";

const root = fileURLToPath(new URL("../../..", import.meta.url));
const modules = ["core", "scene/scene-json", "scene/strokes"].map((name) => `volery/internal/${name}`);
const outfile = join(scratch, "editor.mjs");
await build({
  stdin: {
    contents: [...modules, "./setup/editor"].map((name) => `export * from "${name}";`).join("\n"),
    resolveDir: join(root, "apps/web/src"),
  },
  bundle: true,
  format: "esm",
  outfile,
});
const page = await import(pathToFileURL(outfile).href);
const core = await page.Core.load(
  await WebAssembly.compile(readFileSync(join(dirname(pagePath), "web/explorer.wasm"))),
);
const tables = core.tables;

const SEQUENCES = process.env.VOLERY_FULL ? 200 : 40;
const MODELS = tables.models.map(({ name }) => name);
const SCENES = readdirSync(join(root, "scenes"))
  .filter((file) => file.endsWith(".json"))
  .map((file) => file.slice(0, -".json".length));
const LISTS = ["obstacles.list", "influences"];

function sceneJson(name) {
  return JSON.parse(readFileSync(join(root, "scenes", `${name}.json`), "utf8"));
}

function opened(json, more = {}, editor = new page.Editor(core, tables)) {
  editor.apply({ type: "open", document: { settings: page.settingsFromJson(json, tables), ...more } });
  return editor;
}

const set = (editor, key, value) =>
  editor.apply({ type: "set", key, value: value === null ? null : String(value) });
const number = (editor, key) => editor.values([key])[0].number;
const text = (editor, key) => editor.values([key])[0].text;

function advance(editor, steps) {
  for (let step = 0; step < steps; step++) editor.advance(4);
}

/** What Tune shows of a list. */
function shown(editor, list) {
  return [...editor.world.currentSettings()].filter(([key]) => key === list || key.startsWith(`${list}.`));
}

/** What Tune shows of influences, each of one species or of all, after a species is renamed or with null removed. */
function renamed([[list, length], ...fields], oldName, newName) {
  const records = Array.from({ length: Number(length) }, () => new Map());
  for (const [key, value] of fields) {
    const [, index, field] = /\.(\d+)\.(.*)/.exec(key);
    records[index].set(field, value);
  }
  const kept = records.filter(
    (record) => record.get("species") !== oldName || (newName && record.set("species", newName)),
  );
  return [
    [list, String(kept.length)],
    ...kept.flatMap((record, index) =>
      [...record].map(([field, value]) => [`${list}.${index}.${field}`, value]),
    ),
  ];
}

/** One user's session, beside a plain account of what they asked for. */
class Trial {
  spare = new page.Editor(core, tables);
  log = [];

  constructor(seed) {
    this.random = randomSource(seed);
    this.editor = new page.Editor(core, tables);
    this.open();
  }

  apply(action) {
    this.log.push(JSON.stringify(action));
    return this.editor.apply(action);
  }

  /** A value may be refused, but then nothing may change. */
  trySet(key, value) {
    const before = [this.editor.world.hash, this.editor.setup];
    try {
      this.apply({ type: "set", key, value: String(value) });
      return true;
    } catch (error) {
      if (!(error instanceof page.VoleryError)) throw error;
      assert.deepEqual([this.editor.world.hash, this.editor.setup], before);
      return false;
    }
  }

  lists() {
    return Object.fromEntries(LISTS.map((list) => [list, shown(this.editor, list)]));
  }

  open() {
    const name = this.random.pick([...SCENES, "two-species", "spin-turn", "hunting", "rocks", "pillars"]);
    this.log.push(`open ${name}`);
    const json = sceneJson(name);
    // The scenes' timed changes are brought forward, so that they fall within a trial. Those to the lists'
    // fields are not, since the account follows only what the user does to the lists.
    const staysLate = ({ key }) => LISTS.some((list) => key?.startsWith(`${list}.`));
    const timeline = json.timeline?.map((command) =>
      staysLate(command) ? command : { ...command, step: Math.ceil(command.step / 100) },
    );
    opened({ ...json, timeline: timeline ?? [], ...(json.leaders ? {} : { count: 31 }) }, {}, this.editor);
    this.chosen = new Map();
    this.setupLists = this.lists();
    assert.ok(this.trySet("count", 31));
    this.count = 31;
  }

  tune() {
    const { editor, random } = this;
    const key = random.pick([
      "alignment.weight",
      "cohesion.weight",
      "vision.radius",
      "speed.max",
      "fear.weight",
    ]);
    const value = Number(((number(editor, key) || 1) * random.pick([0.5, 0.8, 1.5])).toPrecision(3));
    if (this.trySet(key, value)) this.chosen.set(key, value);
  }

  changeCount() {
    this.count = this.random.pick([0, 1, 12, 40]);
    assert.ok(this.trySet("count", this.count));
  }

  useTool() {
    const { editor, random } = this;
    const name = random.pick([
      ...["add_obstacle", "add_obstacle", "add_influence", "add_boids", "add_predator", "scare", "attract"],
      ...["remove_obstacles", "remove_influences", "erase_boids"],
    ]);
    for (let moves = random.pick([1, 3]); moves > 0; moves--) {
      const [x, y] = ["width", "height"].map(
        (side) => (number(editor, `world.${side}`) * random.below(11)) / 10,
      );
      this.apply({ type: "command", name, given: { x, y } });
      advance(editor, random.pick([0, 4]));
    }
    this.apply({ type: "command", name: "release", given: {} });
  }

  editList() {
    const list = this.random.pick(LISTS);
    const length = number(this.editor, list);
    const edit = length === 0 ? "add" : this.random.pick(["add", "remove", "field"]);
    if (edit === "field") assert.ok(this.trySet(`${list}.${this.random.below(length)}.radius`, 0.25));
    else assert.ok(this.trySet(list, length + (edit === "add" ? 1 : -1)));
    this.setupLists = { ...this.setupLists, [list]: shown(this.editor, list) };
  }

  editSpecies() {
    const length = number(this.editor, "species");
    const edit = length === 0 ? "add" : this.random.pick(["add", "remove", "rename"]);
    const before = this.lists();
    const index = edit === "rename" ? this.random.below(length) : length - 1;
    const oldName = edit === "add" ? null : text(this.editor, `species.${index}.name`);
    const newName = edit === "rename" ? `s${this.log.length}` : null;
    if (edit === "rename") assert.ok(this.trySet(`species.${index}.name`, newName));
    else assert.ok(this.trySet("species", length + (edit === "add" ? 1 : -1)));
    assert.deepEqual(shown(this.editor, "obstacles.list"), before["obstacles.list"]);
    if (oldName)
      this.setupLists = {
        ...this.setupLists,
        influences: renamed(this.setupLists.influences, oldName, newName),
      };
  }

  startAgain() {
    const before = this.lists();
    if (this.random.below(2)) this.apply({ type: "placeAgain" });
    else assert.ok(this.trySet("seed", this.random.below(100)));
    assert.equal(this.editor.world.steps, 0);
    assert.deepEqual(this.lists(), before);
  }

  restart() {
    this.apply({ type: "restart" });
    assert.deepEqual(this.lists(), this.setupLists);
    assert.equal(number(this.editor, "count"), this.count);
    const address = this.editor.address();
    assert.equal(
      opened(page.jsonFromSettings(address, tables), {}, this.spare).world.hash,
      this.editor.world.hash,
    );
  }

  changeModel() {
    const lengths = () => LISTS.map((list) => number(this.editor, list));
    const before = lengths();
    this.apply({ type: "set", key: "model", value: this.random.pick(MODELS) });
    assert.deepEqual(lengths(), before);
    this.apply({ type: "restart" });
    assert.deepEqual(
      lengths(),
      LISTS.map((list) => Number(this.setupLists[list][0][1])),
    );
    assert.equal(number(this.editor, "count"), this.count);
    this.chosen = new Map();
    this.setupLists = this.lists();
  }

  undo() {
    const { editor } = this;
    const snapshot = structuredClone(editor.snapshot(1 << 20));
    const before = [editor.world.hash, editor.world.currentSettings()];
    const account = { chosen: new Map(this.chosen), setupLists: this.setupLists, count: this.count };
    this.act();
    this.log.push("undo");
    editor.apply({ type: "restore", snapshot });
    Object.assign(this, account);
    assert.deepEqual([editor.world.hash, editor.world.currentSettings()], before);
  }

  /** The trial goes on in the receiver's editor. */
  share() {
    this.log.push("share");
    const { editor, spare } = this;
    const { document } = editor.share();
    opened(
      page.jsonFromSettings(document.settings, tables),
      { step: document.step, notes: document.notes },
      spare,
    );
    while (spare.seeking !== null) spare.advance(4);
    assert.equal(spare.world.hash, editor.world.hash);
    assert.deepEqual(spare.world.currentSettings(), editor.world.currentSettings());
    this.editor = spare;
    this.spare = editor;
  }

  fly() {
    this.log.push("fly");
    advance(this.editor, 5);
  }

  act(...more) {
    const usual = ["tune", "tune", "useTool", "useTool", "useTool", "editList", "editSpecies", "changeCount"];
    this[this.random.pick([...usual, "fly", "startAgain", "restart", "changeModel", ...more])]();
    for (const [key, value] of this.chosen) assert.equal(number(this.editor, key), value, key);
  }
}

test("after any actions, the controls show what was set, and nothing appears that nobody asked for", () => {
  for (let seed = 1; seed <= SEQUENCES; seed++) {
    const trial = new Trial(seed);
    try {
      for (let actions = 0; actions < 30; actions++) trial.act("undo", "share", "share");
      trial.restart();
    } catch (error) {
      throw new Error(`seed ${seed}, after:\n${trial.log.join("\n")}\n${error.message}`, { cause: error });
    }
    for (const editor of [trial.editor, trial.spare]) editor.world.dispose();
  }
});

test("every scene can take every model, with its count, and with its obstacles inside the box", () => {
  const editor = new page.Editor(core, tables);
  for (const name of SCENES)
    for (const model of MODELS) {
      opened({ ...sceneJson(name), ...(name === "spin-turn" ? {} : { count: 20 }) }, {}, editor);
      const place = () => number(editor, "obstacles.list.0.x") / number(editor, "world.width");
      const before = place();
      assert.doesNotThrow(() => set(editor, "model", model), `${name} as ${model}`);
      assert.doesNotThrow(() => advance(editor, 1), `${name} as ${model}`);
      if (name !== "spin-turn") assert.equal(number(editor, "count"), 20);
      assert.ok(!(Math.abs(place() - before) > 1e-4), `${name} as ${model}`);
    }
});

test("a mesh keeps its size in the box when the model changes", () => {
  const [name, text] = ["mesh-39ba8b3774cbf770", "AADBKBfeBBUBBDBDF"];
  const obstacles = { list: [{ shape: "mesh", file: name, scale: 60 }] };
  const editor = opened({ format: 2, dimensions: 3, count: 20, obstacles, assets: { [name]: text } });
  set(editor, "model", "vicsek");
  assert.notEqual(number(editor, "world.height"), 600);
  assert.equal(number(editor, "obstacles.list.0.scale") / number(editor, "world.height"), 0.1);
});

test("every scene takes a predator that eats", () => {
  const editor = new page.Editor(core, tables);
  for (const name of SCENES) {
    opened(sceneJson(name), {}, editor);
    editor.apply({ type: "command", name: "add_predator", given: { x: 1, y: 1 } });
    set(editor, "predators.eat", true);
    assert.ok(number(editor, "predators.count") > 0, name);
  }
});

test("a scene in other units is converted to the new model's", () => {
  const seconds = opened(sceneJson("polarized")); // 180 pixels a second, at 60 steps a second
  set(seconds, "model", "proportional");
  assert.deepEqual([number(seconds, "speed.max"), number(seconds, "dt")], [3, 1]);
  const metres = opened({
    format: 2,
    world: { width: 8, height: 6 },
    vision: { radius: 1 },
    separation: { radius: 0.18 },
    speed: { max: 0.03 },
    steering: { strength: 0.001 },
  });
  set(metres, "model", "vicsek");
  assert.deepEqual([number(metres, "world.height"), number(metres, "vision.radius")], [10, 2]);
  assert.equal(number(metres, "world.depth"), 10);
});

test("a set-up that flies can be restarted, even if its radii look like other units", () => {
  const editor = opened({ format: 2, count: 20 });
  set(editor, "vision.radius", 2);
  set(editor, "separation.radius", 1);
  set(editor, "speed.max", 0.1);
  set(editor, "predators.count", 0);
  editor.apply({ type: "restart" });
  assert.equal(number(editor, "vision.radius"), 2);
});

test("a slider that repeats its value records it once", () => {
  const editor = opened({ count: 5 });
  for (const value of [2, 2, 2, 3]) set(editor, "alignment.weight", value);
  assert.equal(editor.share().document.settings.get("timeline"), "2");
});

test("a small flat scene gets a depth to match when it becomes 3D", () => {
  const editor = opened(sceneJson("unit-flock"));
  editor.apply({ type: "command", name: "add_obstacle", given: { x: 2, y: 2 } });
  set(editor, "dimensions", 3);
  assert.deepEqual([number(editor, "world.depth"), number(editor, "obstacles.list.0.z")], [10, 5]);
});

test("removing a leader removes what was attached to it, and renumbers the timeline", () => {
  const editor = opened({
    count: 5,
    leaders: [{}, {}],
    influences: [{ leader: 1 }, { leader: 0, kind: "tether" }],
    timeline: [
      { step: 2, key: "influences.0.weight", value: 7 },
      { step: 2, key: "influences.1.weight", value: 3 },
    ],
  });
  set(editor, "leaders", 1);
  advance(editor, 2);
  assert.deepEqual(
    [number(editor, "influences"), text(editor, "influences.0.kind"), number(editor, "influences.0.weight")],
    [1, "tether", 3],
  );
});

test("a reader who acts before a link has arrived keeps their values and the sender's drawings", () => {
  const timeline = [
    { step: 3, key: "alignment.weight", value: 2 },
    { step: 4, action: "add_obstacle", x: 100, y: 100 },
    { step: 5, action: "add_obstacle", x: 600, y: 100 },
    { step: 6, action: "remove_obstacles", x: 100, y: 100 },
  ];
  const link = { step: 10, notes: { scripted: 0, changes: null, weights: {} } };
  const editor = opened({ count: 5, timeline }, link);
  set(editor, "alignment.weight", -1);
  advance(editor, 4);
  assert.equal(number(editor, "alignment.weight"), -1);
  editor.apply({ type: "placeAgain" });
  advance(editor, 10);
  assert.deepEqual([number(editor, "obstacles.list"), number(editor, "obstacles.list.0.x")], [1, 600]);

  const lesson = opened({ count: 5, timeline }, { ...link, isLesson: true });
  lesson.apply({ type: "restart" });
  assert.deepEqual([number(lesson, "obstacles.list"), number(lesson, "alignment.weight")], [1, 2]);
});

test("strokes keep the order of the commands in a step", () => {
  const history = [
    { step: "1", action: "add_obstacle", x: "1.5", y: "-2" },
    { step: "1", action: "remove_obstacles" },
    { step: "1", action: "add_obstacle", x: "300.1", y: "7" },
    { step: "900", action: "scare", x: "-0.3", y: "7" },
  ];
  const { bytes, rest } = page.packStrokes(history, 2);
  assert.deepEqual(rest, history.slice(0, 2));
  const settings = new Map();
  assert.ok(page.unpackStrokes(bytes, settings));
  assert.deepEqual([...settings.values()], history.slice(2).flatMap(Object.values));
});

test("a timeline cannot get round the limit of a million boids", () => {
  const add = (step, count) => ({ step, action: "add_boids", x: 9, y: 9, count });
  const setCount = (step, value) => ({ step, key: "count", value });
  const editor = opened({ count: 5 });
  for (const timeline of [
    [setCount(0, 2e6)],
    [setCount(50, 2e6)],
    [add(9, 999_996)],
    [add(9, 600_000), add(3, 600_000)],
    [add(9, 600_000), setCount(3, 600_000)],
  ])
    assert.throws(() => opened({ count: 5, timeline }, {}, editor), /a million/, JSON.stringify(timeline));
  assert.throws(() => editor.apply({ type: "command", name: "add_boids", given: { count: 1e6 } }), /million/);
  assert.equal(number(editor, "count"), 5);
  opened({ count: 5, timeline: [add(3, 600_000), setCount(5, 10), add(9, 600_000)] }, {}, editor);
});
