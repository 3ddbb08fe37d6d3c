// Meshes, height maps and point sets, as they stand in a scene in place of a file's name.

import { checkNumbers, checkWhole, wholeNumbers } from "./arguments";
import type { Core, Pointer } from "./core";
import { isGroup } from "./scene/scene-json";

/** `positions` has x, y and z of each vertex. Without `indices`, each three vertices make a triangle. */
export interface MeshAsset {
  positions: ArrayLike<number>;
  indices?: ArrayLike<number>;
}

/** `heights` comes row after row. Columns run along x, and rows along z. */
export interface HeightMapAsset {
  heights: ArrayLike<number>;
  columns: number;
}

/** `cloud` has x, y and z of each point. */
export interface PointsAsset {
  cloud: ArrayLike<number>;
}

export type Asset = MeshAsset | HeightMapAsset | PointsAsset;

/** A scene and a world, of which one is a null pointer. */
type Owner = [Pointer, Pointer];

const [MESH, HEIGHT_MAP, POINTS] = [0, 1, 2];

/** Deeper than any scene, so that a cyclic object reaches the check that reports it. */
const MAX_DEPTH = 16;

function unpack(asset: Asset): [number, ArrayLike<number>, number, Uint32Array | null, number] {
  if ("heights" in asset) {
    const columns = checkWhole("a height map's columns", asset.columns) || 1;
    const heights = checkNumbers("heights", asset.heights, columns);
    return [HEIGHT_MAP, heights, columns, null, heights.length / columns];
  }
  if ("cloud" in asset)
    return [POINTS, checkNumbers("cloud", asset.cloud, 3), asset.cloud.length / 3, null, 0];
  const count = checkNumbers("positions", asset.positions, asset.indices ? 3 : 9).length / 3;
  const indices = asset.indices
    ? wholeNumbers("indices", asset.indices, 3)
    : Uint32Array.from({ length: count }, (_, index) => index);
  return [MESH, asset.positions, count, indices, indices.length / 3];
}

function addAsset(core: Core, owner: Owner, asset: Asset): string {
  const [kind, numbers, count, indices, otherCount] = unpack(asset);
  return core.withArrays(
    [new Float32Array(numbers), indices],
    (first, second) =>
      core.attempt("web_add_asset", ...owner, kind, first, count, second, otherCount)[0] as string,
  );
}

/**
 * @internal
 * A copy of part of a scene as JSON would have it: each asset is handed to the owner and replaced by its name,
 * and members that are undefined are left out.
 */
export function withAssetsNamed(core: Core, owner: Owner, value: unknown, depth = 0): unknown {
  const named = (member: unknown): unknown => withAssetsNamed(core, owner, member, depth + 1);
  if (depth > MAX_DEPTH) return value;
  if (Array.isArray(value)) return value.map(named);
  if (ArrayBuffer.isView(value)) return Array.from(value as Float64Array);
  if (!isGroup(value)) return value;
  if (depth > 0 && ("positions" in value || "heights" in value || "cloud" in value))
    return addAsset(core, owner, value as unknown as Asset);
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  return Object.fromEntries(members.map(([name, member]) => [name, named(member)]));
}

/** @internal */
export function readAsset(core: Core, asset: Pointer): Asset {
  const [kind, numbers, count, indices, otherCount] = core.collect("web_describe_asset", asset) as number[];
  const floats = (length: number): Float32Array => new Float32Array(core.buffer, numbers, length).slice();
  if (kind === HEIGHT_MAP) return { heights: floats(count * otherCount), columns: count };
  if (kind === POINTS) return { cloud: floats(3 * count) };
  return {
    positions: floats(3 * count),
    indices: new Uint32Array(core.buffer, indices, 3 * otherCount).slice(),
  };
}
