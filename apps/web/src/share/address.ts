// Keeps the browser's address and history in step with the session. Each opened scene gets an entry, whose
// address shows the set-up and whose state holds the work, so that reload, Back and Forward return to it.

import { isTransient, type Session } from "../session";
import type { Snapshot } from "../setup/editor";
import { builtInDocument } from "./document-json";
import { checkControls, chosenControls, controlsField, readLink, setupFragment } from "./link";

/** Change it when Snapshot changes, so that a reloaded newer page uses the address instead. */
const STATE_VERSION = 1;

/** Browsers limit an entry's state, and write it to disk. */
const MAX_CHECKPOINT_BYTES = 1 << 20;
const MAX_ADDRESS_LENGTH = 1 << 16;

/** Safari refuses more than 100 updates in 30 seconds, so after a burst they are spaced out. */
const BURST = 20;
const UPDATE_INTERVAL_MS = 400;

interface Work {
  snapshot: Snapshot;
  paused: boolean;
}

interface EntryState {
  version: number;
  id: number;
  work: Work | null;
}

function currentEntry(): EntryState | null {
  const state = history.state as EntryState | null;
  return state?.version === STATE_VERSION ? state : null;
}

export class Address {
  /** An embedded page shares its host's history, and so leaves it alone. */
  private readonly isEmbedded = window.parent !== window;
  private readonly controls = chosenControls(location.hash);
  private entryId = 0;
  /** The work in the entries that Back or Forward left, which can no longer be written to. */
  private readonly leftWork = new Map<number, Promise<Work | undefined>>();
  private navigations = 0;
  private isDragging = false;
  private isStale = false;
  private isSaving = false;
  private timer = 0;
  /** When the updates so far would have ended, had they been spaced out. */
  private busyUntil = 0;

  constructor(private readonly session: Session) {}

  /** Opens the saved work, or else the address's scene, or else the default. False for the default. */
  async start(): Promise<boolean> {
    const { session } = this;
    const opened = await this.arrive(true);
    addEventListener("popstate", () => void this.navigate());
    if (this.isEmbedded) return opened;

    session.on("action", ({ action, outcome, wasPlaying: flew }) => {
      if (action.type === "open" && this.navigations === 0) this.addEntry(outcome.before, !flew);
      this.requestSave(isTransient(action) ? UPDATE_INTERVAL_MS : 0);
    });
    let [wasPlaying, lastStep] = [session.playing, 0];
    session.on("transport", () => {
      if (session.playing !== wasPlaying) this.requestSave(0);
      wasPlaying = session.playing;
    });
    session.on("frame", ({ step, hash }) => {
      const isPaused = hash !== null && !session.isHeld;
      if (isPaused && step !== lastStep) this.requestSave(0);
      lastStep = step;
    });
    // A phone may discard a hidden tab, and reload it later.
    document.addEventListener("visibilitychange", () => this.requestSave(0));
    addEventListener("pointerdown", () => (this.isDragging = true), true);
    for (const ending of ["pointerup", "pointercancel", "change", "keyup", "blur"])
      addEventListener(ending, () => this.endDrag());
    this.requestSave(0);
    return opened;
  }

  private endDrag(): void {
    this.isDragging = false;
    if (this.isStale) this.requestSave(0);
  }

  private async navigate(): Promise<void> {
    if (String(chosenControls(location.hash)) !== String(this.controls)) return location.reload(); // another layout
    const paused = !this.session.playing;
    if (!this.isEmbedded && this.navigations === 0) {
      const bookmark = this.session.engine.ask("bookmark", MAX_CHECKPOINT_BYTES);
      this.leftWork.set(
        this.entryId,
        bookmark.then((left) => (left ? { snapshot: left.snapshot, paused } : undefined)),
      );
    }
    await this.arrive(false);
    this.requestSave(0);
  }

  private async arrive(needsScene: boolean): Promise<boolean> {
    const { session } = this;
    const { hash } = location;
    const entry = this.isEmbedded ? null : currentEntry();
    const id = (this.entryId = entry?.id ?? Math.random());
    this.navigations++;
    try {
      const work = (await this.leftWork.get(id)) ?? entry?.work;
      this.leftWork.delete(id);
      if (work?.paused) session.play(false);
      if (work && (await session.restore(work.snapshot))) return true;
      let opened = false;
      await session.attempt(async () => {
        const linked = await readLink(hash, session.tables);
        // A later navigation may have finished while this link was being unpacked.
        if (linked && id === this.entryId) opened = await session.open(linked, "The link");
      });
      const fallback = builtInDocument("flocking", session.tables);
      if (!opened && needsScene && fallback)
        await session.open({ ...fallback, address: fallback.address + controlsField(this.controls) });
      checkControls(session, this.controls);
      return opened;
    } finally {
      this.navigations--;
    }
  }

  private addEntry(left: Snapshot | null, paused: boolean): void {
    if (left) {
      const fits = (left.checkpoint?.length ?? 0) <= MAX_CHECKPOINT_BYTES;
      this.write("replaceState", { snapshot: fits ? left : { ...left, checkpoint: null }, paused });
    }
    this.entryId = Math.random();
    this.write("pushState", null);
  }

  private requestSave(delayMs: number): void {
    this.isStale = true;
    if (this.isEmbedded || this.isDragging || this.isSaving) return;
    const wait = Math.max(delayMs, this.busyUntil - BURST * UPDATE_INTERVAL_MS - performance.now());
    clearTimeout(this.timer);
    if (wait > 0) this.timer = setTimeout(() => void this.save(), wait);
    else void this.save();
  }

  private async save(): Promise<void> {
    const { session, entryId } = this;
    if (this.navigations > 0) return;
    this.isStale = false;
    this.isSaving = true;
    await session.attempt(async () => {
      const bookmark = await session.engine.ask("bookmark", MAX_CHECKPOINT_BYTES);
      if (!bookmark) return;
      const { snapshot, address } = bookmark;
      const fragment =
        typeof address === "string" ? address : await setupFragment(address, this.controls, session.tables);
      if (entryId !== this.entryId || this.navigations > 0) return;
      const url = location.href.split("#")[0] + (fragment.length <= MAX_ADDRESS_LENGTH ? fragment : "");
      // If the work is too large for this browser, the address alone still brings back the set-up.
      if (!this.write("replaceState", { snapshot, paused: !session.playing }, url))
        this.write("replaceState", null, url);
    });
    this.isSaving = false;
    if (this.isStale) this.requestSave(0);
  }

  /** False if the browser refuses, which must not stop the page. */
  private write(method: "pushState" | "replaceState", work: Work | null, url?: string): boolean {
    this.busyUntil = Math.max(this.busyUntil, performance.now()) + UPDATE_INTERVAL_MS;
    this.busyUntil = Math.min(this.busyUntil, performance.now() + (BURST + 1) * UPDATE_INTERVAL_MS);
    try {
      history[method]({ version: STATE_VERSION, id: this.entryId, work } satisfies EntryState, "", url);
      return true;
    } catch {
      return false;
    }
  }
}
