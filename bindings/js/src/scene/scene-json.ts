// Scenes as JSON and back, matching lib/scene/scene_read.c and scene_write.c. The core validates the values.

import { type Settings, VoleryError } from "../core";
import type { Parameter, Tables } from "../tables";

export const MAX_SCENE_BYTES = 96 << 20;
const MAX_VALUES = 5_000_000;
const MAX_DEPTH = 8;
const MAX_KEY_LENGTH = 127;

type Group = Record<string, unknown>;

export function isGroup(value: unknown): value is Group {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function commandKey(valueKey: string): string {
  return valueKey.replace(/value$/, "key");
}

/** Whether this key is a prefix of others, as "world" is of "world.width". */
function namesGroup(key: string, tables: Tables): boolean {
  if (key === "assets") return true;
  const start = `${key.replace(/\.\d+(?=\.|$)/g, ".#")}.`;
  return tables.parameters.some(
    (row) => row.key.startsWith(start) || (row.perSpecies && `species.#.${row.key}`.startsWith(start)),
  );
}

function flatten(json: Group, tables: Tables): Map<string, unknown> {
  const flat = new Map<string, unknown>();
  const visit = (key: string, value: unknown, depth: number): void => {
    if (key.length > MAX_KEY_LENGTH)
      throw new VoleryError(`the key "${key.slice(0, 40)}..." is longer than ${MAX_KEY_LENGTH} bytes`);
    if (depth > MAX_DEPTH) throw new VoleryError(`"${key}" is nested more than ${MAX_DEPTH} deep`);
    if (isGroup(value) && (Object.keys(value).length > 0 || namesGroup(key, tables))) {
      for (const [name, member] of Object.entries(value)) visit(`${key}.${name}`, member, depth + 1);
      return;
    }
    if (flat.has(key)) throw new VoleryError(`the key "${key}" is given twice`);
    flat.set(key, value);
    const row = Array.isArray(value) ? tables.find(key) : undefined;
    // The core will refuse the length of a list that is too long, and needs none of its records for that.
    if (!Array.isArray(value) || row?.type !== "list" || value.length > row.range[1]) return;
    value.forEach((record, index) => {
      if (!isGroup(record) || Object.keys(record).length > 0) visit(`${key}.${index}`, record, depth + 1);
    });
  };
  for (const [name, member] of Object.entries(json))
    if (name !== "$schema" && name !== "$explorer") visit(name, member, 1);
  return flat;
}

function arrayText(key: string, array: unknown[], row: Parameter, target: Parameter): string {
  if (target.speciesNames) {
    if (array.length > 0 && array.every((name) => typeof name === "string" || Number.isInteger(name)))
      return array.join(",");
    throw new VoleryError(
      `"${key}" must hold names of species, as in ["sardine", "jack"], or be null for all`,
    );
  }
  // A command whose key is unknown is refused for that by the core.
  if (target.type === "points" || target.commandValue) return JSON.stringify(array);
  if (target.type !== "list") throw new VoleryError(`"${key}" cannot be an array`);
  if (array.length > 0 && row.type !== "list")
    throw new VoleryError(
      `"${key}": a command sets one key, such as ${target.key}.0.FIELD, or empties the list with []`,
    );
  return String(array.length);
}

function valueText(key: string, flat: Map<string, unknown>, tables: Tables): string | null {
  const value = flat.get(key);
  const row = tables.find(key);
  if (!row && namesGroup(key, tables))
    throw new VoleryError(`"${key}" is a group of keys, so its value must be an object in { }`);
  if (typeof value === "string" || typeof value === "number" || typeof value === "boolean")
    return String(value);
  if (value === null || !row) return null;
  if (!Array.isArray(value)) throw new VoleryError(`"${key}" cannot be an object`);
  const targetKey = row.commandValue ? flat.get(commandKey(key)) : undefined;
  return arrayText(key, value, row, (typeof targetKey === "string" && tables.find(targetKey)) || row);
}

export function settingsFromJson(json: unknown, tables: Tables): Settings {
  if (!isGroup(json)) throw new VoleryError('a scene is one JSON object, such as {"count": 500}');
  const flat = flatten(json, tables);
  flat.set("format", flat.get("format") ?? 1); // as 1.0.0 took it; the core upgrades the scene
  const settings: Settings = new Map();
  // The format comes first, since a newer one explains unknown keys. A list comes before its records.
  for (const key of ["format", ...[...flat.keys()].sort()]) {
    settings.set(key, valueText(key, flat, tables));
    if (!tables.find(key)) break; // the core will refuse the scene here
  }
  return settings;
}

/** A parsed value takes a hundred times the memory of a comma or bracket, so those are counted first. */
function checkSize(text: string): void {
  const opener = /[,[{]/g;
  for (let values = 0; opener.test(text);)
    if (++values > MAX_VALUES) throw new VoleryError(`a scene may have at most ${MAX_VALUES} values`);
}

/** JSON.parse would keep the last of two values silently. */
function checkRepeats(text: string): void {
  const objects: Set<string>[] = [];
  for (const [token, name, colon] of text.matchAll(/("[^"\\]*(?:\\.[^"\\]*)*")\s*(:)?|[{}]/g)) {
    if (token === "{") objects.push(new Set());
    else if (token === "}") objects.pop();
    else if (colon && objects.at(-1)?.has(name))
      throw new VoleryError(`the key ${name.slice(0, 60)} is given twice`);
    else if (colon) objects.at(-1)?.add(name);
  }
}

export function parseSceneBytes(bytes: Uint8Array): unknown {
  if (bytes.length > MAX_SCENE_BYTES)
    throw new VoleryError(`a scene may have at most ${MAX_SCENE_BYTES >> 20} MiB`);
  const encoding = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
  let text: string, json: unknown;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new VoleryError("a scene is JSON text in UTF-8, and this is not");
  }
  checkSize(text);
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw new VoleryError(`a scene is JSON, and this is not (${(error as Error).message})`);
  }
  checkRepeats(text);
  return json;
}

/** The core takes some spellings of numbers that JSON does not; those stay text. */
function parsedOrText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function jsonValue(key: string, settings: Settings, tables: Tables): unknown {
  const text = settings.get(key) ?? null;
  const row = tables.find(key);
  if (text === null || !row) return text;
  if (row.commandValue) {
    const target = tables.find(settings.get(commandKey(key)) ?? "");
    return target && target.type !== "text" ? parsedOrText(text) : text;
  }
  if (row.type === "number" || row.type === "integer") return Number(text);
  if (row.type === "boolean") return text === "true";
  if (row.type === "list") return Array.from({ length: Number(text) }, () => ({}));
  return row.type === "points" ? parsedOrText(text) : text;
}

/** Nests a scene's keys. A list's length must come before its records. */
export function jsonFromSettings(settings: Settings, tables: Tables): Group {
  const root: Group = {};
  for (const key of settings.keys()) {
    const names = key.split(".");
    let parent = root;
    for (; names.length > 1; names.shift()) {
      if (!(names[0] in parent)) parent[names[0]] = {};
      const group = parent[names[0]];
      if (typeof group !== "object" || group === null) break; // a value has that name, so the dots stay
      parent = group as Group;
    }
    parent[names.join(".")] = jsonValue(key, settings, tables);
  }
  return root;
}
