// Assembles the package in a folder, ready for `npm pack`.
//
// usage: node bindings/js/tools/build.mjs MODULES FOLDER    MODULES holds core.wasm and element.wasm

import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, posix, relative } from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";
import { bundle, packModule, readScenes, sceneModules } from "./bundle.mjs";
import { declareKeys } from "./declare-keys.mjs";

const [modules, folder] = process.argv.slice(2);
const home = fileURLToPath(new URL("..", import.meta.url));
const [root, src] = [join(home, "../.."), join(home, "src")];

/** Each entry's source, and the name of its file. */
const ENTRIES = {
  ".": ["index", "volery.js"],
  "./three": ["three/index", "volery-three.js"],
  "./element": ["element/index", "volery-flock.js"],
};

function write(path, text) {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), text);
}

/** A plugin that leaves some imports to another file of the package. */
const outside = (filter, file) => ({
  name: "outside",
  setup: (builder) => builder.onResolve({ filter }, () => ({ path: `./${file}`, external: true })),
});

async function writeScripts(version) {
  const banner = { js: `/*! Volery ${version}, MIT licence */` };
  const script = async (entry, inlined, options) =>
    (await bundle(join(src, `${entry}.ts`), inlined, { banner, ...options }))(".js");
  const worker = await script("element/worker");
  const plugins = [outside(/^volery:assets$/, "volery-assets.js")];
  // Node prints the whole line that threw, so lines are short, and the module has one of its own.
  const { base64, size } = packModule(join(modules, "core.wasm"));
  const inlined = { "volery:wasm": { base64: "@", size } };
  const core = await script("index", inlined, { format: "esm", keepNames: true, lineLimit: 200, plugins });
  write("volery.js", core.replace(/base64:\s*"@"/, `base64:\n"${base64}"\n`));
  write("volery-assets.js", `export default ${JSON.stringify(sceneModules()["volery:assets"])};\n`);
  write(
    "volery-flock.js",
    await script("element/index", {
      "volery:wasm": packModule(join(modules, "element.wasm")),
      "volery:worker": worker,
    }),
  );
  const options = {
    format: "esm",
    minify: false,
    absWorkingDir: home,
    external: ["three"],
    // So that there is one module and one class World.
    plugins: [outside(/^\.\.?\/(index|error)$/, "volery.js")],
  };
  write("volery-three.js", await script("three/index", {}, options));
}

async function loadCore() {
  const code = (await bundle(join(src, "core.ts"), {}, { format: "esm" }))(".js");
  const { Core } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  return Core.load(await WebAssembly.compile(readFileSync(join(modules, "core.wasm"))));
}

/** Only what the entries reach, and with the endings on imports that Node's resolution needs. */
function writeTypes(keys) {
  const { config } = ts.readConfigFile(join(root, "tsconfig.json"), ts.sys.readFile);
  const emitting = {
    noEmit: false,
    declaration: true,
    emitDeclarationOnly: true,
    stripInternal: true,
    noCheck: true,
  };
  const options = { ...ts.convertCompilerOptionsFromJson(config.compilerOptions, root).options, ...emitting };
  const wanted = new Set(Object.values(ENTRIES).map(([entry]) => entry));
  const program = ts.createProgram(
    [...wanted, "env.d"].map((name) => join(src, `${name}.ts`)),
    options,
  );
  const declared = new Map();
  program.emit(undefined, (path, text) => declared.set(relative(src, path).replace(/\.d\.ts$/, ""), text));
  for (const name of wanted) {
    const text = declared.get(name).replace(/from "(\.[^"]*)"/g, (_, path) => {
      wanted.add(posix.join(posix.dirname(name), path));
      return `from "${path}.js"`;
    });
    write(`types/${name}.d.ts`, name === "keys" ? keys : text);
  }
}

function writeManifest(version) {
  const manifest = JSON.parse(readFileSync(join(home, "package.json"), "utf8"));
  const exports = Object.fromEntries(
    Object.entries(ENTRIES).map(([name, [entry, file]]) => [
      name,
      { types: `./types/${entry}.d.ts`, default: `./${file}` },
    ]),
  );
  const published = {
    name: manifest.name,
    version,
    ...manifest,
    private: undefined,
    main: exports["."].default,
    types: exports["."].types,
    exports: { ...exports, "./package.json": "./package.json" },
    sideEffects: [exports["./element"].default],
  };
  write("package.json", `${JSON.stringify(published, null, 2)}\n`);
}

rmSync(folder, { recursive: true, force: true });
const core = await loadCore();
const [, version] = /VOLERY_VERSION "(.*)"/.exec(readFileSync(join(root, "include/volery/base.h"), "utf8"));
await writeScripts(version);
writeTypes(declareKeys(core.tables, Object.keys(readScenes())));
writeManifest(version);
copyFileSync(join(root, "LICENSE"), join(folder, "LICENSE"));
copyFileSync(join(root, "docs/reference/javascript.md"), join(folder, "README.md"));
