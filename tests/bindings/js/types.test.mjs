// The package's types: what `tsc --strict` makes of a user's program, and the names that are promised.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import ts from "typescript";
import { addPackages, project, root, SLOW, write } from "./project.mjs";

addPackages("three", "@types/three");
const user = write("user.ts", readFileSync(new URL("user.ts", import.meta.url)));
const home = join(project, "node_modules/volery");

function compile(files, options) {
  const json = { strict: true, target: "es2022", types: [], lib: ["es2022", "dom"], ...options };
  return ts.createProgram(files, ts.convertCompilerOptionsFromJson(json, project).options);
}

/** In the user's files and the package's, but not in those of three.js. */
function complaints(program) {
  const files = program.getSourceFiles().filter(({ fileName }) => fileName.startsWith(project));
  const found = files.flatMap((file) => program.getSemanticDiagnostics(file));
  return ts.formatDiagnostics(found, ts.createCompilerHost({}));
}

const compiled = compile([user], { module: "nodenext" });

test("tsc --strict accepts a user's program, and finds its marked mistakes", () => {
  assert.equal(complaints(compiled), "");
});

test(
  "the core's types need neither the DOM nor three.js, under a bundler's resolution",
  { skip: SLOW },
  () => {
    const script = write("server.ts", 'import { createWorld } from "volery"; (await createWorld()).step();');
    const options = { module: "esnext", moduleResolution: "bundler", lib: ["es2022"] };
    assert.equal(complaints(compile([script], options)), "");
  },
);

/** Keys, measures and scenes are promised in lines of their own. */
function* namesOf(entry, { types }) {
  const checker = compiled.getTypeChecker();
  const file = compiled.getSourceFile(join(home, types));
  for (const exported of checker.getExportsOfModule(checker.getSymbolAtLocation(file))) {
    const symbol = checker.getAliasedSymbol(exported);
    const [declaration] = symbol.declarations;
    const name = `javascript volery${entry.slice(1)}: ${exported.name}`;
    yield name;
    if (declaration.getSourceFile().fileName.endsWith("keys.d.ts")) continue;
    const members =
      declaration.members ?? (ts.isVariableDeclaration(declaration) ? declaration.type.members : []);
    for (const member of members)
      if (member.name && !(ts.getCombinedModifierFlags(member) & ts.ModifierFlags.Private))
        yield `${name}.${member.name.text}`;
  }
}

test("every name is promised, and no promised name is gone", async () => {
  const { exports } = JSON.parse(readFileSync(join(home, "package.json"), "utf8"));
  const entries = Object.entries(exports).filter(([, files]) => files.types);
  globalThis.customElements = { get() {}, define: (tag, kind) => (element = { tag, kind }) };
  let element;
  await import(join(home, exports["./element"].default));
  const offered = new Set([
    ...entries.flatMap(([entry, files]) => [
      `javascript file ${files.default.slice(2)}`,
      ...namesOf(entry, files),
    ]),
    ...element.kind.observedAttributes.map((name) => `javascript <${element.tag} ${name}>`),
  ]);
  const lines = readFileSync(join(root, "tests/interface/promised.txt"), "utf8").split("\n");
  const promised = lines.filter((line) => line.startsWith("javascript "));
  const gone = promised.filter((name) => !offered.has(name));
  assert.ok(gone.length === 0, `users' programs rely on these:\n${gone.join("\n")}`);
  const added = [...offered].filter((name) => !promised.includes(name)).sort();
  assert.ok(
    added.length === 0,
    `if you will keep these for good, add them to promised.txt:\n${added.join("\n")}`,
  );
});
