// A user's project, outside the checkout, with the packed archive installed in it.
//
// VOLERY_NPM names the archive, and VOLERY the program.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

assert.ok(
  process.env.VOLERY_NPM && process.env.VOLERY,
  "set VOLERY_NPM and VOLERY, or run scripts/test page",
);

export const root = fileURLToPath(new URL("../../..", import.meta.url));
export const project = mkdtempSync(join(tmpdir(), "volery-npm-"));
process.on("exit", () => rmSync(project, { recursive: true, force: true }));

/** As a test's `skip`, it leaves the test to `scripts/test --full`. */
export const SLOW = !process.env.VOLERY_FULL && "slow";

/** What a command prints, run in the project. */
export const run = (command, ...words) =>
  execFileSync(command, words, { cwd: project, encoding: "utf8", stdio: "pipe", maxBuffer: Infinity });

export const program = (...words) => run(resolve(process.env.VOLERY), ...words.map(String));
export const report = (...words) => JSON.parse(program("run", ...words, "--json"));

export function write(name, content) {
  writeFileSync(join(project, name), content);
  return join(project, name);
}

/** The checkout's copies stand for the user's own, so that no test needs the network. */
export function addPackages(...names) {
  for (const name of names) {
    const path = join(project, "node_modules", name);
    mkdirSync(dirname(path), { recursive: true });
    symlinkSync(join(root, "node_modules", name), path);
  }
}

/** Imports a package as a module of the project would. */
export function load(name) {
  return import(pathToFileURL(write(`load-${name.replace("/", "-")}.mjs`, `export * from "${name}";`)).href);
}

/** For `assert.throws` and `assert.rejects`. */
export const refusal = (message) => ({ name: "VoleryError", message });

write("package.json", '{ "private": true, "type": "module" }');
run("npm", "install", "--offline", "--no-audit", "--no-fund", resolve(process.env.VOLERY_NPM));
cpSync(join(root, "bindings/js/examples"), project, { recursive: true });
