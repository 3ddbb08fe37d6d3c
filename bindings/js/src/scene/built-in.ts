// The built-in scenes, which the build takes from scenes/.

import scenes from "volery:scenes";

export function builtInNames(): string[] {
  return Object.keys(scenes);
}

/** The scene's JSON, which must not be changed; undefined if there is no such scene. */
export function builtInScene(name: string, assets: Record<string, object>): object | undefined {
  if (!Object.hasOwn(scenes, name)) return undefined;
  return Object.hasOwn(assets, name) ? { ...scenes[name], assets: assets[name] } : scenes[name];
}

/** Few scenes have assets, which are large, so the package keeps them in a file that only those load. */
export async function loadBuiltInScene(name: string): Promise<object | undefined> {
  const hasAssets = Object.hasOwn(scenes, name) && "assets" in scenes[name];
  return builtInScene(name, hasAssets ? (await import("volery:assets")).default : {});
}
