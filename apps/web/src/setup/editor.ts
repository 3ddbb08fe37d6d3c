// Applies each of the user's actions to the set-up (what Restart flies) and to the world, which records the
// history. docs/reference/explorer.md has the rules as a table. This has no timers, and needs no browser.

import { type Core, VoleryError, type Settings } from "volery/internal/core";
import type { Tables } from "volery/internal/tables";
import type { Arguments, Value } from "volery/internal/world";
import { canFly, expandSettings } from "volery/internal/scene/native";
import { RecordedWorld } from "../engine/recorded-world";
import { changeModel } from "./change-model";
import { changesFrom, type SceneDocument, splitDocument } from "./document";
import { drawnListOf, fastForward, TOOL_TARGETS, withDrawings } from "./drawings";
import { editScene, fitLeaders } from "./edit";
import {
  areEqual,
  type Fields,
  modelOf,
  parseRecordKey,
  recordsOf,
  type Scene,
} from "volery/internal/scene/scene";
import { sceneFromSettings, settingsFromScene } from "volery/internal/scene/scene";

/** More would exhaust a phone's memory, and a link may come from anybody. */
const MAX_BOIDS = 1_000_000;

export const RULE_WEIGHTS = new Set(["separation.weight", "alignment.weight", "cohesion.weight"]);

export type Action =
  | { type: "open"; document: SceneDocument }
  | { type: "restore"; snapshot: Snapshot }
  | { type: "set"; key: string; value: string | null }
  | { type: "switchRule"; key: string }
  | { type: "command"; name: string; given: Arguments }
  | { type: "restart" | "placeAgain" | "resetAll" };

/** What belongs to one flight, and ends when another starts. */
interface FlightState {
  /** The scene's own timeline, as this flight began with it. */
  script: readonly Fields[];
  /** The history of an opened link or file, until it has been flown through. */
  history: readonly Fields[];
  /** The step that an opened link or file is being flown to. */
  targetStep: number;
  /** The user's values, with the steps at which the timeline would overwrite them. */
  overrides: Record<string, { value: string | null; steps: number[] }>;
  /** The pointer's action, while it is held down. */
  heldAction: string | null;
  /** Set until a lesson reaches its step, where its drawings join the set-up. */
  isLoadingLesson: boolean;
}

/** Everything but the world. It is replaced and never changed, so that snapshots can share it. */
interface State {
  opened: SceneDocument;
  openedSetup: Scene;
  setup: Scene;
  /** The keys at which the flight differs from the set-up because of tools. */
  drawn: readonly string[];
  /** The weight that each rule had before it was last changed. */
  weights: Record<string, string>;
  flight: FlightState;
}

/** All the work at one moment, for undo, reload and Back. */
export interface Snapshot {
  state: State;
  /** Null if it would be too large. The flight then starts again from `placed`. */
  checkpoint: Uint8Array | null;
  placed: Scene;
}

function newFlight(scene: Scene): FlightState {
  const script = recordsOf(scene, "timeline");
  return { script, history: [], targetStep: 0, overrides: {}, heldAction: null, isLoadingLesson: false };
}

function checkCount(count: string | number | null | undefined): void {
  if (Number(count) > MAX_BOIDS)
    throw new VoleryError("This page flies up to a million boids; the volery program flies more.");
}

/** The count that the timeline may reach. Boids that it erases are not known beforehand, and still count. */
function checkScene(scene: Scene): void {
  let count = Number(scene.values.get("count"));
  checkCount(count);
  const inOrder = [...recordsOf(scene, "timeline")].sort((a, b) => Number(a.step) - Number(b.step));
  for (const command of inOrder) {
    if (command.action === "add_boids") count += Number(command.count ?? 1);
    else if (command.key === "count") {
      const value = Number(command.value) || 0;
      count = command.over ? Math.max(count, value) : value;
    }
    checkCount(count);
  }
}

export class Editor {
  world: RecordedWorld;
  /** False until the first scene is opened. */
  isOpen = false;
  private state: State;
  /** The latest move of the held pointer, if it has not been applied yet. */
  private pendingMove: Arguments | null = null;
  private lastMoveStep = 0;

  constructor(
    private readonly core: Core,
    private readonly tables: Tables,
  ) {
    const settings: Settings = new Map([["count", "0"]]);
    const setup = sceneFromSettings(settings, tables);
    this.world = new RecordedWorld(core, settings);
    const flight = newFlight(setup);
    this.state = { opened: { settings }, openedSetup: setup, setup, drawn: [], weights: {}, flight };
  }

  get setup(): Scene {
    return this.state.setup;
  }

  get opened(): SceneDocument {
    return this.state.opened;
  }

  /** The step that a link or file is still being flown to, or null. */
  get seeking(): number | null {
    const { targetStep } = this.state.flight;
    return this.world.steps < targetStep ? targetStep : null;
  }

  stopSeeking(): void {
    this.updateFlight({ targetStep: 0 });
  }

  /** Returns what the user should be told, if anything. A refusal changes nothing. */
  apply(action: Action, startsGesture = true): string | null {
    switch (action.type) {
      case "set":
        return this.set(action.key, action.value, startsGesture);
      case "switchRule":
        return this.set(action.key, this.switchedWeight(action.key), true);
      case "command":
        this.command(action.name, action.given);
        break;
      case "open":
        this.open(action.document);
        break;
      case "resetAll":
        this.open(this.state.opened);
        break;
      case "restore":
        this.restore(action.snapshot);
        break;
      case "restart":
        this.restart();
        break;
      case "placeAgain":
        this.start(this.flyable(this.placed()), this.setup);
    }
    return null;
  }

  /** One step. The held pointer moves at most every `moveInterval` steps, which keeps links short. */
  advance(moveInterval: number): void {
    if (this.world.steps - this.lastMoveStep >= moveInterval) this.applyMove();
    try {
      this.world.step();
    } finally {
      const step = this.world.steps;
      for (const [key, { value, steps }] of Object.entries(this.state.flight.overrides))
        if (steps.includes(step)) this.world.set(key, value);
      this.finishLoading();
    }
  }

  values(keys: string[]): Value[] {
    if (keys.some((key) => /^pointer\.[xyz]$/.test(key))) this.applyMove();
    return keys.map((key) => this.world.value(key));
  }

  snapshot(maxCheckpointBytes: number): Snapshot {
    return {
      state: this.state,
      checkpoint: this.world.saveWithin(maxCheckpointBytes),
      placed: this.placed(),
    };
  }

  /** What the address should show: the link that was opened until the set-up changes, and then the set-up. */
  address(): string | Settings {
    const { opened, openedSetup, setup } = this.state;
    return opened.address !== undefined && areEqual(setup, openedSetup)
      ? opened.address
      : this.flyable(setup);
  }

  /** The flight as a link or file holds it. If the history has outgrown the timeline, it starts at step 0. */
  share(): { document: SceneDocument; isExact: boolean } {
    const { core, tables, state } = this;
    const replay = this.world.replay();
    const settings = replay ?? expandSettings(core, this.flyable(this.placed()));
    const initial = sceneFromSettings(settings, tables);
    const scripted = (replay ? state.flight.script : recordsOf(initial, "timeline")).length;
    const changes = changesFrom(initial, scripted, this.setupForRestart(), core, tables);
    const weights = Object.entries(state.weights).filter(([key]) => this.world.value(key).number === 0);
    const notes = { scripted, changes, weights: Object.fromEntries(weights) };
    const step = replay ? (this.seeking ?? this.world.steps) : 0;
    return { document: { settings, step, notes }, isExact: replay !== null };
  }

  /** Checks first, since the commands of step 0 run as the world is made. */
  private createWorld(settings: Settings): RecordedWorld {
    checkScene(sceneFromSettings(expandSettings(this.core, settings), this.tables));
    return new RecordedWorld(this.core, settings);
  }

  private open(opened: SceneDocument): void {
    const world = this.createWorld(opened.settings);
    let state: State;
    try {
      const initial = sceneFromSettings(world.initialSettings(), this.tables);
      const { setup, scripted, history, drawn } = splitDocument(opened, initial, this.core, this.tables);
      const flight = {
        ...newFlight(initial),
        script: recordsOf(initial, "timeline").slice(0, scripted),
        history,
        targetStep: opened.step ?? 0,
        isLoadingLesson: opened.isLesson ?? false,
      };
      state = { opened, openedSetup: setup, setup, drawn, weights: opened.notes?.weights ?? {}, flight };
    } catch (error) {
      world.dispose();
      throw error;
    }
    this.replaceWorld(world, state);
    this.finishLoading();
  }

  private finishLoading(): void {
    const { flight, opened, openedSetup } = this.state;
    const step = this.world.steps;
    if (flight.history.length > 0 && Number(flight.history.at(-1)?.step) <= step)
      this.updateFlight({ history: [] });
    if (!flight.isLoadingLesson || step < (opened.step ?? 0)) return;
    const setup = this.placed();
    const isUnchanged = areEqual(this.setup, openedSetup);
    this.state = { ...this.state, setup, drawn: [], openedSetup: isUnchanged ? setup : openedSetup };
    this.updateFlight({ isLoadingLesson: false });
  }

  private restore({ state, checkpoint, placed }: Snapshot): void {
    if (!checkpoint) {
      const world = this.createWorld(this.flyable(placed));
      const setup = state.flight.isLoadingLesson ? placed : state.setup;
      return this.replaceWorld(world, { ...state, setup, flight: newFlight(placed) });
    }
    this.replaceWorld(new RecordedWorld(this.core, checkpoint), state);
    if (state.flight.heldAction) this.command("release", {});
  }

  private restart(): void {
    const setup = this.setupForRestart();
    this.start(this.flyable(setup), setup);
    this.state = { ...this.state, drawn: [] };
  }

  private setupForRestart(): Scene {
    return this.state.flight.isLoadingLesson ? this.placed() : this.setup;
  }

  /** Starts a flight with no history. */
  private start(settings: Settings, setup: Scene): void {
    const flight = newFlight(sceneFromSettings(settings, this.tables));
    this.replaceWorld(this.createWorld(settings), { ...this.state, setup, flight });
  }

  private replaceWorld(world: RecordedWorld, state: State): void {
    this.world.dispose();
    this.world = world;
    this.state = state;
    this.pendingMove = null;
    this.isOpen = true;
  }

  /**
   * The core refuses defaults that look out of scale with a scene's own values, as two sliders near 0 can make
   * them. A set-up that has been flying must start again, so its defaults are then given as values.
   */
  private flyable(scene: Scene): Settings {
    const settings = settingsFromScene(fitLeaders(scene, this.tables));
    if (canFly(this.core, settings)) return settings;
    const complete = expandSettings(this.core, settings);
    const defaultDt = this.tables.defaultOf("dt", modelOf(scene, this.tables));
    return complete.set("reference_dt", complete.get("reference_dt") ?? defaultDt);
  }

  /** The set-up with what the tools have done to these keys, or will have done by the end of an opened history. */
  private placed(targets = this.state.drawn, setup = this.setup): Scene {
    if (targets.length === 0) return setup;
    const step = this.world.steps;
    let current = sceneFromSettings(this.world.currentSettings(), this.tables);
    const ahead = this.state.flight.history.filter((command) => Number(command.step) > step);
    if (ahead.length > 0) current = fastForward(this.core, this.tables, current, ahead);
    return withDrawings(setup, current, targets, step, this.tables);
  }

  private command(name: string, given: Arguments): void {
    if (name === this.state.flight.heldAction) {
      this.pendingMove = given;
      return;
    }
    if (name === "add_boids") checkCount(this.world.value("count").number + Number(given.count ?? 1));
    this.world.command(name, given);
    const target = TOOL_TARGETS[name];
    if (!target) {
      this.pendingMove = null;
      this.lastMoveStep = this.world.steps;
      this.updateFlight({ heldAction: name === "scare" || name === "attract" ? name : null });
    } else if (drawnListOf(target) && !("x" in given)) {
      this.adoptList(target); // "Remove all" is a control, not a tool
    } else if (!this.state.drawn.includes(target)) {
      this.state = { ...this.state, drawn: [...this.state.drawn, target] };
    }
  }

  private applyMove(): void {
    const { pendingMove } = this;
    const { heldAction } = this.state.flight;
    if (!pendingMove || !heldAction) return;
    this.pendingMove = null;
    this.lastMoveStep = this.world.steps;
    this.world.command(heldAction, pendingMove);
  }

  private switchedWeight(key: string): string | null {
    if (this.world.value(key).number !== 0) return "0";
    const { weights, setup, openedSetup } = this.state;
    const isSameModel = modelOf(setup, this.tables) === modelOf(openedSetup, this.tables);
    const earlier = [weights[key], setup.values.get(key), isSameModel ? openedSetup.values.get(key) : null];
    return earlier.find((weight) => Number(weight)) ?? null;
  }

  private set(key: string, value: string | null, startsGesture: boolean): string | null {
    const row = this.tables.find(key);
    if (!row?.live) {
      const checked = expandSettings(this.core, new Map([[key, value]])).get(key) ?? value;
      if (key === "model") return this.setModel(checked ?? this.tables.models[0].name);
      return this.setAndStart(key, value === null ? null : checked);
    }
    if (key === "count") checkCount(value);
    // A slider repeats its value while the pointer moves within one of its steps.
    if (value === this.setup.values.get(key) && Number(value) === this.world.value(key).number) return null;
    // The timeline would make a removed record again, and only a new flight has a new timeline.
    const isTimed = (command: Fields): boolean => {
      const place = parseRecordKey(command.key ?? "");
      return place?.list === key && place.index >= Number(value);
    };
    if (row.type === "list" && this.commandsAhead().some(isTimed)) return this.setAndStart(key, value);

    const weight = RULE_WEIGHTS.has(key) && startsGesture ? this.world.value(key).number : 0;
    if (key === "obstacles.list" && Number(value) === this.world.value(key).number + 1) this.addObstacle();
    else this.world.set(key, value);
    if (weight) this.state = { ...this.state, weights: { ...this.state.weights, [key]: String(weight) } };
    const wasTimed = recordsOf(this.setup, "timeline").some((command) => command.key === key);
    const list = drawnListOf(key);
    if (list) this.adoptList(list);
    const drawn = this.state.drawn.filter((target) => target !== key);
    this.state = { ...this.state, setup: editScene(this.setup, key, value, this.tables), drawn };
    if (!list) this.override(key, value);
    if (key === "count") this.moveLeaders();
    return wasTimed ? `Your value replaces the scene's timed changes to ${row.label}.` : null;
  }

  /** The default radius suits the default box, and would fill a small one. */
  private addObstacle(): void {
    const key = `obstacles.list.${this.world.value("obstacles.list").number}.radius`;
    const defaultOf = (name: string): number =>
      Number(this.tables.defaultOf(name, modelOf(this.setup, this.tables)));
    const scales = ["world.width", "world.height"].map(
      (side) => this.world.value(side).number / defaultOf(side),
    );
    this.world.set(key, (defaultOf(key) * Math.min(...scales)).toPrecision(3));
  }

  /** Takes a list into the set-up as the controls show it, with what was drawn in it. */
  private adoptList(list: string): void {
    const drawn = this.state.drawn.filter((target) => target !== list);
    this.state = { ...this.state, setup: this.placed([list]), drawn };
  }

  private commandsAhead(): Fields[] {
    const { script, history } = this.state.flight;
    const step = this.world.steps;
    return [...script, ...history].filter((command) => Number(command.step) > step);
  }

  /** A running timeline cannot be edited, so the user's value is set again after each command on its key. */
  private override(key: string, value: string | null): void {
    const steps = this.commandsAhead().flatMap((command) =>
      command.key === key ? Number(command.step) : [],
    );
    if (steps.length > 0)
      this.updateFlight({ overrides: { ...this.state.flight.overrides, [key]: { value, steps } } });
  }

  /** Lowering the count removes the newest boids, so a leader among them moves to the last that is left. */
  private moveLeaders(): void {
    recordsOf(fitLeaders(this.setup, this.tables), "leaders").forEach(({ boid }, index) => {
      const key = `leaders.${index}.boid`;
      if (!(Number(boid) < this.world.value(key).number)) return;
      try {
        this.world.set(key, boid);
      } catch (error) {
        if (!(error instanceof VoleryError)) throw error; // that boid was erased or eaten
      }
    });
  }

  /** Changes a key that cannot change in flight, and starts again among the drawings. */
  private setAndStart(key: string, value: string | null): null {
    const list = drawnListOf(key);
    const before = list ? this.placed([list]) : this.setupForRestart();
    const [setup, placed] = [before, this.placed()].map((scene) => editScene(scene, key, value, this.tables));
    // A new length may put the scene in other units, which the core should report.
    const isLength = this.tables.find(key)?.unit === "length";
    this.start(isLength ? settingsFromScene(fitLeaders(placed, this.tables)) : this.flyable(placed), setup);
    return null;
  }

  private setModel(model: string): string | null {
    const { core, tables } = this;
    if (model === modelOf(this.setup, tables)) return this.setAndStart("model", model);
    const convert = (keepsTuning: boolean): { settings: Settings; setup: Scene; notice: string | null } => {
      const { scene, notice } = changeModel(this.placed(), model, keepsTuning, tables);
      const setup = changeModel(this.setupForRestart(), model, keepsTuning, tables).scene;
      return { settings: settingsFromScene(fitLeaders(scene, tables)), setup, notice };
    };
    let converted = convert(true);
    if (!canFly(core, converted.settings)) converted = convert(false);
    this.start(converted.settings, converted.setup);
    this.state = { ...this.state, weights: {} };
    return converted.notice;
  }

  private updateFlight(changes: Partial<FlightState>): void {
    this.state = { ...this.state, flight: { ...this.state.flight, ...changes } };
  }
}
