// The worker's loop. It steps by the clock, whatever the screen's rate, and handles requests between steps.

import { type Action, Editor, type Snapshot } from "../setup/editor";
import { settingsFromScene, withRecords } from "volery/internal/scene/scene";
import { type Picture, PictureRecorder } from "volery/internal/render/picture";
import { type Core, VoleryError, type Settings } from "volery/internal/core";
import type { Value, World } from "volery/internal/world";

/** The longest that stepping may keep a message waiting, unless one step takes longer. */
const SLICE_MS = 8;

/** A simulation that falls further behind the clock than this does not try to catch up. */
const MAX_LAG_MS = 100;

/** While flying, measures may take this share of the time; large flocks are measured less often. */
const MEASURING_SHARE = 0.08;

/** Above the normal pace, pictures may take this share. One of a large flock costs about as much as a step. */
const PICTURE_SHARE = 0.15;
const NORMAL_PACE = 60;

const MAX_QUEUED_SAMPLES = 2000;

/** A held pointer moves about this often. Each move is a command, and a minute of them must fit in a link. */
const POINTER_INTERVAL_MS = 60;

/** Saving a larger flock before every change would make the controls lag. */
const MAX_UNDO_CHECKPOINT_BYTES = 8 << 20;

/** The step, the time, the count, and each measure by its key; NaN where one is undefined. */
export type Sample = Record<string, number>;

export interface Frame {
  picture: Picture;
  /** Changes with each world opened, so that a restart can be told from a step. */
  flight: number;
  step: number;
  count: number;
  /** The step that a link is still being flown to, or null. */
  seeking: number | null;
  stepMs: number;
  /** Only while paused. */
  hash: string | null;
  /** Taken since the last frame. */
  samples: Sample[];
  /** The error of a command in the timeline that failed. */
  notice: string | null;
}

/** The result of an action. */
export interface Outcome {
  /** Without its timeline, which can be long. */
  setup: Settings;
  sceneName: string | null;
  /** Whether the world was replaced. */
  restarted: boolean;
  notice: string | null;
  /** The work just before the action, if that was asked for. */
  before: Snapshot | null;
}

export class Simulation {
  private readonly editor: Editor;
  private recorder: PictureRecorder;
  private readonly measureKeys: string[];
  private flights = Date.now(); // so that a new worker repeats no number
  private stepsPerSecond = 0;
  private nextStepAt = 0;
  private stepMs = 0;
  private samples: Sample[] = [];
  private nextSampleAt = 0;
  private nextPictureAt = 0;
  private sampled = false;
  private changed = true;
  private notice: string | null = null;
  private timer = 0;
  private readonly wakeChannel = new MessageChannel();
  private waking = false;

  constructor(private readonly core: Core) {
    const { tables } = core;
    this.measureKeys = tables.measures.map(({ key }) => key);
    this.editor = new Editor(core, tables);
    this.recorder = new PictureRecorder(core, this.world.pointer);
    this.wakeChannel.port1.onmessage = (): void => {
      this.waking = false;
      this.runSlice();
    };
  }

  /** A refusal leaves everything as it was. The first action of a gesture returns a snapshot to undo it with. */
  apply(action: Action, startsGesture: boolean): Outcome {
    const { editor, world } = this;
    const before = startsGesture && editor.isOpen ? editor.snapshot(MAX_UNDO_CHECKPOINT_BYTES) : null;
    const notice = editor.apply(action, startsGesture);
    const restarted = this.world !== world;
    this.invalidate();
    if (action.type === "open" && action.document.paused) this.stepsPerSecond = 0;
    if (restarted) this.beginFlight();
    const setup = settingsFromScene(withRecords(editor.setup, "timeline", []));
    return { setup, sceneName: editor.opened.name ?? null, restarted, notice, before };
  }

  /** 0 pauses, and Infinity is as fast as possible. */
  pace(stepsPerSecond: number): void {
    this.stepsPerSecond = stepsPerSecond;
    this.nextStepAt = performance.now();
    this.changed = true;
    this.wake();
  }

  /** Stops flying to a link's step. */
  stopSeeking(): void {
    this.editor.stopSeeking();
    this.changed = true;
  }

  advance(steps: number): void {
    for (let step = 0; step < steps; step++) this.stepOnce();
  }

  values(keys: string[]): Value[] {
    return this.editor.values(keys);
  }

  /** For each key, why it has no effect now, or null if it has one. */
  checkEffects(keys: string[]): (string | null)[] {
    const { core, world } = this;
    return core.withTexts(keys, (first = 0) =>
      core.collect("web_check_effects", world.pointer, first, keys.length),
    ) as (string | null)[];
  }

  share(): ReturnType<Editor["share"]> {
    return this.editor.share();
  }

  /** The work for the browser's history, and what its address should show: a link's text, or else a scene. */
  bookmark(maxCheckpointBytes: number): { snapshot: Snapshot; address: string | Settings } | null {
    const { editor } = this;
    if (!editor.isOpen) return null;
    return { snapshot: editor.snapshot(maxCheckpointBytes), address: editor.address() };
  }

  memoryBytes(): number {
    return this.core.buffer.byteLength;
  }

  /** Null when nothing has changed since the last one, unless `always`. */
  frame(always: boolean): Frame | null {
    if (!this.changed && !always) return null;
    const { world, notice } = this;
    const { seeking } = this.editor;
    const still = this.stepsPerSecond === 0 && seeking === null;
    const fast = this.stepsPerSecond > NORMAL_PACE || seeking !== null;
    const began = performance.now();
    if (fast && !always && began < this.nextPictureAt) return null;
    const picture = this.recorder.picture();
    this.nextPictureAt = began + (performance.now() - began) / PICTURE_SHARE;
    if (still) this.sample();
    this.changed = false;
    this.notice = null;
    return {
      picture,
      flight: this.flights,
      step: world.steps,
      count: world.count,
      seeking,
      stepMs: this.stepMs,
      hash: still ? world.hash : null,
      samples: this.samples.splice(0),
      notice,
    };
  }

  private get world(): World {
    return this.editor.world;
  }

  private beginFlight(): void {
    const recorder = new PictureRecorder(this.core, this.world.pointer);
    this.recorder.destroy();
    this.recorder = recorder;
    this.flights++;
    this.samples = [];
    this.stepMs = this.nextSampleAt = 0;
    this.sample();
    this.wake();
  }

  private invalidate(): void {
    this.changed = true;
    this.sampled = false;
  }

  private sample(): void {
    if (this.sampled) return;
    const began = performance.now();
    const sample: Sample = {
      step: this.world.steps,
      time: this.world.time,
      count: this.world.count,
    };
    for (const key of this.measureKeys) sample[key] = this.world.measureNumber(key);
    if (this.samples.push(sample) > MAX_QUEUED_SAMPLES)
      this.samples = this.samples.filter((_, index) => index % 2 === 0);
    this.sampled = true;
    this.nextSampleAt = began + (performance.now() - began) / MEASURING_SHARE;
  }

  private stepOnce(): void {
    const began = performance.now();
    try {
      const stepMs = Math.max(1000 / (this.stepsPerSecond || NORMAL_PACE), this.stepMs);
      this.editor.advance(stepMs > 0 ? POINTER_INTERVAL_MS / stepMs : 1);
    } catch (error) {
      if (!(error instanceof VoleryError)) throw error;
      this.notice = error.message;
    }
    const took = performance.now() - began;
    this.stepMs = this.stepMs === 0 ? took : this.stepMs + (took - this.stepMs) / 16;
    this.recorder.recordStep();
    this.invalidate();
    if (performance.now() >= this.nextSampleAt) this.sample();
  }

  private get due(): boolean {
    return this.editor.seeking !== null || (this.stepsPerSecond > 0 && performance.now() >= this.nextStepAt);
  }

  private runSlice(): void {
    const began = performance.now();
    this.nextStepAt = Math.max(this.nextStepAt, began - MAX_LAG_MS);
    while (this.due && performance.now() - began < SLICE_MS) {
      this.nextStepAt =
        this.editor.seeking !== null ? performance.now() : this.nextStepAt + 1000 / this.stepsPerSecond;
      this.stepOnce();
    }
    this.wake();
  }

  /** A timer can't be set for less than a few milliseconds, but a message to oneself comes at once. */
  private wake(): void {
    clearTimeout(this.timer);
    if (this.waking) return;
    if (this.due) {
      this.waking = true;
      this.wakeChannel.port2.postMessage(null);
    } else if (this.stepsPerSecond > 0) {
      this.timer = setTimeout(() => this.runSlice(), Math.ceil(this.nextStepAt - performance.now()));
    }
  }
}
