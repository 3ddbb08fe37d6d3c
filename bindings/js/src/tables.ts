// The core's tables of parameters, measures and models.

import type { Core, Pointer } from "./core";

const types = ["number", "integer", "boolean", "choice", "color", "text", "points", "list", "file"] as const;

export interface Parameter {
  key: string;
  label: string;
  unit: string;
  help: string;
  type: (typeof types)[number];
  choices: string[];
  follows: string | null;
  live: boolean;
  basic: boolean;
  perSpecies: boolean;
  logarithmic: boolean;
  /** Holds comma-separated species, which a scene file may give as an array. */
  speciesNames: boolean;
  /** Has the type of the parameter that its record's "key" names. */
  commandValue: boolean;
  range: [number, number];
  slider: [number, number];
}

export interface Model {
  name: string;
  summary: string;
  citation: string;
}

type RowValues = [string, string, string, string, string | null, string | null, ...number[]];

export class Tables {
  readonly parameters: Parameter[];
  readonly measures: Parameter[];
  readonly optionalMeasures: Parameter[];
  readonly models: Model[];
  private readonly byPointer = new Map<Pointer, Parameter>();

  constructor(private readonly core: Core) {
    this.parameters = this.list("volery_parameter_at").map((row) => this.read(row));
    this.read(core.withTexts(["assets.NAME"], core.call.volery_parameter_find)); // a row outside the table
    this.measures = this.list("volery_measure_at").map((row) => this.read(row));
    this.optionalMeasures = this.list("volery_optional_measure_at").map((row) => this.read(row));
    this.models = this.list("volery_model_at").map((model) => {
      const [name, summary, citation] = core.collect("web_describe_model", model) as string[];
      return { name, summary, citation };
    });
  }

  /** The row of a key such as "vision.radius", "obstacles.list.3.x" or "species.0.speed.max". */
  find(key: string): Parameter | undefined {
    return this.byPointer.get(this.core.withTexts([key], this.core.call.volery_parameter_find));
  }

  applies(key: string, model: string): boolean {
    return this.query("volery_parameter_applies", key, model) !== 0;
  }

  defaultOf(key: string, model: string): string | null {
    return this.core.text(this.query("volery_parameter_default", key, model));
  }

  private query(name: string, key: string, model: string): number {
    const { call } = this.core;
    return this.core.withTexts([key, model], (keyText, modelText) =>
      call[name](call.volery_parameter_find(keyText), modelText),
    );
  }

  private list(rowAt: string): Pointer[] {
    const rows: Pointer[] = [];
    for (let row; (row = this.core.call[rowAt](rows.length)) !== 0;) rows.push(row);
    return rows;
  }

  private read(pointer: Pointer): Parameter {
    const [key, label, unit, help, choices, follows, type, flags, ...ends] = this.core.collect(
      "web_describe_row",
      pointer,
    ) as RowValues;
    const [live, basic, perSpecies, logarithmic, speciesNames, commandValue] = [1, 2, 4, 8, 16, 32].map(
      (bit) => (flags & bit) !== 0,
    );
    const row: Parameter = {
      key,
      label,
      unit,
      help,
      follows,
      live,
      basic,
      perSpecies,
      logarithmic,
      speciesNames,
      commandValue,
      type: types[type],
      choices: choices?.split("|") ?? [],
      range: [ends[0], ends[1]],
      slider: [ends[2], ends[3]],
    };
    this.byPointer.set(pointer, row);
    return row;
  }
}
