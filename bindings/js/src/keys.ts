// The types of keys, measures and scenes. These take any name, as the explorer needs. In the package that users
// get, tools/declare-keys.mjs replaces them with exact ones from the core's tables.

import type { Asset } from "./assets";

export type Values = Record<string, number | string | boolean | number[][] | null>;
export type LiveValues = Record<string, Values[string] | readonly string[] | Asset | undefined>;
export type Scene = Record<string, unknown>;
export type LiveScene = Scene;
export type ListRecords = Record<string, Scene>;
export type SceneName = string;
export type Action = string;
export type CommandArguments = LiveValues;
export type Measures = Record<string, number | string | null>;
export type OptionalMeasures = Record<string, number | null>;
