// What a link or a file holds, and how it is split into a set-up and a history.

import type { Core, Settings } from "volery/internal/core";
import type { Tables } from "volery/internal/tables";
import { expandSettings } from "volery/internal/scene/native";
import { targetOf } from "./drawings";
import { editScene } from "./edit";
import {
  difference,
  type Fields,
  modelOf,
  recordsOf,
  type Scene,
  sceneFromSettings,
} from "volery/internal/scene/scene";
import { settingsFromScene, withRecords } from "volery/internal/scene/scene";

/** What the page adds to a scene, so that it opens as it was left. The flight does not depend on it. */
export interface Notes {
  /** How many of the timeline's first commands are the scene's own. The rest are history. */
  scripted: number;
  /** Where the set-up differs from the scene that the flight began with. Null derives that from the history. */
  changes: Settings | null;
  /** The weights that switched-off rules had. */
  weights: Record<string, string>;
}

export interface SceneDocument {
  /** The scene that the flight began with. Its timeline includes the history. */
  settings: Settings;
  /** The step to fly to. */
  step?: number;
  paused?: boolean;
  /** Without notes, the whole timeline is the scene's own. */
  notes?: Notes;
  /** A built-in scene's name. */
  name?: string;
  /** The part of a link from its #, if this came from one. */
  address?: string;
  /** A lesson's readers have no tools, so its drawings become part of the set-up. */
  isLesson?: boolean;
}

export interface SplitDocument {
  setup: Scene;
  scripted: number;
  /** In the order in which it runs. */
  history: Fields[];
  /** The keys at which the flight differs from the set-up because of tools. */
  drawn: string[];
}

/** A scene that was saved with every key did not choose those that have their defaults. */
function chosenValues(scene: Scene, given: Settings, tables: Tables): Scene {
  const model = modelOf(scene, tables);
  const listsEveryKey =
    [...scene.values.keys()].filter((key) => given.has(key)).length > scene.values.size / 2;
  const isChosen = ([key, value]: [string, string | null]): boolean =>
    key === "format" ||
    (value !== null && (value !== tables.defaultOf(key, model) || (!listsEveryKey && given.has(key))));
  return { ...scene, values: new Map([...scene.values].filter(isChosen)) };
}

/** A link from 1.0.0 does not say where its history begins. Recorded commands are past, and never eased. */
function guessScripted(timeline: readonly Fields[], atLeast: number, step: number): number {
  let scripted = timeline.length;
  const isRecorded = (command: Fields): boolean => Number(command.step) <= step && !command.over;
  while (scripted > atLeast && isRecorded(timeline[scripted - 1])) scripted--;
  return scripted;
}

/** `initial` is the document's scene as the core lists it: complete, and in the present format. */
export function splitDocument(
  { settings, step = 0, notes }: SceneDocument,
  initial: Scene,
  core: Core,
  tables: Tables,
): SplitDocument {
  const timeline = recordsOf(initial, "timeline");
  let scripted = Math.min(notes?.scripted ?? Infinity, timeline.length);
  if (!notes?.changes) scripted = guessScripted(timeline, scripted, step);
  const history = timeline.slice(scripted).sort((first, second) => Number(first.step) - Number(second.step));
  const start = withRecords(initial, "timeline", timeline.slice(0, scripted));

  let setup = start;
  const drawn = new Set(history.flatMap((command) => targetOf(command) ?? []));
  if (notes?.changes) {
    expandSettings(core, notes.changes); // checks the keys and values
    const { values, lists } = sceneFromSettings(notes.changes, tables);
    const merged = { values: new Map([...start.values, ...values]), lists: { ...start.lists, ...lists } };
    setup = sceneFromSettings(expandSettings(core, settingsFromScene(merged)), tables);
    // The flight may have begun among drawings, after Place again.
    for (const key of ["count", "predators.count", "obstacles.list", "influences"])
      if (notes.changes.has(key)) drawn.add(key);
  } else {
    for (const command of history)
      if (command.key && !targetOf(command))
        setup = editScene(setup, command.key, command.value ?? null, tables);
  }
  return { setup: chosenValues(setup, settings, tables), scripted, history, drawn: [...drawn] };
}

/** The `changes` of the notes for a flight that began with `initial`. */
export function changesFrom(
  initial: Scene,
  scripted: number,
  setup: Scene,
  core: Core,
  tables: Tables,
): Settings {
  const start = withRecords(initial, "timeline", recordsOf(initial, "timeline").slice(0, scripted));
  const complete = sceneFromSettings(expandSettings(core, settingsFromScene(setup)), tables);
  return settingsFromScene(difference(complete, start));
}
