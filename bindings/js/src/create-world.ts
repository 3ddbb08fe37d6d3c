// Makes a world from anything that holds a scene.

import { describe, kindOf } from "./arguments";
import { withAssetsNamed } from "./assets";
import { Core, type Settings, VoleryError } from "./core";
import type { Scene, SceneName } from "./keys";
import { compiledModule } from "./module";
import { builtInNames, loadBuiltInScene } from "./scene/built-in";
import { linkFields, readLinkedScene } from "./scene/link";
import { changesFromJson, setKeys, withScene } from "./scene/native";
import { isGroup, parseSceneBytes, settingsFromJson } from "./scene/scene-json";
import { World } from "./world";

/** A built-in scene's name, a scene as an object, a link, or the text or bytes of a scene file or a checkpoint. */
export type Source = SceneName | (string & {}) | Scene | { readonly href: string } | Uint8Array | ArrayBuffer;

/** While it flies to a link's step, other tasks get a turn this often. */
const SLICE_MS = 30;

/** A name that is at most this many edits from a scene's is taken for a slip. */
const MAX_EDITS = 3;

/** All the worlds of a thread share one module, which is loaded for the first. */
let loading: Promise<Core> | undefined;

/** The names of the built-in scenes. */
export function sceneNames(): SceneName[] {
  return builtInNames();
}

function unknownScene(core: Core, name: string): VoleryError {
  const edits = (known: string): number =>
    core.withTexts([name, known], core.call.volery_edit_distance) >>> 0;
  const [nearest] = builtInNames().sort((first, second) => edits(first) - edits(second));
  let advice = "sceneNames() lists them";
  if (/[./\\]/.test(name)) advice = "for a file, read or fetch it, and pass its bytes";
  else if (edits(nearest) <= MAX_EDITS) advice = `did you mean "${nearest}"?`;
  return new VoleryError(`there is no scene called ${describe(name)} (${advice})`);
}

function fromScene(core: Core, json: unknown, linked: Settings | null, changes: object): World {
  return withScene(core, new Map(), (scene) => {
    setKeys(core, scene, linked ?? settingsFromJson(withAssetsNamed(core, [scene, 0], json), core.tables));
    core.attempt("volery_scene_upgrade", scene);
    for (const change of changesFromJson(core, [scene, 0], changes)) setKeys(core, scene, new Map([change]));
    core.call.volery_scene_drop_unused_assets(scene);
    return new World(core, core.create("volery_create", scene));
  });
}

/** A world that cannot be finished is freed at once. */
async function finished(world: World, finish: () => Promise<void> | void): Promise<World> {
  try {
    await finish();
    return world;
  } catch (error) {
    world.dispose();
    throw error;
  }
}

async function fromLink(core: Core, link: string, changes: object): Promise<World> {
  const linked = await readLinkedScene(linkFields(link.slice(link.indexOf("#")).trim()), core.tables);
  if (!linked) throw new VoleryError('the link has no "scene=" after its #');
  const world = fromScene(core, null, linked.settings, changes);
  return finished(world, async () => {
    for (let began = performance.now(); world.steps < linked.step; world.step()) {
      if (performance.now() - began < SLICE_MS) continue;
      await new Promise((resolve) => setTimeout(resolve));
      began = performance.now();
    }
  });
}

function fromBytes(core: Core, bytes: Uint8Array, changes: Scene): Promise<World> | World {
  const head = bytes.subarray(0, 8);
  if (!core.withArrays([head], (block) => core.call.volery_is_checkpoint(block, head.length)))
    return fromScene(core, parseSceneBytes(bytes), null, changes);
  const world = new World(core, bytes);
  return finished(world, () => (Object.keys(changes).length > 0 ? world.set(changes) : undefined));
}

/**
 * Makes a world: `await createWorld("flocking", { count: 1000 })`. `changes` override the scene's keys.
 * A link is flown to its step. A checkpoint takes only changes to live keys.
 */
export async function createWorld(source: Source = "flocking", changes: Scene = {}): Promise<World> {
  loading ??= compiledModule().then((module) => Core.load(module));
  return openWorld(await loading, source, changes);
}

/** @internal */
export async function openWorld(core: Core, source: Source, changes: Scene): Promise<World> {
  if (describe(changes) !== "an Object")
    throw new VoleryError(`changes must be an object, such as { count: 500 }, not ${describe(changes)}`);
  const given: unknown = isGroup(source) && typeof source.href === "string" ? source.href : source;
  if (typeof given === "string") {
    if (/^\s*\{/.test(given)) return fromBytes(core, new TextEncoder().encode(given), changes);
    if (given.includes("#")) return fromLink(core, given, changes);
    const json = await loadBuiltInScene(given);
    if (!json) throw unknownScene(core, given);
    return fromScene(core, json, null, changes);
  }
  if (kindOf(given) === "Uint8Array") {
    const { buffer, byteOffset, length } = given as Uint8Array;
    return fromBytes(core, new Uint8Array(buffer, byteOffset, length), changes);
  }
  if (describe(given) === "an ArrayBuffer")
    return fromBytes(core, new Uint8Array(given as ArrayBuffer), changes);
  if (describe(given) === "an Object") return fromScene(core, given, null, changes);
  throw new VoleryError(`a scene must be a name, an object, a link or bytes, not ${describe(given)}`);
}
