// The field and the slider of a numeric parameter.

import type { Parameter } from "volery/internal/tables";
import type { Change, Editor } from "./control";
import { element } from "./dom";
import { Range } from "./range";

const SLIDER_STEPS = 1000;
/** An arrow key moves at least this fraction of the way. */
const ARROW_FRACTION = 0.01;
const ARROW_DIRECTIONS: Partial<Record<string, number>> = {
  ArrowLeft: -1,
  ArrowDown: -1,
  ArrowRight: 1,
  ArrowUp: 1,
};

function format(number: number): string {
  if (Number.isNaN(number)) return "";
  return String(Number.isInteger(number) ? number : Number(number.toPrecision(4)));
}

/** Maps a slider's fraction to a value and back. Scenes come in many units, so it adapts to the value. */
class Scale {
  private low: number;
  private high: number;

  /** It starts short where a length or a speed would be lost at its very end. */
  constructor(
    private readonly row: Parameter,
    first = NaN,
  ) {
    [this.low, this.high] = row.slider;
    if (
      row.unit.includes("length") &&
      this.low >= 0 &&
      !row.logarithmic &&
      first > 0 &&
      first < this.high / 25
    )
      [this.low, this.high] = [row.range[0], 5 * first];
  }

  /** The fraction at which it crosses zero, if it does. */
  get zero(): number | null {
    return this.low < 0 && this.high > 0 ? this.fractionOf(0) : null;
  }

  include(value: number): void {
    const { range, logarithmic } = this.row;
    if (value > this.high) this.high = Math.min(2 * value, range[1]);
    if (value < this.low && !logarithmic) this.low = Math.max(value < 0 ? 2 * value : 0, range[0]);
  }

  fractionOf(value: number): number {
    const { low, high } = this;
    return this.row.logarithmic
      ? Math.log(Math.max(value, low) / low) / Math.log(high / low)
      : (value - low) / (high - low);
  }

  /** Rounded to a value that is pleasant to read, about as fine as the slider is. */
  valueAt(fraction: number): number {
    const { low, high, row } = this;
    const exact = row.logarithmic ? low * (high / low) ** fraction : low + (high - low) * fraction;
    const grain =
      10 ** Math.floor(Math.log10(row.logarithmic ? Math.abs(exact) / 10 || 1 : (high - low) / 60));
    const value = Number((Math.round(exact / grain) * grain).toPrecision(12));
    return Math.min(Math.max(row.type === "integer" ? Math.round(value) : value, row.range[0]), row.range[1]);
  }
}

export function numberEditor(row: Parameter, change: Change): Editor {
  const [low, high] = row.slider;
  const steps = row.type === "integer" && !row.logarithmic && high - low <= 100 ? high - low : SLIDER_STEPS;
  const field = element("input", {
    type: "number",
    step: row.type === "integer" ? 1 : "any",
    min: row.range[0],
    max: row.range[1],
  });
  const slider = element("input", { type: "range", min: 0, max: steps, "aria-label": row.label });
  const range = new Range(slider);
  let scale = new Scale(row);
  let fitted = false;
  const write = (text: string): void => {
    if (field.value !== text) field.value = text;
    slider.setAttribute("aria-valuetext", text);
  };

  /** Every press changes the value, however coarsely that is rounded, and none jumps over zero. */
  const nudge = (direction: number): void => {
    const before = field.valueAsNumber;
    const stride = Math.max(ARROW_FRACTION, 1 / steps);
    do range.fraction += direction * stride;
    while (direction * (scale.valueAt(range.fraction) - before) <= 0 && range.fraction % 1 !== 0);
    if (scale.valueAt(range.fraction) * before < 0) range.fraction = scale.fractionOf(0);
    range.fire("input");
    range.fire("change");
  };

  slider.addEventListener("input", () => {
    write(String(scale.valueAt(range.fraction)));
    if (row.live) change(field.value);
  });
  slider.addEventListener("change", () => row.live || change(field.value));
  slider.addEventListener("keydown", (event) => {
    const direction = ARROW_DIRECTIONS[event.key];
    if (!direction || event.altKey || event.metaKey) return;
    event.preventDefault();
    nudge(direction);
  });
  field.addEventListener("change", () => change(field.value === "" ? null : field.value));
  return {
    field,
    slider: range,
    refit: () => (fitted = document.activeElement === slider),
    show({ number }): void {
      if (range.dragging) return;
      if (!fitted) scale = new Scale(row, number);
      fitted = true;
      scale.include(number);
      range.setMark(scale.zero);
      write(format(number));
      if (document.activeElement !== slider || scale.valueAt(range.fraction) !== number)
        range.fraction = scale.fractionOf(number) || 0;
    },
  };
}
