// The page's links: a scene and a step as the package reads them, with the page's notes and a lesson's controls.

import type { Settings } from "volery/internal/core";
import type { Tables } from "volery/internal/tables";
import type { Session } from "../session";
import type { SceneDocument } from "../setup/document";
import { recordsOf, sceneFromSettings, settingsFromScene, withRecords } from "volery/internal/scene/scene";
import { builtInScriptLength, jsonFromDocument, notesFromJson } from "./document-json";
import { type LinkedScene, linkFields, pack, readLinkedScene } from "volery/internal/scene/link";
import { jsonFromSettings } from "volery/internal/scene/scene-json";
import { packStrokes } from "volery/internal/scene/strokes";

/** Mail and chat programs cut longer ones. */
export const MAX_LINK_LENGTH = 8192;

/** Few meshes fit in that. A link of this length still fits in one word of a command line. */
export const MAX_LINK_WITH_ASSETS = 64 << 10;

const MAX_CONTROLS = 40;

/** `volery explore` puts the link into a copy of the page, where an address cannot carry it. */
function fieldsOf(hash: string): URLSearchParams {
  const link = hash || (document.querySelector<HTMLMetaElement>("meta[name=volery-link]")?.content ?? "");
  return linkFields(link);
}

/** The keys of an embedded page's controls; null for the whole explorer. */
export function chosenControls(hash: string): string[] | null {
  const keys = fieldsOf(hash).get("controls")?.split(",");
  return keys ? [...new Set(keys.map((key) => key.trim()).filter(Boolean))].slice(0, MAX_CONTROLS) : null;
}

function documentOf({ json, settings, name }: LinkedScene, tables: Tables): SceneDocument {
  try {
    return { settings, name, ...notesFromJson(json, tables) };
  } catch (error) {
    throw new Error(`The link: ${(error as Error).message}`);
  }
}

/** The scene of a link's part from its #, or null if it names none. Throws what is wrong with it. */
export async function readLink(hash: string, tables: Tables): Promise<SceneDocument | null> {
  const fields = fieldsOf(hash);
  const linked = await readLinkedScene(fields, tables);
  if (!linked) return null;
  const { step } = linked;
  const document = documentOf(linked, tables);
  // A link from 1.0.0 has a history, but no notes.
  if (!document.notes && !document.name && fields.has("step"))
    document.notes = { scripted: builtInScriptLength(document), changes: null, weights: {} };
  return { ...document, step, paused: fields.has("paused"), isLesson: fields.has("controls"), address: hash };
}

/** Says so if a lesson asks for a control that its scene lacks. */
export function checkControls(session: Session, controls: string[] | null): void {
  const { tables, model } = session;
  const unknown = controls?.find((key) => !tables.find(key) || !tables.applies(key, model));
  if (unknown)
    session.say(`The link asks for a control "${unknown.slice(0, 60)}", which this scene does not have.`);
}

export const controlsField = (controls: string[] | null): string =>
  controls ? `&controls=${controls.join(",")}` : "";

/** The part of an address from its #, for a scene with no history. */
export async function setupFragment(
  setup: Settings,
  controls: string[] | null,
  tables: Tables,
): Promise<string> {
  return `#scene=${await pack(JSON.stringify(jsonFromSettings(setup, tables)))}${controlsField(controls)}`;
}

/** The part of a link from its #. It may be longer than MAX_LINK_LENGTH. */
export async function flightFragment(
  { settings, step = 0, paused, notes }: SceneDocument,
  controls: string[] | null,
  tables: Tables,
): Promise<string> {
  const scene = sceneFromSettings(settings, tables);
  const timeline = recordsOf(scene, "timeline");
  const scripted = notes?.scripted ?? timeline.length;
  const { bytes, rest } = packStrokes(timeline.slice(scripted), Number(settings.get("dimensions")));
  const unpacked = settingsFromScene(
    withRecords(scene, "timeline", [...timeline.slice(0, scripted), ...rest]),
  );
  const json = JSON.stringify(jsonFromDocument({ settings: unpacked, notes }, tables));
  const strokes = bytes.length > 0 ? `&strokes=${await pack(bytes)}` : "";
  return `#scene=${await pack(json)}${strokes}&step=${step}${paused ? "&paused" : ""}${controlsField(controls)}`;
}
