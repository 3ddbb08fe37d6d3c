// The newest measures, as figures.

import type { Sample } from "../engine/simulation";
import type { Parameter } from "volery/internal/tables";
import { element, setText } from "../ui/dom";

type Row = Pick<Parameter, "key" | "label" | "help" | "type" | "choices">;

export interface Readouts {
  node: HTMLElement;
  show(sample: Sample, stepMs: number): void;
}

const FLIGHT_ROWS: Row[] = [
  {
    key: "step",
    label: "Step",
    help: "The step at which these measures were taken.",
    type: "integer",
    choices: [],
  },
  { key: "count", label: "Boids", help: "The boids in flight.", type: "integer", choices: [] },
];

const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });

/** About three figures, in a width that stays the same as the value wavers. */
export function formatNumber(value: number): string {
  if (Number.isNaN(value)) return "none";
  if (value >= 100) return whole.format(value);
  if (value > 0 && value < 0.001) return value.toExponential(1);
  return value.toFixed(value >= 10 ? 1 : value >= 1 ? 2 : 3);
}

export function formatMeasure(value: number, { type, choices }: Pick<Row, "type" | "choices">): string {
  if (Number.isNaN(value) || type === "number") return formatNumber(value);
  return type === "choice" ? choices[value] : whole.format(value);
}

/** A finger gets no tooltip, so a press on a tile calls `explain` with its help. */
export function makeReadouts(measures: Parameter[], explain: (help: string) => void): Readouts {
  const tile = ({ key, label, help }: Pick<Row, "key" | "label" | "help">): HTMLElement =>
    element(
      "div",
      { title: help, onclick: () => explain(`${label}: ${help}`) },
      element("dt", {}, label),
      element("dd", { "data-measure": key }),
    );
  const rows = [...FLIGHT_ROWS, ...measures];
  const tiles = rows.map(tile);
  const pace = tile({
    key: "step_ms",
    label: "Time per step",
    help: "How long a step of the physics takes here, without drawing or measuring.",
  });
  const node = element("dl", { class: "readouts" }, ...tiles);
  tiles[FLIGHT_ROWS.length].before(pace);
  const write = (into: HTMLElement, text: string): void => setText(into.children[1], text);
  return {
    node,
    show(sample, stepMs): void {
      rows.forEach((row, index) => write(tiles[index], formatMeasure(sample[row.key], row)));
      write(pace, sample.step === 0 ? "none" : `${stepMs.toFixed(stepMs < 10 ? 2 : 0)} ms`);
    },
  };
}
