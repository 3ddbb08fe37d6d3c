// The built-in scenes, which the build takes from scenes/.

import scenes from "volery:scenes";

export function builtInNames(): string[] {
  return Object.keys(scenes);
}

/** The scene's JSON, which must not be changed; undefined if there is no such scene. */
export function builtInScene(name: string): object | undefined {
  return Object.hasOwn(scenes, name) ? scenes[name] : undefined;
}
