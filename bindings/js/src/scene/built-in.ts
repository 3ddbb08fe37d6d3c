// The built-in scenes, which the build takes from scenes/.

import scenes from "volery:scenes";

export function builtInNames(): string[] {
  return Object.keys(scenes);
}

/** The scene's JSON, which must not be changed; undefined if there is no such scene. Few have assets, which
 * are large, so the package keeps those in a file that is loaded only for them. */
export async function builtInScene(name: string): Promise<object | undefined> {
  const json = Object.hasOwn(scenes, name) ? scenes[name] : undefined;
  return json && "assets" in json ? { ...json, assets: (await import("volery:assets")).default[name] } : json;
}
