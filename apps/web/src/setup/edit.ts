// Sets one key of a scene, and updates whatever refers to the species, leader or record that it changes.

import type { Tables } from "volery/internal/tables";
import { OTHER_UNIT } from "./change-model";
import {
  type Fields,
  parseRecordKey,
  recordsOf,
  type Scene,
  valueOf,
  withField,
  withRecords,
  withValue,
} from "volery/internal/scene/scene";

/** Removes records, and removes or renumbers the timeline's commands and the influences that refer to them. */
export function removeRecords(scene: Scene, list: string, removed: ReadonlySet<number>): Scene {
  if (removed.size === 0) return scene;
  const renumber = (index: number): number => index - [...removed].filter((gone) => gone < index).length;
  scene = withRecords(
    scene,
    list,
    recordsOf(scene, list).filter((_, index) => !removed.has(index)),
  );
  const timeline = recordsOf(scene, "timeline").flatMap((command) => {
    const place = parseRecordKey(command.key ?? "");
    if (place?.list !== list) return [command];
    if (removed.has(place.index)) return [];
    return [{ ...command, key: `${list}.${renumber(place.index)}.${place.field}` }];
  });
  scene = withRecords(scene, "timeline", timeline);
  if (list !== "leaders") return scene;
  return rewriteRecords(scene, "influences", (influence) => {
    if (!influence.leader) return influence;
    const leader = Number(influence.leader);
    return removed.has(leader) ? null : { ...influence, leader: String(renumber(leader)) };
  });
}

/** Replaces each record of a list. Null removes it. */
function rewriteRecords(scene: Scene, list: string, rewrite: (record: Fields) => Fields | null): Scene {
  const before = recordsOf(scene, list);
  const after = before.map(rewrite);
  const removed = new Set([...after.keys()].filter((index) => after[index] === null));
  const records = after.map((record, index) => record ?? before[index]);
  return removeRecords(withRecords(scene, list, records), list, removed);
}

/** Replaces species' names wherever they are used. A record that is left with no species is removed. */
function renameSpecies(scene: Scene, names: ReadonlyMap<string, string | null>, tables: Tables): Scene {
  const rewrite = (list: string, record: Fields): Fields | null => {
    const changed = { ...record };
    for (const [field, text] of Object.entries(record)) {
      const row = tables.find(`${list}.0.${field}`);
      if (!(row?.commandValue ? tables.find(record.key ?? "") : row)?.speciesNames) continue;
      const used = text.split(",").map((name) => name.trim());
      const kept = used.flatMap((name) => (names.has(name) ? (names.get(name) ?? []) : name));
      if (kept.length === 0) return null;
      changed[field] = kept.join(",");
    }
    return changed;
  };
  for (const list of Object.keys(scene.lists))
    scene = rewriteRecords(scene, list, (record) => rewrite(list, record));
  return scene;
}

function resizeList(scene: Scene, list: string, length: number, tables: Tables): Scene {
  const records = recordsOf(scene, list);
  const added = Array.from({ length: Math.max(length - records.length, 0) }, () => ({}));
  const removed = [...records.keys()].slice(length);
  scene = removeRecords(withRecords(scene, list, [...records, ...added]), list, new Set(removed));
  if (list !== "species") return scene;
  const lost = removed.flatMap((index) => [String(index), records[index].name ?? String(index)]);
  return renameSpecies(scene, new Map(lost.map((name) => [name, null])), tables);
}

/** A flat scene in other units has the default depth, which would make its box a long shaft. */
function fitDepth(scene: Scene, tables: Tables): Scene {
  const [height, depth] = ["world.height", "world.depth"].map((side) => Number(valueOf(scene, side, tables)));
  if (scene.values.has("world.depth") || Math.max(height / depth, depth / height) < OTHER_UNIT) return scene;
  for (const list of ["obstacles.list", "influences"])
    scene = rewriteRecords(scene, list, (record) => withField(record, "z", null));
  return withValue(scene, "world.depth", String(height));
}

/** Sets a key to a value that the core has accepted. It replaces the timeline's changes to that key. */
export function editScene(scene: Scene, key: string, value: string | null, tables: Tables): Scene {
  const timeline = recordsOf(scene, "timeline");
  if (timeline.some((command) => command.key === key))
    scene = withRecords(
      scene,
      "timeline",
      timeline.filter((command) => command.key !== key),
    );
  const row = tables.find(key);
  if (row?.type === "list") return resizeList(scene, key, Number(value), tables);
  const place = parseRecordKey(key);
  if (key === "dimensions" && value === "3") scene = fitDepth(scene, tables);
  if (!place) return withValue(scene, key, value);

  const { list, index, field } = place;
  if (index >= recordsOf(scene, list).length) scene = resizeList(scene, list, index + 1, tables);
  const records = [...recordsOf(scene, list)];
  const oldName = records[index].name;
  records[index] = withField(records[index], field, value);
  scene = withRecords(scene, list, records);
  if (row?.key !== "species.#.name" || !oldName) return scene;
  return renameSpecies(scene, new Map([[oldName, value ?? String(index)]]), tables);
}

/** A leader whose boid is beyond the count leads as the last boid, or without any boids waits as an object. */
export function fitLeaders(scene: Scene, tables: Tables): Scene {
  const spawns = valueOf(scene, "start.layout", tables) !== "none";
  const count = spawns ? Number(valueOf(scene, "count", tables)) : 0;
  const leaders = recordsOf(scene, "leaders").map((leader) => {
    if (!(Number(leader.boid) >= count)) return leader;
    if (count > 0) return { ...leader, boid: String(count - 1) };
    return { ...withField(withField(leader, "boid", null), "path", null), speed: "0" };
  });
  return withRecords(scene, "leaders", leaders);
}
