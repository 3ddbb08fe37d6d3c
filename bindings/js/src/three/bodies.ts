// Draws one group of agents, the boids or the predators, as instanced meshes.

import {
  type BufferAttribute,
  type BufferGeometry,
  Color,
  type ColorRepresentation,
  DoubleSide,
  DynamicDrawUsage,
  Group,
  InstancedBufferAttribute,
  InstancedMesh,
  type Material,
  Matrix4,
  type Mesh,
  MeshStandardMaterial,
  Sphere,
  Vector3,
} from "three";
import { checkNumber, describe } from "../arguments";
import { type Agents, Behavior, VoleryError } from "../index";
import { REST, SHAPES } from "./shapes";

/** The turns about y that bring a model's nose to +x. */
const TURNS = { "+z": Math.PI / 2, "-z": -Math.PI / 2, "+x": 0, "-x": Math.PI };

export interface BodyOptions {
  /** The default is a bird, unless the scene's `look.shape` is a fish. */
  shape?: "bird" | "fish";
  /** Your own, in place of a shape. Its morph targets, if any, are played as one beat of wing or tail. */
  geometry?: BufferGeometry;
  /** Where the nose of `geometry` points. The default is "+z", as in glTF. Its back is along +y. */
  forward?: "+z" | "-z" | "+x" | "-x";
  material?: Material | Material[];
  /** One for all, or one for each species. It tints the material. */
  color?: ColorRepresentation | readonly ColorRepresentation[];
  /** From nose to tail, in the flock's own units. */
  length?: number;
  /** Beats of wing or tail in a step, at full speed. The default is 1/16. */
  beat?: number;
}

/** @internal */
export const BODY_OPTIONS = ["shape", "geometry", "forward", "material", "color", "length", "beat"];

/** Morph weights are a texture with a row for each instance, and every GPU takes this many rows. */
const BATCH = 2048;

/** A bird glides when it dives more steeply than this, as the sine of its pitch. */
const GLIDE_SLOPE = 0.35;

function lookUp<Value>(name: string, table: Record<string, Value>, word: string): Value {
  if (Object.hasOwn(table, word)) return table[word];
  throw new VoleryError(`${name} must be one of ${Object.keys(table).join(", ")}, not ${describe(word)}`);
}

/** A copy with its nose along +x. BufferGeometry's own methods would leave the morph targets behind. */
function facingX(given: BufferGeometry, forward: string): BufferGeometry {
  if (!given.isBufferGeometry || !given.hasAttribute("position"))
    throw new VoleryError("geometry must be a BufferGeometry with positions, such as a mesh's geometry");
  const turn = new Matrix4().makeRotationY(lookUp("forward", TURNS, forward));
  const geometry = given.clone().applyMatrix4(turn);
  const { position = [], normal = [] } = geometry.morphAttributes;
  for (const target of [...position, ...normal]) (target as BufferAttribute).applyMatrix4(turn);
  return geometry;
}

function lengthOf(geometry: BufferGeometry): number {
  const positions = geometry.getAttribute("position");
  let [low, high] = [Infinity, -Infinity];
  for (let index = 0; index < positions.count; index++)
    [low, high] = [Math.min(low, positions.getX(index)), Math.max(high, positions.getX(index))];
  return high > low ? high - low : 1;
}

/** @internal */
export class Bodies extends Group {
  private readonly geometry: BufferGeometry;
  private readonly material: Material | Material[];
  private readonly ownMaterial: Material | null;
  private readonly colors: Color[];
  private readonly options: { scale: number; beat?: number; origin: number[] };
  private readonly glides: boolean;
  /** The morph targets that are frames of a beat, and the one for rest, or -1. */
  private readonly frames: number[];
  private readonly rest: number;
  private readonly batches: InstancedMesh[] = [];
  private arrays = Bodies.allocate(0);
  private species = new Uint32Array();

  /** `length` and `origin` are in the scene's units. */
  constructor(
    private readonly agents: Agents,
    { shape = "bird", geometry, forward = "+z", material, color = "white", beat }: BodyOptions,
    length: number,
    origin: number[],
  ) {
    super();
    this.geometry = geometry ? facingX(geometry, forward) : lookUp("shape", SHAPES, shape)();
    const look = { side: DoubleSide, roughness: 0.6, vertexColors: this.geometry.hasAttribute("color") };
    const flatShading = geometry ? !geometry.hasAttribute("normal") : shape === "bird";
    this.ownMaterial = material ? null : new MeshStandardMaterial({ ...look, flatShading });
    this.material = material ?? this.ownMaterial ?? [];
    this.colors = [color].flat().map((one) => new Color(one));
    if (this.colors.length === 0) throw new VoleryError("color must have at least one colour");
    this.options = { scale: checkNumber("length", length, 0) / lengthOf(this.geometry), beat, origin };
    this.glides = !geometry && shape === "bird";
    const targets = this.geometry.morphAttributes.position ?? [];
    this.rest = targets.findIndex(({ name }) => name === REST);
    this.frames = [...targets.keys()].filter((index) => index !== this.rest);
  }

  private static allocate(capacity: number): {
    matrices: Float32Array;
    phases: Float32Array;
    behaviors: Uint8Array;
  } {
    return {
      matrices: new Float32Array(16 * capacity),
      phases: new Float32Array(capacity),
      behaviors: new Uint8Array(capacity),
    };
  }

  update(castShadow: boolean, receiveShadow: boolean): void {
    const { agents } = this;
    if (agents.count > this.species.length) this.grow(agents.count);
    const count = agents.instances(this.arrays, this.options);
    if (this.colors.length > 1) agents.species(this.species);
    this.batches.forEach((batch, index) => {
      const first = index * BATCH;
      batch.count = Math.max(Math.min(count - first, batch.instanceMatrix.count), 0);
      Object.assign(batch, { castShadow, receiveShadow, visible: batch.count > 0, boundingBox: null });
      batch.instanceMatrix.needsUpdate = true;
      if (batch.morphTexture) this.pose(batch, first);
      if (this.colors.length > 1) this.paint(batch, first);
    });
  }

  /** The geometry is a copy, but a material that was given stays its owner's. */
  free(): void {
    this.dropBatches();
    this.geometry.dispose();
    this.ownMaterial?.dispose();
  }

  private dropBatches(): void {
    for (const batch of this.batches.splice(0)) batch.removeFromParent().dispose();
  }

  private grow(count: number): void {
    const capacity = Math.max(count, Math.ceil(1.5 * this.species.length), 2);
    this.arrays = Bodies.allocate(capacity);
    this.species = new Uint32Array(capacity);
    this.dropBatches();
    for (let first = 0; first < capacity; first += BATCH) {
      const size = Math.min(capacity - first, BATCH);
      const batch = new InstancedMesh(this.geometry, this.material, size);
      const matrices = this.arrays.matrices.subarray(16 * first, 16 * (first + size));
      batch.instanceMatrix = new InstancedBufferAttribute(matrices, 16).setUsage(DynamicDrawUsage);
      // Boids go anywhere, and three.js would keep the sphere of their first frame.
      batch.boundingSphere = new Sphere(new Vector3(), Infinity);
      batch.userData.firstIndex = first;
      if (this.geometry.morphAttributes.position) batch.setMorphAt(0, this.blankPose());
      this.paint(batch, first);
      this.batches.push(batch);
      this.add(batch);
    }
  }

  /** setMorphAt takes a mesh, and reads only this of it. */
  private blankPose(): Mesh & { morphTargetInfluences: number[] } {
    const targets = this.geometry.morphAttributes.position ?? [];
    return { morphTargetInfluences: targets.map(() => 0) } as Mesh & { morphTargetInfluences: number[] };
  }

  private paint(batch: InstancedMesh, first: number): void {
    const { colors, species } = this;
    for (let index = 0; index < batch.count; index++)
      batch.setColorAt(index, colors[species[first + index] % colors.length]);
    if (batch.instanceColor) batch.instanceColor.needsUpdate = true;
  }

  /** Blends the two frames that each boid's phase lies between. */
  private pose(batch: InstancedMesh, first: number): void {
    const { matrices, phases, behaviors } = this.arrays;
    const { frames, rest } = this;
    const pose = this.blankPose();
    const weights = pose.morphTargetInfluences;
    for (let index = 0, agent = first; index < batch.count; index++, agent++) {
      weights.fill(0);
      if (rest >= 0 && behaviors[agent] === Behavior.perched) weights[rest] = 1;
      else if (frames.length > 0) {
        const glides = this.glides && behaviors[agent] === Behavior.flying;
        const dive = glides ? -matrices[16 * agent + 1] / (this.options.scale || 1) : 0;
        const effort = Math.min(Math.max(1 - dive / GLIDE_SLOPE, 0), 1);
        const place = phases[agent] * frames.length;
        const frame = Math.floor(place);
        weights[frames[frame % frames.length]] += effort * (1 - (place - frame));
        weights[frames[(frame + 1) % frames.length]] += effort * (place - frame);
      }
      batch.setMorphAt(index, pose);
    }
    if (batch.morphTexture) batch.morphTexture.needsUpdate = true;
  }
}
