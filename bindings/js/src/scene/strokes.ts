// A link's `strokes`: the commands of dragged tools in two or three bytes each, where JSON takes about seven.
// docs/reference/explorer.md has the format, and lib/scene/link.c reads it too.

import type { Settings } from "../core";
import type { Fields } from "./scene";

/** A command's action is stored as its index here. */
const ACTIONS = ["scare", "attract", "add_obstacle", "remove_obstacles", "erase_boids"];
const ACTION_SLOTS = 8;
const AXES = ["x", "y", "z"];
const MAX_DECIMALS = 12;
const MAX_COMMANDS = 250_000;

/** Seven bytes of seven bits hold a number, so all sums stay exact. */
const MAX_NUMBER_BYTES = 7;
const MAX_MAGNITUDE = 2 ** 43;

/** This share of the commands decides the number of decimals. The others stay in the JSON. */
const TYPICAL_SHARE = 0.9;

function scaledPoint(command: Fields, axes: number, decimals: number): number[] | null {
  const scale = 10 ** decimals;
  const point = AXES.slice(0, axes).map((axis) => Number(command[axis]));
  const scaled = point.map((place) => Math.round(place * scale));
  const isExact = scaled.every(
    (whole, axis) => Math.abs(whole) < MAX_MAGNITUDE && whole / scale === point[axis],
  );
  const hasOnlyPoint = Object.keys(command).length === 2 + axes;
  return isExact && hasOnlyPoint && ACTIONS.includes(command.action) && Number(command.step) < MAX_MAGNITUDE
    ? scaled
    : null;
}

function chooseDecimals(commands: readonly Fields[], axes: number): number {
  const counts = Array.from(
    { length: MAX_DECIMALS + 1 },
    (_, decimals) => commands.filter((command) => scaledPoint(command, axes, decimals)).length,
  );
  return counts.findIndex((count) => count >= TYPICAL_SHARE * Math.max(...counts));
}

/**
 * Splits recorded commands into packed bytes and the rest. A reader appends the packed ones to the timeline,
 * so only those that no other command follows in their step can be packed.
 */
export function packStrokes(history: readonly Fields[], axes: number): { bytes: Uint8Array; rest: Fields[] } {
  const decimals = chooseDecimals(history, axes);
  const closedSteps = new Set<string>();
  const packed: Fields[] = [];
  const rest: Fields[] = [];
  for (const command of [...history].reverse()) {
    if (!scaledPoint(command, axes, decimals)) closedSteps.add(command.step);
    (closedSteps.has(command.step) ? rest : packed).push(command);
  }
  packed.reverse().sort((first, second) => Number(first.step) - Number(second.step));

  const bytes = packed.length > 0 ? [decimals, axes] : [];
  const write = (number: number): void => {
    for (; number >= 128; number = Math.floor(number / 128)) bytes.push((number % 128) + 128);
    bytes.push(number);
  };
  let [lastStep, lastPoint] = [0, [0, 0, 0]];
  for (const command of packed) {
    const point = scaledPoint(command, axes, decimals) ?? [];
    write((Number(command.step) - lastStep) * ACTION_SLOTS + ACTIONS.indexOf(command.action));
    for (const change of point.map((place, axis) => place - lastPoint[axis]))
      write(change < 0 ? -2 * change - 1 : 2 * change);
    [lastStep, lastPoint] = [Number(command.step), point];
  }
  return { bytes: Uint8Array.from(bytes), rest: rest.reverse() };
}

/** Appends the packed commands to the timeline in `settings`. False if the bytes are damaged. */
export function unpackStrokes(bytes: Uint8Array, settings: Settings): boolean {
  const [decimals, axes] = bytes;
  if (!(decimals <= MAX_DECIMALS) || (axes !== 2 && axes !== 3)) return false;
  let offset = 2;
  const read = (): number => {
    for (let number = 0, place = 0; place < MAX_NUMBER_BYTES && offset < bytes.length; place++) {
      number += (bytes[offset] % 128) * 128 ** place;
      if (bytes[offset++] < 128) return number;
    }
    return NaN;
  };
  let step = 0;
  const point = [0, 0, 0].slice(0, axes);
  for (let index = Number(settings.get("timeline") ?? 0); offset < bytes.length; index++) {
    const head = read();
    const changes = point.map(read);
    const action = ACTIONS[head % ACTION_SLOTS];
    if (!action || changes.some(Number.isNaN) || !(index < MAX_COMMANDS)) return false;
    step += Math.floor(head / ACTION_SLOTS);
    settings.set(`timeline.${index}.step`, String(step)).set(`timeline.${index}.action`, action);
    changes.forEach((change, axis) => {
      point[axis] += change % 2 ? -(change + 1) / 2 : change / 2;
      settings.set(`timeline.${index}.${AXES[axis]}`, String(point[axis] / 10 ** decimals));
    });
  }
  return true;
}
