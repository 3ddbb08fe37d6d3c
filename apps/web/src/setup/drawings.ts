// What the tools drew, added or removed during a flight, and how it is merged into a set-up.

import { type Core, VoleryError } from "volery/internal/core";
import type { Tables } from "volery/internal/tables";
import { World } from "volery/internal/world";
import { fitLeaders } from "./edit";
import {
  type Fields,
  parseRecordKey,
  recordsOf,
  type Scene,
  sceneFromSettings,
  settingsFromScene,
  valueOf,
  withRecords,
  withValue,
} from "volery/internal/scene/scene";

/** The key that each tool's action changes. The pointer's actions leave nothing behind. */
export const TOOL_TARGETS: Partial<Record<string, string>> = {
  add_boids: "count",
  erase_boids: "count",
  add_predator: "predators.count",
  remove_predator: "predators.count",
  add_obstacle: "obstacles.list",
  remove_obstacles: "obstacles.list",
  add_influence: "influences",
  remove_influences: "influences",
};

const DRAWN_LISTS = new Set(["obstacles.list", "influences"]);

/** The list that a key belongs to, if it is one that tools draw in. */
export function drawnListOf(key: string): string | undefined {
  const list = parseRecordKey(key)?.list ?? key;
  return DRAWN_LISTS.has(list) ? list : undefined;
}

/** The key that a recorded command changes, if it is a tool's or edits a drawn list. */
export function targetOf(command: Fields): string | undefined {
  return TOOL_TARGETS[command.action] ?? drawnListOf(command.key ?? "");
}

/** The scene with the drawn lists as they will be after these commands, which are run in an empty world. */
export function fastForward(core: Core, tables: Tables, scene: Scene, commands: readonly Fields[]): Scene {
  const empty = fitLeaders(withRecords(withValue(scene, "count", "0"), "timeline", []), tables);
  const world = new World(core, settingsFromScene(empty));
  try {
    for (const command of commands) {
      if (!command.key && !DRAWN_LISTS.has(targetOf(command) ?? "")) continue;
      if (command.key === "count") continue;
      const given = Object.entries(command).filter(([field]) => !/^(step|action|between_steps)$/.test(field));
      try {
        world.command(command.action, Object.fromEntries(given));
      } catch (error) {
        if (!(error instanceof VoleryError)) throw error; // the flight skips a refused command too
      }
    }
    const { values, lists } = sceneFromSettings(world.currentSettings(), tables);
    return withValue({ ...scene, lists }, "obstacles.layout", values.get("obstacles.layout") ?? null);
  } finally {
    world.dispose();
  }
}

/** The set-up with these targets of the tools as they are in `current`, the flight's scene at `step`. */
export function withDrawings(
  setup: Scene,
  current: Scene,
  targets: readonly string[],
  step: number,
  tables: Tables,
): Scene {
  const take = (key: string, value = valueOf(current, key, tables)): void => {
    if (value !== valueOf(setup, key, tables)) setup = withValue(setup, key, value);
  };
  for (const target of targets) {
    if (DRAWN_LISTS.has(target)) setup = withRecords(setup, target, recordsOf(current, target));
    else if (target === "count" && current.values.get("predators.eat") === "true") {
      // Boids that were eaten return.
      take(target, String(Math.max(...[setup, current].map((of) => Number(valueOf(of, target, tables))))));
    } else take(target);
    // Erasing one of a layout's rocks moves the others into the list.
    if (target === "obstacles.list") take("obstacles.layout");
  }
  // What the timeline has already drawn is now in the set-up, and must not be drawn twice.
  const isMerged = (command: Fields): boolean =>
    Number(command.step) <= step && targets.includes(TOOL_TARGETS[command.action] ?? "");
  return withRecords(
    setup,
    "timeline",
    recordsOf(setup, "timeline").filter((command) => !isMerged(command)),
  );
}
