// The measures of one flight over time, in bounded memory.

import type { Sample } from "../engine/simulation";
import type { Parameter } from "volery/internal/tables";

const MAX_SAMPLES = 2000;

export class History {
  /** In order of step, from the flight's first to its newest. */
  samples: Sample[] = [];
  /** One sample is kept of each stretch of this many steps. It doubles as the flight grows. */
  private stretch = 1;

  add(sample: Sample): void {
    const last = this.samples.length - 1;
    if (last >= 0 && (this.samples[last].step === sample.step || !this.opensStretch(last)))
      this.samples.pop();
    this.samples.push(sample);
    while (this.samples.length > MAX_SAMPLES) {
      this.stretch *= 2;
      this.samples = this.samples.filter((kept, index) => kept === sample || this.opensStretch(index));
    }
  }

  /** With the columns of `volery run --measures`. An undefined measure is an empty cell. */
  toCsv(measures: Parameter[]): string {
    const cell = (value: number, { type, choices }: Parameter): string | number => {
      if (Number.isNaN(value)) return "";
      return type === "choice" ? choices[value] : value;
    };
    const names = ["step", "time", "count", ...measures.map(({ key }) => key)];
    const rows = this.samples.map((sample) => [
      sample.step,
      sample.time,
      sample.count,
      ...measures.map((row) => cell(sample[row.key], row)),
    ]);
    return [names, ...rows].map((row) => `${row.join(",")}\n`).join("");
  }

  private opensStretch(index: number): boolean {
    const stretchOf = ({ step }: Sample): number => Math.floor(step / this.stretch);
    return index === 0 || stretchOf(this.samples[index]) !== stretchOf(this.samples[index - 1]);
  }
}
