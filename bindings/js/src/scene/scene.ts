// A scene as single values and lists of records, which is easier to edit than flat keys. Edits return a copy.

import type { Settings } from "../core";
import type { Tables } from "../tables";

/** One record of a list, such as { x: "400", radius: "15" }. A null field is absent. */
export type Fields = Readonly<Record<string, string>>;

export interface Scene {
  readonly values: ReadonlyMap<string, string | null>;
  readonly lists: Readonly<Record<string, readonly Fields[]>>;
}

export interface RecordKey {
  list: string;
  index: number;
  field: string;
}

/** Splits a key such as "obstacles.list.3.x". Null for a key that is not in a record. */
export function parseRecordKey(key: string): RecordKey | null {
  const parts = /^(.+?)\.(\d+)\.(.+)$/.exec(key);
  return parts && { list: parts[1], index: Number(parts[2]), field: parts[3] };
}

/** Whether the key holds the data of a mesh, a height map or a point set. */
export const isAssetKey = (key: string): boolean => key.startsWith("assets.");

export const hasAssets = (values: ReadonlyMap<string, unknown>): boolean =>
  [...values.keys()].some(isAssetKey);

export function recordsOf(scene: Scene, list: string): readonly Fields[] {
  return scene.lists[list] ?? [];
}

export function modelOf(scene: Pick<Scene, "values">, tables: Tables): string {
  return scene.values.get("model") ?? tables.models[0].name;
}

/** The scene's value for a key, or else its model's default. */
export function valueOf(scene: Scene, key: string, tables: Tables): string | null {
  return scene.values.get(key) ?? tables.defaultOf(key, modelOf(scene, tables));
}

export function withValue(scene: Scene, key: string, value: string | null): Scene {
  const values = new Map(scene.values);
  if (value === null) values.delete(key);
  else values.set(key, value);
  return { ...scene, values };
}

export function withRecords(scene: Scene, list: string, records: readonly Fields[]): Scene {
  return { ...scene, lists: { ...scene.lists, [list]: records } };
}

export function withField(record: Fields, field: string, value: string | null): Fields {
  const changed = { ...record, [field]: value ?? "" };
  if (value === null) delete changed[field];
  return changed;
}

/** Each list's length must come before its records, as it does when the core lists a scene. */
export function sceneFromSettings(settings: Settings, tables: Tables): Scene {
  const values: Settings = new Map();
  const lists: Record<string, Record<string, string>[]> = {};
  for (const [key, value] of settings) {
    const place = parseRecordKey(key);
    if (place) {
      const record = ((lists[place.list] ??= [])[place.index] ??= {});
      if (value !== null) record[place.field] = value;
    } else if (tables.find(key)?.type === "list") {
      lists[key] = Array.from({ length: Number(value) }, () => ({}));
    } else values.set(key, value);
  }
  return { values, lists };
}

export function settingsFromScene({ values, lists }: Scene): Settings {
  // In this order a key comes before any that it is a prefix of, as nesting them into JSON needs.
  const settings: Settings = new Map([...values].sort(([first], [second]) => (first < second ? -1 : 1)));
  for (const [list, records] of Object.entries(lists)) {
    settings.set(list, String(records.length));
    records.forEach((record, index) => {
      for (const [field, value] of Object.entries(record)) settings.set(`${list}.${index}.${field}`, value);
    });
  }
  return settings;
}

/** The values and whole lists of `scene` that differ from those of `base`. */
export function difference(scene: Scene, base: Scene): Scene {
  const isChanged = ([list, records]: [string, readonly Fields[]]): boolean =>
    JSON.stringify(records) !== JSON.stringify(recordsOf(base, list));
  return {
    values: new Map([...scene.values].filter(([key, value]) => value !== (base.values.get(key) ?? null))),
    lists: Object.fromEntries(Object.entries(scene.lists).filter(isChanged)),
  };
}

export function areEqual(first: Scene, second: Scene): boolean {
  return [difference(first, second), difference(second, first)].every(
    ({ values, lists }) => values.size + Object.keys(lists).length === 0,
  );
}
