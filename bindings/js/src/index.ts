// The entry `volery`. Importing it does nothing: the first createWorld loads the module.

export { Agents, Behavior, type InstanceArrays, type InstanceOptions } from "./agents";
export type { Asset, HeightMapAsset, MeshAsset, PointsAsset } from "./assets";
export { createWorld, sceneNames, type Source } from "./create-world";
export { VoleryError } from "./error";
export type { Action, CommandArguments, ListRecords, LiveScene, LiveValues } from "./keys";
export type { Measures, OptionalMeasures, Scene, SceneName, Values } from "./keys";
export { type AdvanceOptions, type Neighbor, Snapshot, World } from "./world";
