// A world: a scene in flight.

import { Agents } from "./agents";
import {
  checkMembers,
  checkNumber,
  checkNumbers,
  checkText,
  checkWhole,
  describe,
  wholeNumbers,
} from "./arguments";
import { type Asset, readAsset, withAssetsNamed } from "./assets";
import { type Core, Handle, type Pointer, type Settings, VoleryError } from "./core";
import type { Action, CommandArguments, ListRecords, LiveScene, LiveValues } from "./keys";
import type { Measures, OptionalMeasures, Scene, Values } from "./keys";
import { changesFromJson, expandSettings, listScene, withScene } from "./scene/native";
import { isGroup, jsonFromSettings } from "./scene/scene-json";
import type { Parameter } from "./tables";

/** @internal */
export type Arguments = Record<string, string | number>;

/** @internal A key's value in force: NaN and null where it has none. */
export interface Value {
  number: number;
  text: string | null;
}

export interface Neighbor {
  id: number;
  distance: number;
  /** From the point to the boid, the short way on a torus. */
  offset: number[];
}

export interface AdvanceOptions {
  /** By default a tenth of a second's, so that a slow or hidden page does not try to catch up. */
  maxSteps?: number;
  /** Called after each step, for instance to add forces for the next. */
  onStep?: () => void;
}

/** A checkpoint takes at least this much for each boid, which tells when one is not worth trying. */
const MIN_BYTES_PER_BOID = 24;

/** By default, `advance` makes up for at most this many seconds. */
const MAX_LAG = 0.1;

/** Frame times that add up to a step but for rounding take no second one. */
const ROUNDING = 1e-6;

/** A world's state in memory, which only that world can go back to. */
export class Snapshot {
  /** @internal */
  readonly handle: Handle;
  /** @internal */
  readonly world: World;

  /** @internal */
  constructor(handle: Handle, world: World) {
    this.handle = handle;
    this.world = world;
  }

  /** Frees its memory now, and not when it is garbage. */
  dispose(): void {
    this.handle.dispose();
  }
}

/** What it has of `Agents` reads its boids. Make one with `createWorld`. */
export class World extends Agents {
  private readonly predatorsView = new Agents(this.state, "volery_predators");
  private readonly leadersView = new Agents(this.state, "volery_leaders");
  private pace = 60;

  /** @internal From a scene, from a checkpoint, or around a world that the core has made. */
  constructor(core: Core, source: Settings | Uint8Array | Pointer) {
    if (!(source instanceof Map || source instanceof Uint8Array || typeof source === "number"))
      throw new VoleryError("Make a world with `await createWorld(scene)`, not with `new`.");
    let made: Pointer;
    if (typeof source === "number") made = source;
    else if (source instanceof Map)
      made = withScene(core, source, (scene) => core.create("volery_create", scene));
    else made = core.withArrays([source], (bytes) => core.create("volery_load", bytes, source.length, 0));
    const handle = new Handle(made, core.call.volery_destroy, "world");
    super({ core, handle, dimensions: 2, fraction: 1, instancers: new Map() }, "volery_boids");
    this.state.dimensions = this.value("dimensions").number as 2 | 3;
  }

  get predators(): Agents {
    return this.predatorsView;
  }

  get leaders(): Agents {
    return this.leadersView;
  }

  get dimensions(): 2 | 3 {
    return this.state.dimensions;
  }

  /** The number of steps taken. */
  get steps(): number {
    return Number(this.core.call.volery_step_count(this.pointer));
  }

  /** In the scene's units. */
  get time(): number {
    return this.core.call.volery_time(this.pointer);
  }

  /** A digest of the state, as the command line prints it. */
  get hash(): string {
    return BigInt.asUintN(64, BigInt(this.core.call.volery_hash(this.pointer)))
      .toString(16)
      .padStart(16, "0");
  }

  /** How far through the last step the time given to `advance` has come, from 0 to 1. After `step` it is 1. */
  get fraction(): number {
    this.checkAlive();
    return this.state.fraction;
  }

  /** The pace of `advance`: 60 at first, and 0 to pause. */
  get stepsPerSecond(): number {
    return this.pace;
  }

  set stepsPerSecond(pace: number) {
    this.pace = checkNumber("stepsPerSecond", pace, 0);
  }

  get disposed(): boolean {
    return this.state.handle.isDisposed;
  }

  /** If a command of the timeline fails, its step still counts, and the error is thrown. */
  step(steps = 1): void {
    const { core, pointer } = this;
    checkWhole("steps", steps);
    this.state.fraction = 1;
    for (let step = 0; step < steps; step++) core.check(core.call.volery_step(pointer, core.error));
  }

  /** Takes the steps that are due after a frame of this length, and returns their number. */
  advance(seconds: number, options?: AdvanceOptions): number {
    if (options !== undefined) checkMembers("the options of advance", options, ["maxSteps", "onStep"]);
    const { maxSteps = Math.max(1, Math.ceil(MAX_LAG * this.pace)), onStep } = options ?? {};
    const reached = this.fraction + checkNumber("seconds", seconds, 0) * this.pace;
    const steps = Math.min(Math.max(Math.ceil(reached - ROUNDING) - 1, 0), checkWhole("maxSteps", maxSteps));
    for (let step = 0; step < steps; step++) {
      this.step();
      onStep?.();
    }
    this.state.fraction = Math.min(reached - steps, 1);
    return steps;
  }

  /** A key's value in force, or null if it has none in this world. For a list, its length. */
  get<Key extends keyof Values>(key: Key): Values[Key] {
    const { number, text } = this.value(checkText("a key", key));
    const { type } = this.rowOf(key);
    let value: unknown = number;
    if (type === "points") value = JSON.parse(text ?? "null");
    else if (type === "text" || type === "choice" || type === "file") value = text;
    else if (Number.isNaN(number)) value = null;
    else if (type === "boolean") value = number !== 0;
    else if (type === "color") value = `#${number.toString(16).padStart(6, "0")}`;
    return value as Values[Key];
  }

  /** Changes a live key. Null gives it its default again. */
  set<Key extends keyof LiveValues>(key: Key, value: LiveValues[Key]): void;
  /** Changes several, or none if one is refused. An array replaces a whole list. */
  set(changes: LiveScene): void;
  set(keyOrChanges: unknown, value?: unknown): void {
    if (isGroup(keyOrChanges)) return this.change(keyOrChanges);
    const key = checkText("a key", keyOrChanges);
    if (value === undefined) throw new VoleryError(`"${key}" needs a value; null gives it its default`);
    this.change({ [key]: value });
  }

  /** Appends a record to a list, such as "obstacles.list" or "influences", and returns its index. */
  add<List extends keyof ListRecords>(list: List, record: ListRecords[List]): number {
    const index = this.lengthOf(list);
    if (!isGroup(record)) throw new VoleryError(`a record must be an object, not ${describe(record)}`);
    this.change({ [list]: index + 1, [`${list}.${index}`]: record });
    return index;
  }

  /** Removes a record from a list. The later ones move down. */
  remove(list: keyof ListRecords, index: number): void {
    const length = this.lengthOf(list);
    if (length === 0) throw new VoleryError(`"${list}" is empty`);
    checkWhole(`an index into "${list}"`, index, length - 1);
    const changes: [string, string | null][] = [
      [list, String(index)],
      [list, String(length - 1)],
    ];
    for (const [key, value] of listScene(this.core, this.scenePointer, `${list}.`)) {
      const [place, ...field] = key.slice(list.length + 1).split(".");
      if (Number(place) > index && value !== null)
        changes.push([[list, Number(place) - 1, ...field].join("."), value]);
    }
    this.setAll(changes);
    this.core.call.volery_drop_unused_assets(this.pointer);
  }

  /** Runs one of a timeline's actions now: `world.command("add_boids", { x: 400, y: 300, count: 20 })`. */
  command(action: Action, given: CommandArguments = {}): void {
    const { core, pointer } = this;
    if (!isGroup(given))
      throw new VoleryError(`a command's arguments must be an object, not ${describe(given)}`);
    const named = withAssetsNamed(core, [0, pointer], given) as object;
    const pairs = Object.entries(named).filter(([, value]) => value !== null);
    const words = pairs
      .flat()
      .map((word) => (typeof word === "object" ? JSON.stringify(word) : String(word)));
    try {
      core.withTexts([checkText("an action", action), ...words], (first) =>
        core.attempt("web_command", pointer, first, pairs.length),
      );
    } finally {
      core.call.volery_drop_unused_assets(pointer);
    }
  }

  /** Adds a force to each boid for the next step only, on the scale of a rule's weight. Laid out as `positions`. */
  addForces(forces: ArrayLike<number>): void {
    const { core, pointer } = this;
    core.withArrays([this.vectors("forces", forces, this.count)], (block) =>
      core.attempt("web_add_forces", pointer, block),
    );
  }

  /** Sets the boids' positions, velocities or both, and keeps all else. */
  move(boids: { positions?: ArrayLike<number>; velocities?: ArrayLike<number> }): void {
    const { core, pointer, count } = this;
    const names = ["positions", "velocities"] as const;
    checkMembers("what is moved", boids, names);
    core.withArrays(
      names.map((name) => (boids[name] === undefined ? null : this.vectors(name, boids[name], count))),
      (...blocks) => core.attempt("web_move_boids", pointer, ...blocks),
    );
  }

  /** Replaces all the boids, by any number. Ids count from 0 unless they are given. */
  place(boids: {
    positions: ArrayLike<number>;
    velocities: ArrayLike<number>;
    ids?: ArrayLike<number>;
    species?: ArrayLike<number>;
  }): void {
    const { core, pointer } = this;
    checkMembers("what is placed", boids, ["positions", "velocities", "ids", "species"]);
    const positions = this.vectors("positions", boids.positions);
    const count = positions.length / this.dimensions;
    const labels = (["ids", "species"] as const).map((name) =>
      boids[name] === undefined ? null : wholeNumbers(name, boids[name], 1, count),
    );
    core.withArrays(
      [positions, this.vectors("velocities", boids.velocities, count), ...labels],
      (...blocks) => core.attempt("web_place", pointer, count, ...blocks),
    );
  }

  /** The boids closer than `radius` to a point, by id. */
  query(point: ArrayLike<number>, radius: number): Neighbor[] {
    const [x, y, z = 0] = this.vectors("the point", point, 1);
    const numbers = this.core.attempt(
      "web_query",
      this.pointer,
      x,
      y,
      z,
      checkNumber("radius", radius),
    ) as number[];
    const each = 2 + this.dimensions;
    return Array.from({ length: numbers.length / each }, (_, index) => {
      const [id, distance, ...offset] = numbers.slice(index * each, (index + 1) * each);
      return { id, distance, offset };
    });
  }

  /** All the usual measures. One that is undefined, as for no boids, is null. */
  measure(): Measures;
  /** One measure, which may be an optional one. */
  measure<Key extends keyof (Measures & OptionalMeasures)>(key: Key): (Measures & OptionalMeasures)[Key];
  measure(key?: string): unknown {
    const { measures } = this.core.tables;
    if (key === undefined) return Object.fromEntries(measures.map((row) => [row.key, this.measure(row.key)]));
    const value = this.measureNumber(checkText("a measure", key));
    return Number.isNaN(value) ? null : (measures.find((row) => row.key === key)?.choices[value] ?? value);
  }

  /** The present value of every key, as in a scene file, with the assets that they name. */
  scene(): Scene {
    return jsonFromSettings(this.currentSettings(), this.core.tables);
  }

  /** A copy of the asset whose name a `file` key holds. */
  asset(name: string): Asset {
    const { core, scenePointer } = this;
    const asset = core.withTexts([checkText("an asset's name", name)], (text) =>
      core.call.volery_scene_asset(scenePointer, text),
    );
    if (asset === 0)
      throw new VoleryError(`this world has no asset ${describe(name)}: get the name from a "file" key`);
    return readAsset(core, asset);
  }

  /** The state, for `restore`. To allocate nothing, pass an earlier snapshot to overwrite. */
  snapshot(reused?: Snapshot): Snapshot {
    const { core, pointer } = this;
    if (reused !== undefined) {
      core.attempt("volery_snapshot_take", this.snapshotPointer(reused));
      return reused;
    }
    const made = core.create("volery_snapshot_create", pointer);
    return new Snapshot(new Handle(made, core.call.volery_snapshot_destroy, "snapshot"), this);
  }

  /** Goes back to a snapshot, which can be restored any number of times. */
  restore(snapshot: Snapshot): void {
    this.core.attempt("volery_snapshot_restore", this.snapshotPointer(snapshot));
    this.state.fraction = 1;
  }

  /** A checkpoint, which `createWorld`, the command line and Python resume to the same flight. */
  save(): Uint8Array {
    return this.checkpoint(Infinity);
  }

  /** Frees its memory now, and not when it is garbage. Any later call but this one throws. */
  dispose(): void {
    for (const handle of [...this.state.instancers.values(), this.state.handle]) handle.dispose();
  }

  /** @internal */
  get core(): Core {
    return this.state.core;
  }

  /** @internal */
  get pointer(): Pointer {
    return this.state.handle.pointer;
  }

  /** @internal Sets a key from the core's own text. */
  setText(key: string, value: string | null): void {
    const { core, pointer } = this;
    core.withTexts([key, value], (name, text) => core.attempt("volery_set", pointer, name, text));
  }

  /** @internal */
  value(key: string): Value {
    const { core, scenePointer } = this;
    return core.withTexts([key], (name) => ({
      number: core.call.volery_scene_number(scenePointer, name),
      text: core.text(core.call.volery_scene_text(scenePointer, name)),
    }));
  }

  /** @internal A choice is its index, and what is undefined is NaN. */
  measureNumber(key: string): number {
    const { core, pointer } = this;
    return core.withBytes(8, (value) => {
      core.withTexts([key], (name) => core.attempt("volery_measure", pointer, name, value));
      return new Float64Array(core.buffer, value, 1)[0];
    });
  }

  /** @internal The values in force. */
  currentSettings(): Settings {
    return listScene(this.core, this.scenePointer);
  }

  /** @internal Null if the checkpoint would be larger than `maxBytes`. */
  saveWithin(maxBytes: number): Uint8Array | null {
    try {
      return this.count * MIN_BYTES_PER_BOID > maxBytes ? null : this.checkpoint(maxBytes);
    } catch (error) {
      if (error instanceof VoleryError && !this.disposed) return null;
      throw error;
    }
  }

  private checkAlive(): void {
    void this.state.handle.pointer;
  }

  private get scenePointer(): Pointer {
    return this.core.call.volery_world_scene(this.pointer);
  }

  private checkpoint(maxBytes: number): Uint8Array {
    const parts = this.core.attempt("web_save", this.pointer, maxBytes) as Uint8Array[];
    const bytes = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
    parts.reduce((offset, part) => (bytes.set(part, offset), offset + part.length), 0);
    return bytes;
  }

  private snapshotPointer(snapshot: Snapshot): Pointer {
    this.checkAlive(); // the snapshot would write into a world that is gone
    if (snapshot instanceof Snapshot && snapshot.world === this) return snapshot.handle.pointer;
    throw new VoleryError(
      "This is no snapshot of this world. To copy a world, pass its save() to createWorld.",
    );
  }

  private vectors(name: string, given: unknown, count?: number): Float64Array {
    return new Float64Array(checkNumbers(name, given, this.dimensions, count));
  }

  private rowOf(key: string): Parameter {
    const row = this.core.tables.find(key);
    if (row) return row;
    expandSettings(this.core, new Map([[key, null]])); // the core's error suggests a key
    throw new VoleryError(`unknown key ${describe(key)}`);
  }

  private lengthOf(list: string): number {
    if (this.rowOf(checkText("a list", list)).type === "list") return this.value(list).number;
    throw new VoleryError(`"${list}" is no list: use one such as "obstacles.list" or "influences"`);
  }

  private change(changes: object): void {
    const { core, pointer } = this;
    try {
      this.setAll(changesFromJson(core, [0, pointer], changes));
    } finally {
      core.call.volery_drop_unused_assets(pointer);
    }
  }

  /** The core checks the whole scene after each key, so one that is refused is tried again after the others. */
  private setAll(changes: [string, string | null][]): void {
    if (changes.length === 1) return this.setText(...changes[0]);
    const before = this.snapshot();
    try {
      for (let left = changes; left.length > 0;) {
        const errors: unknown[] = [];
        const refused = left.filter(([key, value]) => {
          try {
            this.setText(key, value);
            return false;
          } catch (error) {
            return errors.push(error);
          }
        });
        if (refused.length === left.length) throw errors[0];
        left = refused;
      }
    } catch (error) {
      this.core.attempt("volery_snapshot_restore", before.handle.pointer);
      throw error;
    } finally {
      before.dispose();
    }
  }
}
