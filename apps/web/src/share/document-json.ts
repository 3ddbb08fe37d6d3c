// A scene's JSON with the page's own member, "$explorer", which the program skips.

import assets from "volery:assets";
import scenes from "volery:gallery";
import { builtInScene } from "volery/internal/scene/built-in";
import { MAX_STEP } from "volery/internal/scene/link";
import type { Tables } from "volery/internal/tables";
import type { Notes, SceneDocument } from "../setup/document";
import { isGroup, jsonFromSettings, settingsFromJson } from "volery/internal/scene/scene-json";

export function builtInDocument(name: string, tables: Tables): SceneDocument | null {
  const json = builtInScene(name, assets);
  return json ? { settings: settingsFromJson(json, tables), name, address: `#scene=${name}` } : null;
}

function readCount(name: string, value: unknown = 0): number {
  if (typeof value === "number" && Number.isInteger(value) && value >= 0 && value <= MAX_STEP) return value;
  throw new Error(`"$explorer.${name}" must be a whole number from 0 to 10¹⁵`);
}

export function documentFromJson(json: unknown, tables: Tables): SceneDocument {
  return { settings: settingsFromJson(json, tables), ...notesFromJson(json, tables) };
}

/** What the member "$explorer" says, if there is one. */
export function notesFromJson(json: unknown, tables: Tables): Omit<SceneDocument, "settings"> {
  const member = isGroup(json) ? json.$explorer : undefined;
  if (member === undefined) return {};
  const { step, paused, scripted, setup = {}, weights = {} } = isGroup(member) ? member : {};
  if (!isGroup(member) || !isGroup(setup) || !isGroup(weights))
    throw new Error('"$explorer" is damaged; remove it to open the scene at its start');
  const changes = settingsFromJson(setup, tables);
  for (const fixed of ["format", "model"]) changes.delete(fixed);
  const notes: Notes = {
    scripted: readCount("scripted", scripted),
    changes,
    weights: Object.fromEntries(Object.entries(weights).map(([key, weight]) => [key, String(weight)])),
  };
  return { notes, step: readCount("step", step), paused: paused === true };
}

/** Members that have their defaults are left out. */
export function jsonFromDocument({ settings, step, paused, notes }: SceneDocument, tables: Tables): unknown {
  const json = jsonFromSettings(settings, tables);
  if (!notes) return json;
  const weights = Object.entries(notes.weights).map(([key, weight]) => [key, Number(weight)] as const);
  const $explorer = {
    step: step || undefined,
    paused: paused || undefined,
    scripted: notes.scripted || undefined,
    setup: notes.changes?.size ? jsonFromSettings(notes.changes, tables) : undefined,
    weights: weights.length > 0 ? Object.fromEntries(weights) : undefined,
  };
  return { ...json, $explorer };
}

/** The length of the timeline that these settings share with the built-in scene of the same title. */
export function builtInScriptLength({ settings }: SceneDocument): number {
  const script = scenes.find(({ json }) => json.title === settings.get("title"))?.json.timeline ?? [];
  return script.every(({ step }, index) => settings.get(`timeline.${index}.step`) === String(step))
    ? script.length
    : 0;
}
