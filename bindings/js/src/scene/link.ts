// Reads links, which hold a scene and a step after their #. docs/reference/explorer.md has the format, and lib/scene/link.c reads it too.

import { type Settings, VoleryError } from "../core";
import type { Tables } from "../tables";
import { loadBuiltInScene } from "./built-in";
import { MAX_SCENE_BYTES, parseSceneBytes, settingsFromJson } from "./scene-json";
import { unpackStrokes } from "./strokes";

export const MAX_STEP = 1e15;

/** Inflating is fed this much at a time, so that it can be stopped before memory runs out. */
const CHUNK_BYTES = 4096;

const DAMAGED = "The link is cut short or damaged. Copy all of it, or ask for the scene as a file.";

export interface LinkedScene {
  /** As the link holds it, with the members that are not the scene's, such as "$explorer". */
  json: unknown;
  /** With the link's strokes in the timeline. */
  settings: Settings;
  /** A built-in scene's name. */
  name?: string;
  step: number;
}

/** The fields of a link's part from its #. */
export function linkFields(hash: string): URLSearchParams {
  // A link that ends a sentence is often copied with the punctuation.
  let end = hash.length;
  while (end > 0 && ".,;:!?)".includes(hash[end - 1])) end--;
  return new URLSearchParams(hash.slice(1, end).replaceAll("&amp;", "&"));
}

export async function pack(contents: string | Uint8Array): Promise<string> {
  const deflated = new Blob([contents as BlobPart])
    .stream()
    .pipeThrough(new CompressionStream("deflate-raw"));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Stops early, with more than the largest scene, if there is more. */
async function unpack(packed: string): Promise<Uint8Array> {
  const letters = atob(packed.replaceAll("-", "+").replaceAll("_", "/"));
  let fed = 0;
  const deflated = new ReadableStream<BufferSource>({
    pull(stream): void {
      if (fed >= letters.length) stream.close();
      else
        stream.enqueue(
          Uint8Array.from(letters.slice(fed, (fed += CHUNK_BYTES)), (letter) => letter.charCodeAt(0)),
        );
    },
  });
  const reader = deflated.pipeThrough(new DecompressionStream("deflate-raw")).getReader();
  const parts: Uint8Array[] = [];
  let size = 0;
  while (size <= MAX_SCENE_BYTES) {
    const { done, value } = await reader.read();
    if (done) break;
    parts.push(value);
    size += value.length;
  }
  await reader.cancel();
  const bytes = new Uint8Array(size);
  parts.reduce((offset, part) => (bytes.set(part, offset), offset + part.length), 0);
  return bytes;
}

function unpackOrRefuse(packed: string): Promise<Uint8Array> {
  try {
    new DecompressionStream("deflate-raw");
  } catch {
    throw new VoleryError("This link needs Node 20.12 or a browser from 2023 on. Use a scene file instead.");
  }
  return unpack(packed).catch(() => {
    throw new VoleryError(DAMAGED);
  });
}

async function readScene(scene: string, tables: Tables): Promise<Omit<LinkedScene, "step">> {
  if (/^[a-z0-9-]*$/.test(scene)) {
    const json = await loadBuiltInScene(scene);
    if (json) return { json, settings: settingsFromJson(json, tables), name: scene };
    throw new VoleryError(`The link is cut short, or there is no scene called "${scene.slice(0, 60)}".`);
  }
  const bytes = await unpackOrRefuse(scene);
  try {
    const json = parseSceneBytes(bytes);
    return { json, settings: settingsFromJson(json, tables) };
  } catch (error) {
    throw new VoleryError(`The link: ${(error as Error).message}`);
  }
}

function readStep(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= MAX_STEP) return Number(text);
  throw new VoleryError(`The link's step must be a whole number from 0 to 10¹⁵, not "${text.slice(0, 30)}".`);
}

/** The scene of a link, or null if it names none. Throws what is wrong with it. */
export async function readLinkedScene(fields: URLSearchParams, tables: Tables): Promise<LinkedScene | null> {
  const [scene, strokes] = [fields.get("scene"), fields.get("strokes")];
  if (scene === null) return null;
  const step = readStep(fields.get("step") ?? "0");
  const linked = await readScene(scene, tables);
  if (strokes !== null && !unpackStrokes(await unpackOrRefuse(strokes), linked.settings))
    throw new VoleryError(DAMAGED);
  return { ...linked, step };
}
