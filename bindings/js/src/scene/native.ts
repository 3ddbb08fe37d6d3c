// Scenes inside the core, which checks and completes them.

import { withAssetsNamed } from "../assets";
import { type Core, Handle, type Pointer, type Settings } from "../core";
import { settingsFromJson } from "./scene-json";

export function setKeys(core: Core, scene: Pointer, settings: Settings): void {
  for (const setting of settings)
    core.withTexts(setting, (key, value) => core.attempt("volery_scene_set", scene, key, value));
}

export function withScene<Result>(core: Core, settings: Settings, use: (scene: Pointer) => Result): Result {
  const scene = new Handle(core.call.volery_scene_create(0), core.call.volery_scene_destroy, "scene");
  try {
    setKeys(core, scene.pointer, settings);
    return use(scene.pointer);
  } finally {
    scene.dispose();
  }
}

/** Every key of the scene's model with its value, or only the keys that start with `prefix`. */
export function listScene(core: Core, scene: Pointer, prefix = ""): Settings {
  const texts = core.withTexts([prefix], (start) => core.collect("web_list_scene", scene, start));
  const settings: Settings = new Map();
  for (let index = 0; index < texts.length; index += 2)
    settings.set(texts[index] as string, texts[index + 1] as string | null);
  return settings;
}

/** Adds the defaults, and writes each value as the core does. An unknown key or a bad value is refused. */
export function expandSettings(core: Core, settings: Settings): Settings {
  return withScene(core, settings, (scene) => listScene(core, scene));
}

export function canFly(core: Core, settings: Settings): boolean {
  return withScene(core, settings, (scene) => core.call.volery_scene_check(scene, 0) === 0);
}

/**
 * The keys to set, in order, for an object of changes to a scene or to a world, which gets their assets.
 * An array replaces a whole list.
 */
export function changesFromJson(
  core: Core,
  owner: [Pointer, Pointer],
  json: object,
): [string, string | null][] {
  const named = withAssetsNamed(core, owner, json) as Record<string, unknown>;
  const settings = settingsFromJson(named, core.tables);
  if (!("format" in named)) settings.delete("format");
  const arrays = new Set<string>();
  const findArrays = (value: unknown, key: string): void => {
    if (Array.isArray(value)) arrays.add(key);
    else if (typeof value === "object" && value !== null)
      for (const [name, member] of Object.entries(value)) findArrays(member, key ? `${key}.${name}` : name);
  };
  findArrays(named, "");
  return [...settings].flatMap((setting): [string, string | null][] =>
    arrays.has(setting[0]) && core.tables.find(setting[0])?.type === "list"
      ? [[setting[0], "0"], setting]
      : [setting],
  );
}
