// Writes the exact types of keys, measures and scenes from the core's tables, in place of src/keys.ts.

const union = (words) => words.map((word) => JSON.stringify(word)).join(" | ");

function comment({ help, unit }) {
  return `/** ${help.replaceAll("*/", "* /")}${unit ? ` Unit: ${unit}.` : ""} */\n`;
}

/** What a key holds. */
function valueType(row) {
  const types = { boolean: "boolean", color: "string", text: "string", file: "string", points: "number[][]" };
  return row.type === "choice" ? union(row.choices) : (types[row.type] ?? "number");
}

/** What a key may be given. */
function inputType(row) {
  if (row.commandValue) return "number | string | boolean | Points | readonly string[] | Asset";
  if (row.speciesNames) return "string | number | readonly (string | number)[]";
  if (/\.species$/.test(row.key)) return "string | number";
  return { points: "Points", file: "string | Asset" }[row.type] ?? valueType(row);
}

/** A key with an index is a pattern. */
function member(key, optional) {
  if (!key.includes("#")) return JSON.stringify(key) + (optional ? "?" : "");
  return `[key: \`${key.replaceAll("#", "${number}")}\`]`;
}

/** An object's members: each key with its dots, and each group and list as a nested object. */
function objectType(rows, prefix = "") {
  const inside = rows.filter(({ key }) => key.startsWith(prefix));
  const members = inside.map((row) => {
    const type =
      row.type === "list" ? `number | readonly ${objectType(rows, `${row.key}.#.`)}[]` : inputType(row);
    return `${comment(row)}${member(row.key.slice(prefix.length), true)}: ${type} | null | undefined;`;
  });
  const names = inside.map(({ key }) => key.slice(prefix.length));
  const groups = new Set(names.map((name) => name.split(".")[0]).filter((group) => !names.includes(group)));
  groups.delete("#"); // the records of a list whose length is not among the rows
  for (const group of groups)
    members.push(`${group}?: ${objectType(rows, `${prefix}${group}.`)} | undefined;`);
  return `{\n${members.join("\n")}\n}`;
}

function flatType(rows, typeOf, optional = false) {
  return `{\n${rows.map((row) => `${comment(row)}${member(row.key, optional)}: ${typeOf(row)};`).join("\n")}\n}`;
}

export function declareKeys(tables, sceneNames) {
  const ownRows = tables.parameters.filter((row) => row.perSpecies);
  const rows = [...tables.parameters, ...ownRows.map((row) => ({ ...row, key: `species.#.${row.key}` }))];
  const live = rows.filter((row) => row.live);
  const isAlwaysSet = ({ key }) =>
    !key.includes("#") &&
    tables.models.every(({ name }) => tables.applies(key, name) && tables.defaultOf(key, name) !== null);
  const measureType = (row) => `${valueType(row)} | null`;
  const lists = live.filter(({ type }) => type === "list");
  const fields = rows
    .filter(({ key }) => /^timeline\.#\.(?!step$|action$|between_steps$)/.test(key))
    .map((row) => ({ ...row, key: row.key.slice("timeline.#.".length) }));

  return `// Made from the core's tables by tools/declare-keys.mjs.

import type { Asset } from "./assets.js";

type Points = readonly (readonly number[])[];

/** What each key holds. A list holds its length. */
export interface Values ${flatType(rows, (row) => valueType(row) + (isAlwaysSet(row) ? "" : " | null"))}

/** What each key that can change in flight takes. */
export interface LiveValues ${flatType(live, (row) => `${row.type === "list" ? `number | readonly ListRecords["${row.key}"][]` : inputType(row)} | null`)}

interface SceneKeys ${objectType(rows)}

/** A scene, as in a scene file. Keys may be nested or written with dots. */
export interface Scene extends SceneKeys {
  $schema?: string;
  /** The data of the assets that \`file\` keys name. */
  assets?: Record<string, string>;
}

/** The part of a scene that can change in flight. */
export interface LiveScene ${objectType(live)}

/** A record of each list that can change in flight. */
export interface ListRecords ${flatType(lists, ({ key }) => objectType(live, `${key}.#.`))}

export type SceneName = ${union(sceneNames)};

export type Action = ${valueType(tables.find("timeline.0.action"))};

export interface CommandArguments ${flatType(fields, (row) => `${row.key === "species" ? "string | number" : inputType(row)} | null | undefined`, true)}

export interface Measures ${flatType(tables.measures, measureType)}

export interface OptionalMeasures ${flatType(tables.optionalMeasures, measureType)}
`;
}
