// Reads boids, predators or leaders into arrays that the caller owns, so that none can dangle.

import { checkMembers, checkNumber, checkNumbers, checkOutput } from "./arguments";
import { type Core, Handle, type Pointer } from "./core";

/** What a boid is doing, as `behaviors` gives it. */
export const Behavior = { flying: 0, landing: 1, perched: 2, takingOff: 3 } as const;

/** Arrays to fill, each with an entry for each agent. They may be longer. */
export interface InstanceArrays {
  /** 16 each, column by column, for a model whose nose points along +x and whose back points along +y. */
  matrices?: Float32Array;
  /** 3 each; z is 0 in 2D. */
  positions?: Float32Array;
  /** 4 each: a unit quaternion x, y, z, w. */
  rotations?: Float32Array;
  /** Of the wingbeat or the tail, from 0 to below 1. */
  phases?: Float32Array;
  /** Values of `Behavior`. */
  behaviors?: Uint8Array;
}

export interface InstanceOptions {
  /** The scale of the matrices. The default is 1. */
  scale?: number;
  /** The beats of wing or tail in a step, at full speed. The default is 1/16. */
  beat?: number;
  /** The point that positions are measured from, as x, y and z. */
  origin?: ArrayLike<number>;
  /** How far through the last step, from 0 to 1. The default is the world's `fraction`. */
  fraction?: number;
}

/** @internal What a world shares with the readers of its agents. */
export interface WorldState {
  core: Core;
  handle: Handle;
  dimensions: 2 | 3;
  fraction: number;
  instancers: Map<string, Handle>;
}

type Vectors = Float32Array | Float64Array;

/** As glue/agents.c numbers them. */
const [IDS, SPECIES, BEHAVIORS, POSITIONS, VELOCITIES] = [0, 1, 2, 3, 4];

/** Instances are copied out this many at a time, while they are still in the processor's cache. */
const BATCH = 512;

/** In the order of web_fill_instances's parameters. */
const INSTANCE_ARRAYS = [
  ["matrices", 16, Float32Array],
  ["positions", 3, Float32Array],
  ["rotations", 4, Float32Array],
  ["phases", 1, Float32Array],
  ["behaviors", 1, Uint8Array],
] as const;

/**
 * Arrays are copies, with the agents in the order of their ids. To allocate nothing in each frame, pass `out`,
 * which may be longer than is needed: the result is then the part of it that was filled.
 */
export class Agents {
  /** @internal */
  protected readonly state: WorldState;
  private readonly getter: string;

  /** @internal `getter` is the C function that gives the flock. */
  constructor(state: WorldState, getter: string) {
    this.state = state;
    this.getter = getter;
  }

  get count(): number {
    return this.state.core.call.web_count(this.flock);
  }

  /** Rising. An id is never used again. */
  ids(out?: Uint32Array): Uint32Array {
    return this.readLabels(IDS, out);
  }

  /** Indices into the scene's `species`. */
  species(out?: Uint32Array): Uint32Array {
    return this.readLabels(SPECIES, out);
  }

  /** Values of `Behavior`. */
  behaviors(out?: Uint32Array): Uint32Array {
    return this.readLabels(BEHAVIORS, out);
  }

  /** x, y and in 3D z of each, at the present step. Far out in open space, a Float64Array keeps their precision. */
  positions<Out extends Vectors = Float32Array>(out?: Out): Out {
    return this.readVectors(POSITIONS, out);
  }

  /** The same for velocities, per unit of the scene's time. */
  velocities<Out extends Vectors = Float32Array>(out?: Out): Out {
    return this.readVectors(VELOCITIES, out);
  }

  /** The matrices of `instances` alone. */
  matrices(out?: Float32Array, options?: InstanceOptions): Float32Array {
    const matrices = out ?? new Float32Array(16 * this.count);
    return matrices.subarray(0, 16 * this.instances({ matrices }, options));
  }

  /** Fills what a renderer needs, between two steps, and returns the count. Call it once in every frame. */
  instances(arrays: InstanceArrays, options: InstanceOptions = {}): number {
    const { core, handle, instancers } = this.state;
    const { count } = this;
    checkMembers(
      "the instance arrays",
      arrays,
      INSTANCE_ARRAYS.map(([name]) => name),
    );
    checkMembers("the instance options", options, ["scale", "beat", "origin", "fraction"]);
    const { scale = 1, beat = 1 / 16, origin = [0, 0, 0], fraction = this.state.fraction } = options;
    const from = Array.from(checkNumbers("origin", origin, 3, 1));
    const sizes = INSTANCE_ARRAYS.map(([name, each, kind]) => {
      if (arrays[name] === undefined) return null;
      checkOutput(name, arrays[name], [kind.name], each * count);
      return each * BATCH * kind.BYTES_PER_ELEMENT;
    });

    const { volery_instancer_create: create, volery_instancer_destroy: destroy } = core.call;
    const instancer = instancers.get(this.getter) ?? new Handle(create(0), destroy, "world");
    instancers.set(this.getter, instancer);
    core.attempt("volery_instancer_set_scale", instancer.pointer, checkNumber("scale", scale));
    core.attempt("volery_instancer_set_beat", instancer.pointer, checkNumber("beat", beat));
    checkNumber("fraction", fraction, 0, 1);
    const sorted = new Handle(core.call.web_sort_flock(this.flock), core.call.free, "world");
    const subject = [instancer.pointer, handle.pointer, sorted.pointer];
    try {
      core.withBlocks(sizes, (...blocks) => {
        for (let first = 0; first < count; first += BATCH) {
          const rows = Math.min(count - first, BATCH);
          core.attempt("web_fill_instances", ...subject, first, rows, fraction, ...blocks, ...from);
          INSTANCE_ARRAYS.forEach(([name, each, kind], index) =>
            arrays[name]?.set(new kind(core.buffer, blocks[index], each * rows), each * first),
          );
        }
      });
    } finally {
      sorted.dispose();
    }
    return count;
  }

  private get flock(): Pointer {
    return this.state.core.call[this.getter](this.state.handle.pointer);
  }

  private readLabels(column: number, out?: Uint32Array): Uint32Array {
    const { count } = this;
    return this.read(column, out ?? new Uint32Array(count), ["Uint32Array"], count);
  }

  private readVectors<Out extends Vectors>(column: number, out?: Out): Out {
    const length = this.count * this.state.dimensions;
    return this.read(
      column,
      out ?? (new Float32Array(length) as Out),
      ["Float32Array", "Float64Array"],
      length,
    );
  }

  private read<Out extends Vectors | Uint32Array>(
    column: number,
    out: Out,
    kinds: string[],
    length: number,
  ): Out {
    const { core } = this.state;
    checkOutput("out", out, kinds, length);
    const size = length * out.BYTES_PER_ELEMENT;
    core.withBytes(size, (block) => {
      core.attempt("web_read_column", this.flock, column, Number(out.BYTES_PER_ELEMENT === 8), block);
      new Uint8Array(out.buffer, out.byteOffset, size).set(new Uint8Array(core.buffer, block, size));
    });
    return (out.length === length ? out : out.subarray(0, length)) as Out;
  }
}
