// Bundles the explorer into one file.
//
// usage: node apps/web/build.mjs MODULE.wasm PAGE.html

import { existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { bundle, packModule, readScenes } from "../../bindings/js/tools/bundle.mjs";

const here = dirname(fileURLToPath(import.meta.url));
const [modulePath, pagePath] = process.argv.slice(2);

/** The gallery's twelve come first, and then the others by model and name. */
const LEADING = [
  "flocking",
  "murmuration",
  "starlings",
  "fish-and-sharks",
  "hunting",
  "ring",
  "mill",
  "gnats",
  "small-flocks",
  "lanes",
  "rocks",
  "pillars",
  "empty-sky",
];

function readGallery() {
  const scenes = Object.entries(readScenes()).map(([name, { title, description, model, timeline }]) => {
    const picture = join(here, "thumbnails", `${name}.webp`);
    const thumbnail = existsSync(picture) ? `data:image/webp;base64,${readFileSync(picture, "base64")}` : "";
    return { name, json: { title, description, model, timeline }, thumbnail };
  });
  const rank = ({ name }) => (LEADING.includes(name) ? LEADING.indexOf(name) : LEADING.length);
  return scenes.sort((a, b) => rank(a) - rank(b) || (a.json.model ?? "").localeCompare(b.json.model ?? ""));
}

/** The page is passed around by itself, so it carries the licences of the packages in it. */
function licences() {
  const { dependencies } = JSON.parse(readFileSync(join(here, "package.json"), "utf8"));
  const notices = Object.entries(dependencies).map(([name, version]) => {
    const folder = join(here, "../../node_modules", name);
    const file = readdirSync(folder).find((entry) => entry.startsWith("LICENSE"));
    return `${name} ${version}, whose source is that package on npm\n\n${readFileSync(join(folder, file), "utf8")}`;
  });
  const all = [`Volery\n\n${readFileSync(join(here, "../../LICENSE"), "utf8")}`, ...notices];
  return `<!--\n${all.join("\n\n")}-->\n`;
}

const worker = await bundle(join(here, "src/engine/worker.ts"));
const page = await bundle(join(here, "src/main.ts"), {
  "volery:wasm": packModule(modulePath),
  "volery:worker": worker(".js"),
  "volery:gallery": readGallery(),
});
const html = readFileSync(join(here, "index.html"), "utf8")
  .replace("/*STYLE*/", () => page(".css"))
  .replace("/*SCRIPT*/", () => page(".js"));
writeFileSync(`${pagePath}.part`, html + licences());
renameSync(`${pagePath}.part`, pagePath);
