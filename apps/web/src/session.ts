// What the parts of the page share: the user's actions with their undo, the transport, and the frames.

import type { Settings } from "volery/internal/core";
import type { Engine } from "./engine/engine";
import type { Frame, Outcome } from "./engine/simulation";
import type { Tables } from "volery/internal/tables";
import type { Arguments } from "volery/internal/world";
import type { SceneDocument } from "./setup/document";
import { TOOL_TARGETS } from "./setup/drawings";
import type { Action, Snapshot } from "./setup/editor";
import { modelOf } from "volery/internal/scene/scene";
import { builtInDocument } from "./share/document-json";
import type { Stage } from "./stage/stage";
import { UndoStack } from "./undo";

interface Events {
  /** A world was opened, or the length of a list changed. */
  scene: undefined;
  /** An action has succeeded. A link may pause the flight, so `wasPlaying` tells how it was before. */
  action: { action: Action; outcome: Outcome; wasPlaying: boolean };
  frame: Frame;
  transport: undefined;
  notice: string;
}

/** Whether an action only points or looks. Undo skips these. */
export function isTransient(action: Action): boolean {
  if (action.type === "command") return !TOOL_TARGETS[action.name];
  return action.type === "set" && /^camera\.([xyz]|zoom|yaw|pitch)$/.test(action.key);
}

export class Session {
  /** The values that the scene and the user have chosen. The worker's editor owns them; this is a copy. */
  setup: Settings = new Map();
  sceneName: string | null = null;
  playing = true;
  stepsPerSecond = 60;
  readonly undoStack = new UndoStack();
  /** The key that the present gesture changes, or "tool". More changes to that are part of the same undo step. */
  private gesture: string | null = null;
  private undoQueue = Promise.resolve();
  private held = false;
  private readonly listeners: { [Name in keyof Events]: ((event: Events[Name]) => void)[] } = {
    scene: [],
    action: [],
    frame: [],
    transport: [],
    notice: [],
  };

  constructor(
    readonly engine: Engine,
    readonly tables: Tables,
    readonly stage: Stage,
  ) {}

  get model(): string {
    return modelOf({ values: this.setup }, this.tables);
  }

  /** Whether a task such as filming has the flight to itself. */
  get isHeld(): boolean {
    return this.held;
  }

  on<Name extends keyof Events>(name: Name, listener: (event: Events[Name]) => void): void {
    this.listeners[name].push(listener);
  }

  /** Shows a short message, as text. */
  say(message: string): void {
    this.emit("notice", message);
  }

  /** Runs a task, and shows its error after `prefix`. Resolves to whether it succeeded. */
  async attempt(task: () => Promise<unknown>, prefix = ""): Promise<boolean> {
    try {
      await task();
      return true;
    } catch (error) {
      this.say(prefix + (error instanceof Error ? error.message : String(error)));
      return false;
    }
  }

  /** If the scene is refused, the message names `source`, and the present flock flies on. */
  open(scene: SceneDocument | Settings, source?: string): Promise<boolean> {
    const document = scene instanceof Map ? { settings: scene } : scene;
    return this.perform({ type: "open", document }, source && `${source}: `);
  }

  async openBuiltIn(name: string): Promise<boolean> {
    const document = builtInDocument(name, this.tables);
    if (!document) this.say(`There is no scene called "${name.slice(0, 60)}".`);
    return document !== null && this.open(document);
  }

  restore(snapshot: Snapshot): Promise<boolean> {
    return this.perform({ type: "restore", snapshot }, "The earlier work could not be restored: ");
  }

  restart(): Promise<boolean> {
    return this.perform({ type: "restart" });
  }

  placeAgain(): Promise<boolean> {
    return this.perform({ type: "placeAgain" });
  }

  resetAll(): Promise<boolean> {
    return this.perform({ type: "resetAll" });
  }

  /** Changes a key: in flight if it is live, and otherwise by starting again. */
  set(key: string, value: string | null): Promise<boolean> {
    return this.perform({ type: "set", key, value });
  }

  /** Sets a rule's weight to 0, or back to what it was. */
  switchRule(key: string): Promise<boolean> {
    return this.perform({ type: "switchRule", key });
  }

  command(name: string, given: Arguments = {}): Promise<boolean> {
    return this.perform({ type: "command", name, given });
  }

  /** The next change starts a new undo step. */
  endGesture(): void {
    this.gesture = null;
  }

  undo(): Promise<void> {
    return this.travel("undo");
  }

  redo(): Promise<void> {
    return this.travel("redo");
  }

  play(playing: boolean, stepsPerSecond = this.stepsPerSecond): void {
    if (this.playing && !playing) void this.engine.ask("stopSeeking");
    this.playing = playing;
    this.stepsPerSecond = stepsPerSecond;
    this.sendPace();
  }

  async stepOnce(): Promise<void> {
    this.play(false);
    await this.engine.ask("advance", 1);
  }

  async stop(): Promise<void> {
    this.play(false);
    await this.restart();
  }

  /** Pauses the flight and the preview while a task, such as filming, steps and draws for itself. */
  async hold<Result>(task: () => Promise<Result>): Promise<Result> {
    this.held = true;
    this.sendPace();
    try {
      return await task();
    } finally {
      this.held = false;
      this.sendPace();
    }
  }

  /** Fetches and shows the present state; without `always`, only if it has changed. */
  async showFrame(always = false): Promise<void> {
    const frame = await this.engine.ask("frame", always);
    if (!frame) return;
    this.stage.show(frame.picture, frame.flight);
    this.emit("frame", frame);
    if (frame.notice) this.say(frame.notice);
  }

  /** Asks for one frame at a time, so that the worker never makes frames that nobody sees. */
  async runFrameLoop(): Promise<never> {
    this.sendPace();
    for (;;) {
      await new Promise(requestAnimationFrame);
      if (!this.held) await this.attempt(() => this.showFrame());
    }
  }

  private emit<Name extends keyof Events>(name: Name, event: Events[Name]): void {
    for (const listener of this.listeners[name]) listener(event);
  }

  private sendPace(): void {
    void this.engine.ask("pace", this.playing && !this.held ? this.stepsPerSecond : 0);
    this.emit("transport", undefined);
  }

  /** A drag of one slider or one tool is a single undo step. */
  private startsUndoStep(action: Action): boolean {
    if (isTransient(action)) return false;
    const previous = this.gesture;
    if (action.type === "command") this.gesture = "tool";
    else this.gesture = action.type === "set" && this.tables.find(action.key)?.live ? action.key : null;
    return this.gesture === null || this.gesture !== previous;
  }

  private async perform(action: Action, errorPrefix = ""): Promise<boolean> {
    const startsStep = this.startsUndoStep(action);
    const succeeded = await this.attempt(async () => {
      const outcome = await this.engine.ask("apply", action, startsStep);
      if (outcome.before) this.undoStack.record(outcome.before);
      this.announce(action, outcome);
    }, errorPrefix);
    if (!succeeded && startsStep) this.endGesture();
    return succeeded;
  }

  private travel(direction: "undo" | "redo"): Promise<void> {
    const travel = async (): Promise<void> => {
      // An action that is still on its way must be recorded first, unless the worker is stuck.
      await Promise.race([
        this.engine.ask("values", []),
        new Promise((resolve) => setTimeout(resolve, 1000)),
      ]);
      const snapshot = this.undoStack.next(direction);
      if (!snapshot) return;
      const action: Action = { type: "restore", snapshot };
      const outcome = await this.engine.ask("apply", action, true);
      this.undoStack.move(direction, outcome.before);
      this.endGesture();
      this.announce(action, outcome);
    };
    return (this.undoQueue = this.undoQueue.then(async () => void (await this.attempt(travel))));
  }

  private announce(action: Action, outcome: Outcome): void {
    const wasPlaying = this.playing;
    this.setup = outcome.setup;
    this.sceneName = outcome.sceneName;
    if (action.type === "open" && action.document.paused) this.playing = false;
    if (outcome.restarted) this.sendPace(); // the worker may be a new one
    if (outcome.restarted || (action.type === "set" && this.tables.find(action.key)?.type === "list"))
      this.emit("scene", undefined);
    this.emit("action", { action, outcome, wasPlaying });
    if (outcome.notice) this.say(outcome.notice);
  }
}
