// Bundles the package's sources, for the package itself and for the explorer.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { build } from "esbuild";

/** The built-in scenes by name. */
export function readScenes() {
  const folder = new URL("../../../scenes/", import.meta.url);
  const files = readdirSync(folder).filter((file) => file.endsWith(".json"));
  return Object.fromEntries(
    files
      .sort()
      .map((file) => [basename(file, ".json"), JSON.parse(readFileSync(new URL(file, folder), "utf8"))]),
  );
}

/** The modules of the scenes, and of their assets apart. */
export function sceneModules() {
  const [scenes, assets] = [readScenes(), {}];
  for (const [name, scene] of Object.entries(scenes))
    if (scene.assets) [assets[name], scene.assets] = [scene.assets, {}];
  return { "volery:scenes": scenes, "volery:assets": assets };
}

/** What src/module.ts unpacks. */
export function packModule(path) {
  const input = readFileSync(path);
  const packed = execFileSync("xz", ["--format=raw", "--lzma1=preset=9e,dict=4MiB,lc=3,lp=0,pb=0"], {
    input,
  });
  return { base64: packed.toString("base64"), size: input.length };
}

/**
 * `inlined` has the values of the modules that src/env.d.ts declares, and `options` are esbuild's.
 * Returns a function that gives the text of the output file with some ending.
 */
export async function bundle(entry, inlined = {}, options = {}) {
  const values = { ...sceneModules(), ...inlined };
  const inline = {
    name: "inline",
    setup(builder) {
      builder.onResolve({ filter: /^volery:/ }, ({ path }) => ({ path, namespace: "inline" }));
      builder.onLoad({ filter: /./, namespace: "inline" }, ({ path }) => ({
        contents: `export default ${JSON.stringify(values[path])};`,
      }));
    },
  };
  const { outputFiles } = await build({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    target: "es2022",
    outdir: "unused",
    write: false,
    loader: { ".glsl": "text" },
    ...options,
    plugins: [...(options.plugins ?? []), inline],
  });
  return (ending) => outputFiles.find(({ path }) => path.endsWith(ending)).text;
}
