// A chart of one measure over the steps of the flight.

import "uplot/dist/uPlot.min.css";

import uPlot from "uplot";
import type { Sample } from "../engine/simulation";
import type { Parameter } from "volery/internal/tables";
import { element, setText } from "../ui/dom";
import { formatMeasure } from "./readouts";

const PLOT_HEIGHT = 72;
const STEP_AXIS_HEIGHT = 20;
const MARGIN = 7;
const FEWEST_STEPS = 100;
const FONT = "11px Inter, system-ui, sans-serif";

/** Ticks that never fall between two steps, or two flocks. */
const WHOLE_TICKS = Array.from({ length: 12 }, (_, power) =>
  [1, 2, 5].map((digit) => digit * 10 ** power),
).flat();

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** A dashed line to compare the measure with. */
export interface Reference {
  label: string;
  at: (sample: Sample) => number;
}

export class Chart {
  readonly node: HTMLElement;
  private readonly pointed = element("span", { class: "pointed" });
  private readonly host: HTMLElement;
  private plot: uPlot | null = null;

  constructor(
    private readonly measure: Parameter,
    private readonly reference?: Reference,
  ) {
    const { key, label } = measure;
    this.host = element("div", { role: "img", "aria-label": `${label} at each step of the flight` });
    const legend = reference ? element("span", { class: "reference" }, reference.label) : null;
    this.node = element(
      "figure",
      { class: "chart", "data-chart": key },
      element("figcaption", {}, element("strong", {}, label), this.pointed, legend),
      this.host,
    );
  }

  /** The chart must be visible. It takes its width and the theme's colours afresh. */
  show(samples: Sample[], width: number): void {
    const line = (at: (sample: Sample) => number): (number | null)[] =>
      samples.map(at).map((value) => (Number.isFinite(value) ? value : null));
    const lines = [line((sample) => sample[this.measure.key])];
    if (this.reference) lines.push(line(this.reference.at));
    const plot = (this.plot ??= new uPlot(this.options(width), [], this.host));
    if (plot.width !== width) plot.setSize({ width, height: plot.height });
    plot.setData([samples.map(({ step }) => step), ...lines]);
  }

  private showPointed({ cursor: { idx: index }, data: [steps, values] }: uPlot): void {
    const onData = typeof index === "number" && index < steps.length;
    setText(
      this.pointed,
      onData
        ? `${formatMeasure(values[index] ?? NaN, this.measure)} at step ${steps[index].toLocaleString("en")}`
        : "",
    );
  }

  private options(width: number): uPlot.Options {
    const color =
      (name: string, opacity = "") =>
      (): string =>
        getComputedStyle(this.node).getPropertyValue(name).trim() + opacity;
    const axis: uPlot.Axis = {
      font: FONT,
      stroke: color("--faint"),
      gap: 4,
      ticks: { show: false },
      grid: { stroke: color("--line"), width: 1 },
    };
    const labels =
      (zero: string): uPlot.Axis.Values =>
      (_, ticks) =>
        ticks.map((tick) => (tick === 0 ? zero : compact.format(tick)));
    const counts = this.measure.type === "integer";
    const series: uPlot.Series[] = [
      {},
      { stroke: color("--series"), fill: color("--series", "22"), width: 1.6, points: { show: false } },
    ];
    if (this.reference)
      series.push({
        stroke: color("--faint"),
        dash: [4 * devicePixelRatio, 3 * devicePixelRatio],
        points: { show: false },
      });
    return {
      width,
      series,
      height: MARGIN + PLOT_HEIGHT + STEP_AXIS_HEIGHT,
      padding: [MARGIN, 14, 0, 0],
      legend: { show: false },
      cursor: { y: false, drag: { x: false, y: false }, points: { show: false }, sync: { key: "measures" } },
      hooks: { setCursor: [(plot): void => this.showPointed(plot)] },
      scales: {
        x: {
          time: false,
          range: ({ data: [steps] }) => [0, Math.max(steps?.[steps.length - 1] ?? 0, FEWEST_STEPS)],
        },
        y: { range: (_, __, most) => [0, counts ? Math.max(Math.ceil(1.1 * most), 2) : 1] },
      },
      axes: [
        { ...axis, size: STEP_AXIS_HEIGHT, space: 52, values: labels("step 0"), incrs: WHOLE_TICKS },
        { ...axis, size: 46, space: 20, values: labels("0"), incrs: counts ? WHOLE_TICKS : [0.5] },
      ],
    };
  }
}
