// An object of a three.js scene as a record of the world: an obstacle, a perch or a shape, which follows it.

import {
  Euler,
  type InstancedMesh,
  MathUtils,
  Matrix4,
  type Mesh,
  type Object3D,
  Quaternion,
  Vector3,
} from "three";
import { describe } from "../arguments";
import { type LiveScene, type MeshAsset, VoleryError, type World } from "../index";

/** A change of shape below this, as from rounding in a turn, does not send the mesh again. */
const SHAPE_TOLERANCE = 1e-4;

/** @internal What a flock shares with its attachments. */
export interface Anchorage {
  world: World;
  attachments: Attachment[];
  /** From three.js's world coordinates to the scene's. */
  toScene(): Matrix4;
}

/** The triangles of all meshes in an object, in the frame that `transform` leads to from world coordinates. */
function trianglesOf(object: Object3D, transform: Matrix4): MeshAsset {
  const positions: number[] = [];
  const indices: number[] = [];
  const vertex = new Vector3();
  const append = (mesh: Mesh, matrix: Matrix4): void => {
    const { index, attributes, drawRange } = mesh.geometry;
    const [first, count] = [positions.length / 3, attributes.position?.count ?? 0];
    for (let at = 0; at < count; at++) {
      mesh.getVertexPosition(at, vertex).applyMatrix4(matrix);
      positions.push(vertex.x, vertex.y, vertex.z);
    }
    const end = Math.min(index?.count ?? count, drawRange.start + drawRange.count);
    for (let corner = drawRange.start; corner + 3 <= end; corner += 3)
      for (let at = corner; at < corner + 3; at++) indices.push(first + (index ? index.getX(at) : at));
  };
  object.traverse((part) => {
    const mesh = part as InstancedMesh;
    if (!mesh.isMesh) return;
    const matrix = transform.clone().multiply(mesh.matrixWorld);
    if (!mesh.isInstancedMesh) return append(mesh, matrix);
    for (let index = 0; index < mesh.count; index++) {
      const instance = new Matrix4();
      mesh.getMatrixAt(index, instance);
      append(mesh, instance.premultiply(matrix));
    }
  });
  if (indices.length === 0)
    throw new VoleryError("the object has no triangles: pass a Mesh, or a group with some");
  return { positions, indices };
}

/** Made by a flock's `addObstacle`, `addPerch` and `addShape`. */
export class Attachment {
  readonly object: Object3D;
  private readonly anchorage: Anchorage;
  private readonly list: "obstacles.list" | "influences";
  private index: number;
  /** The part of the object's transform that a record cannot hold, such as a stretch, and the mesh has in it. */
  private baked = new Matrix4();
  private placement: Record<string, number> = {};

  /** @internal */
  constructor(anchorage: Anchorage, object: Object3D, list: "obstacles.list" | "influences", fields: object) {
    if (!object?.isObject3D)
      throw new VoleryError(`the object must be a Mesh or a group, not ${describe(object)}`);
    [this.anchorage, this.object, this.list] = [anchorage, object, list];
    const { placement, toModel, rest } = this.locate();
    this.index = anchorage.world.add(list, { ...fields, ...placement, file: trianglesOf(object, toModel) });
    [this.placement, this.baked] = [placement, rest];
    anchorage.attachments.push(this);
  }

  /** Changes fields of its record: `shape.set({ weight: 0.5 })`. */
  set(fields: Record<string, number | string | boolean | null>): void {
    this.change(fields);
  }

  /** Reads the object's triangles again. Call it after changing them, or after moving a part of a group. */
  refresh(): void {
    const { placement, toModel, rest } = this.locate();
    this.change({ ...placement, file: trianglesOf(this.object, toModel) });
    [this.placement, this.baked] = [placement, rest];
  }

  /** Takes it out of the world. The object stays in your scene. */
  remove(): void {
    const { world, attachments } = this.anchorage;
    if (!attachments.includes(this)) return;
    world.remove(this.list, this.index);
    attachments.splice(attachments.indexOf(this), 1);
    for (const other of attachments) if (other.list === this.list && other.index > this.index) other.index--;
  }

  /** @internal Moves the record to where the object is. */
  follow(): void {
    const { placement, rest } = this.locate();
    if (rest.elements.some((value, at) => Math.abs(value - this.baked.elements[at]) > SHAPE_TOLERANCE))
      return this.refresh();
    for (const [field, value] of Object.entries(placement))
      if (value !== this.placement[field]) this.change({ [field]: value });
    this.placement = placement;
  }

  private change(fields: object): void {
    if (!this.anchorage.attachments.includes(this))
      throw new VoleryError("This attachment has been removed.");
    this.anchorage.world.set({ [`${this.list}.${this.index}`]: fields } satisfies LiveScene);
  }

  /** Splits the object's transform into a record's move, turn and scale, and the rest. */
  private locate(): { placement: Record<string, number>; toModel: Matrix4; rest: Matrix4 } {
    const { object, anchorage } = this;
    object.updateWorldMatrix(true, true);
    const toScene = anchorage.toScene();
    const whole = toScene.clone().multiply(object.matrixWorld);
    const [position, turn, stretch] = [new Vector3(), new Quaternion(), new Vector3()];
    whole.decompose(position, turn, stretch);
    const scale = Math.max(...stretch.toArray().map(Math.abs)) || 1;
    if (whole.determinant() === 0) turn.identity();
    const rigid = new Matrix4().compose(position, turn.normalize(), stretch.setScalar(scale)).invert();
    // The core turns about x, then y, then z.
    const angles = new Euler().setFromQuaternion(turn, "ZYX");
    const placement: Record<string, number> = { scale };
    for (const axis of ["x", "y", "z"] as const) {
      placement[axis] = position[axis];
      placement[`rotation.${axis}`] = MathUtils.radToDeg(angles[axis]);
    }
    return { placement, toModel: rigid.clone().multiply(toScene), rest: rigid.multiply(whole) };
  }
}
