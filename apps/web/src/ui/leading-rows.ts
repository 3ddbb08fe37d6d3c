// Chooses and orders the parameters that matter most in a model. Tune and a lesson both offer these first.

import type { Parameter, Tables } from "volery/internal/tables";

const ZONE_RADII = ["separation.radius", "alignment.radius"];

/** What sets the balance of a model's rules: their weights, or the radii of their zones if it has no weights. */
export function balancesRules({ key, basic }: Parameter, tables: Tables, model: string): boolean {
  return tables.applies("separation.weight", model)
    ? basic && key.endsWith(".weight")
    : ZONE_RADII.includes(key);
}

/** The balance of the rules, then the other live parameters, and then those that restart the flight. */
export function leadingRows(tables: Tables, model: string): Parameter[] {
  const rank = (row: Parameter): number => (balancesRules(row, tables, model) ? 0 : row.live ? 1 : 2);
  return tables.parameters
    .filter((row) => (row.basic || rank(row) === 0) && tables.applies(row.key, model))
    .sort((a, b) => rank(a) - rank(b));
}
