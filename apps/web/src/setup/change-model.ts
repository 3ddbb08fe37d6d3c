// Carries a scene over to another model, whose defaults may be in other units of length and time.

import type { Parameter, Tables } from "volery/internal/tables";
import {
  type Fields,
  hasAssets,
  isAssetKey,
  modelOf,
  recordsOf,
  type Scene,
  valueOf,
} from "volery/internal/scene/scene";

/** The powers of length and time in each unit of the parameter table. */
const DIMENSIONS: Partial<Record<string, [length: number, time: number]>> = {
  length: [1, 0],
  "length/time": [1, -1],
  "length/time^2": [1, -2],
  "length^2/time^2": [2, -2],
  time: [0, 1],
  "1/time": [0, -1],
  "degrees/time": [0, -1],
};

/** In these groups a length is part of the layout, and scales with the box. Other lengths scale with vision. */
const LAYOUT_GROUPS = new Set([
  "world",
  "start",
  "obstacles",
  "influences",
  "leaders",
  "pointer",
  "timeline",
]);
const SIDES = ["world.width", "world.height", "world.depth"];
const AXES = ["x", "y", "z"];

/** Forces whose default is the same in all models. They scale as the pointer's force does. */
const PLACED_FORCES = new Set(["influences.#.weight", "leaders.#.weight", "timeline.#.weight"]);

/** The view starts anew, and times are converted to the model's own reference step. */
const RESET_KEYS = new Set(["camera.x", "camera.y", "camera.z", "camera.zoom", "reference_dt"]);

/** The user is told when the new model's default changes one of these. */
const ANNOUNCED_KEYS = ["count", "dimensions", "world.edges", "neighbors.rule"];

/** A box and a vision that both differ from the defaults by this factor mean another unit of length. */
export const OTHER_UNIT = 8;
const MAX_LABELS = 6;

export interface ModelChange {
  scene: Scene;
  /** What was rescaled, and what could not be kept. */
  notice: string | null;
}

class Converter {
  /** The labels of the keys that the new model lacks, and of those left at its defaults. */
  readonly missing = new Set<string>();
  readonly reset = new Set<string>();
  rescaled = false;
  readonly from: string;
  /** Whether the scene chose its box, or has meshes that cannot be stretched; the box then keeps its shape. */
  readonly hasOwnBox: boolean;
  /** The scene's units, in those of its model's defaults. */
  private readonly lengthUnit: number;
  private readonly timeUnit: number;
  private readonly boxScale: number;

  constructor(
    private readonly scene: Scene,
    private readonly to: string,
    private readonly keepsTuning: boolean,
    private readonly tables: Tables,
  ) {
    this.from = modelOf(scene, tables);
    this.hasOwnBox = SIDES.some((side) => scene.values.has(side)) || hasAssets(scene.values);
    const [box, vision] = ["world.width", "vision.radius"].map(
      (key) => this.number(key) / this.defaultIn(this.from, key),
    );
    const isOtherUnit = Math.max(box, vision) <= 1 / OTHER_UNIT || Math.min(box, vision) >= OTHER_UNIT;
    this.lengthUnit = isOtherUnit ? box : 1;
    this.timeUnit = this.number("reference_dt") / this.defaultIn(this.from, "dt") || 1;
    this.boxScale = this.defaultRatio("world.height");
  }

  /** Undefined if the value is not carried over. */
  convert(key: string, value: string): string | undefined {
    const row = this.tables.find(key);
    if (!row || RESET_KEYS.has(key)) return undefined;
    if (isAssetKey(key)) return value;
    const isDefault = value === this.tables.defaultOf(key, this.from);
    if (!this.tables.applies(key, this.to)) {
      if (!isDefault) this.missing.add(row.label);
      return undefined;
    }
    if (row.type === "points" && row.unit === "length") {
      const path = JSON.parse(value) as number[][];
      return JSON.stringify(path.map((point) => point.map((at, axis) => round(at * this.axisScale(axis)))));
    }
    if (row.type !== "number") return value;
    const [group] = row.key.split(".");
    const isLayout = row.unit === "length" && LAYOUT_GROUPS.has(group);
    if (!this.keepsTuning && !isLayout && group !== "look" && group !== "camera" && !row.key.includes("#")) {
      this.reset.add(row.label);
      return undefined;
    }
    const scale = isLayout ? this.layoutScale(row) : this.tuningScale(row);
    if (scale === 1) return value;
    this.rescaled = true;
    return String(Math.min(Math.max(round(Number(value) * scale), row.range[0]), row.range[1]));
  }

  /** The points in a file have no key to convert, so their scale is converted instead. */
  fileScale(scale: string | null | undefined): string {
    return String(round((Number(scale ?? 1) * this.boxScale) / this.lengthUnit));
  }

  private layoutScale(row: Parameter): number {
    const axis = Math.max(SIDES.indexOf(row.key), AXES.indexOf(row.key.split(".").at(-1) ?? ""));
    return axis < 0 ? this.boxScale / this.lengthUnit : this.axisScale(axis);
  }

  /** A position keeps its place in the box. */
  private axisScale(axis: number): number {
    if (!this.hasOwnBox) return this.defaultRatio(SIDES[axis]);
    // A flat scene in other units leaves its depth at the default, which is not in those units.
    const isDefaultDepth = axis === 2 && !this.scene.values.has("world.depth");
    return isDefaultDepth ? this.boxScale : this.boxScale / this.lengthUnit;
  }

  /** A value keeps its ratio to the default where both models have one, and otherwise scales by its unit. */
  private tuningScale({ key, unit }: Parameter): number {
    const ratio = this.defaultRatio(PLACED_FORCES.has(key) ? "pointer.weight" : key);
    if (unit === "") return Number.isFinite(ratio) ? ratio : 1;
    const [length, time] = DIMENSIONS[unit] ?? [0, 0];
    const ownUnit = this.lengthUnit ** length * this.timeUnit ** time;
    if (this.boxScale === 1 || (length === 0 && time === 0)) return 1 / ownUnit;
    if (Number.isFinite(ratio) && ratio > 0) return ratio / ownUnit;
    if (length === 0) return this.defaultRatio("dt") ** time / ownUnit;
    const [vision, speed] = [this.defaultRatio("vision.radius"), this.defaultRatio("speed.max")];
    return (vision ** (length + time) * speed ** -time) / ownUnit;
  }

  private number(key: string): number {
    return Number(valueOf(this.scene, key, this.tables) ?? NaN);
  }

  private defaultIn(model: string, key: string): number {
    return Number(this.tables.defaultOf(key, model) ?? NaN);
  }

  private defaultRatio(key: string): number {
    return this.defaultIn(this.to, key) / this.defaultIn(this.from, key);
  }
}

const round = (number: number): number => Number(number.toPrecision(5));

/** Null for a command that sets a key which is not carried over. */
function convertRecord(converter: Converter, list: string, record: Fields): Fields | null {
  const converted: Record<string, string> = {};
  for (const [field, value] of Object.entries(record)) {
    const carried = converter.convert(`${list}.0.${field}`, value);
    if (carried !== undefined) converted[field] = carried;
  }
  // A shape without a scale may be a picture, which is fitted to the box.
  if (record.shape === "mesh" || (record.kind === "shape" && record.file && record.scale))
    converted.scale = converter.fileScale(record.scale);
  if (list !== "timeline" || !record.key) return converted;
  const value = converter.convert(record.key, record.value ?? "NaN");
  if (value === undefined) return null;
  return record.value === undefined ? converted : { ...converted, value };
}

function listOf(labels: Set<string>): string {
  const others = labels.size - MAX_LABELS;
  return [...labels].slice(0, MAX_LABELS).join(", ") + (others > 0 ? ` and ${others} more` : "");
}

function describe(converter: Converter, before: Scene, after: Scene, tables: Tables): string | null {
  const model = modelOf(after, tables);
  const defaults = ANNOUNCED_KEYS.filter(
    (key) => tables.applies(key, model) && valueOf(before, key, tables) !== valueOf(after, key, tables),
  ).map((key) => `${tables.find(key)?.label}: ${valueOf(after, key, tables)}`);
  const sentences = [
    converter.rescaled && `Your set-up is rescaled to suit ${model}.`,
    converter.missing.size > 0 && `Left out, since ${model} lacks them: ${listOf(converter.missing)}.`,
    converter.reset.size > 0 && `Reset, since ${model} cannot fly with them: ${listOf(converter.reset)}.`,
    defaults.length > 0 && `From the defaults of ${model}: ${defaults.join(", ")}.`,
  ];
  return sentences.filter(Boolean).join(" ") || null;
}

/** Without `keepsTuning`, the numbers that tune the flock take the new model's defaults. */
export function changeModel(scene: Scene, model: string, keepsTuning: boolean, tables: Tables): ModelChange {
  const converter = new Converter(scene, model, keepsTuning, tables);
  const chosen = new Map(scene.values);
  const pinned = converter.hasOwnBox ? [...SIDES] : [];
  // A plane has no outside on a torus, which is the default of some models.
  if (recordsOf(scene, "obstacles.list").some(({ shape }) => shape === "plane")) pinned.push("world.edges");
  if (hasAssets(scene.values)) pinned.push("dimensions");
  for (const key of pinned) chosen.set(key, valueOf(scene, key, tables));

  const values = new Map<string, string>();
  for (const [key, value] of chosen) {
    const carried = value === null ? undefined : converter.convert(key, value);
    if (carried !== undefined) values.set(key, carried);
  }
  if (values.has("start.file")) values.set("start.scale", converter.fileScale(values.get("start.scale")));
  const lists = Object.entries(scene.lists).map(([list, records]): [string, Fields[]] => [
    list,
    records.map((record) => convertRecord(converter, list, record)).filter((record) => record !== null),
  ]);
  const changed = { values: values.set("model", model), lists: Object.fromEntries(lists) };
  return { scene: changed, notice: describe(converter, scene, changed, tables) };
}
