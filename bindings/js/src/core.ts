// The WebAssembly module, and the passing of text, arrays and errors to and from it.

import { VoleryError } from "./error";
import { Tables } from "./tables";

export { VoleryError };

export type Pointer = number;

/** A scene as keys and values, in which null is null and a list's own key holds its length. */
export type Settings = Map<string, string | null>;

type Exported = (...parameters: (number | bigint)[]) => number;
type GlueValue = string | number | Uint8Array | null;

const MAX_BLOCK_BYTES = 2 ** 31;

/** A block of the module's memory, or an object in it, which is freed on `dispose` or else when it is garbage. */
export class Handle {
  private static forgotten?: FinalizationRegistry<() => void>;
  private free: (() => void) | null;

  /** `what` names the owner in errors. */
  constructor(
    private readonly address: Pointer,
    destroy: Exported,
    private readonly what: string,
  ) {
    this.free = destroy.bind(null, checkMemory(address));
    (Handle.forgotten ??= new FinalizationRegistry((free) => free())).register(this, this.free, this);
  }

  get isDisposed(): boolean {
    return this.free === null;
  }

  get pointer(): Pointer {
    if (this.isDisposed) throw new VoleryError(`This ${this.what} has been disposed; make a new one.`);
    return this.address;
  }

  dispose(): void {
    Handle.forgotten?.unregister(this);
    this.free?.();
    this.free = null;
  }
}

function checkMemory(block: Pointer): Pointer {
  if (block === 0) throw new VoleryError("There is not enough memory.");
  return block;
}

export class Core {
  /** The module's functions by their C names. */
  readonly call: Record<string, Exported>;
  /** The error that calls fill in. */
  readonly error: Pointer;
  private readonly memory: WebAssembly.Memory;
  private readTables?: Tables;
  private readonly encoder = new TextEncoder();
  private readonly decoder = new TextDecoder();

  private constructor(
    instance: WebAssembly.Instance,
    private readonly results: GlueValue[],
  ) {
    this.call = instance.exports as Record<string, Exported>;
    this.memory = instance.exports.memory as WebAssembly.Memory;
    this.call._initialize();
    this.error = this.call.malloc(this.call.web_error_size());
  }

  static async load(module: WebAssembly.Module): Promise<Core> {
    const results: GlueValue[] = [];
    const page = {
      take_text: (text: Pointer): number => results.push(core.text(text)),
      take_number: (number: number): number => results.push(number),
      take_bytes: (bytes: Pointer, size: number): number =>
        results.push(new Uint8Array(core.buffer, bytes, size).slice()),
    };
    // The C library links these for printing, which the core never does.
    const unused = new Proxy({}, { get: () => (): number => 0 });
    const instance = await WebAssembly.instantiate(module, { page, wasi_snapshot_preview1: unused });
    const core: Core = new Core(instance, results);
    return core;
  }

  get tables(): Tables {
    return (this.readTables ??= new Tables(this));
  }

  /** The memory as it is now. It is replaced when it grows, so no view of it may outlive a call. */
  get buffer(): ArrayBuffer {
    return this.memory.buffer;
  }

  text(pointer: Pointer): string | null {
    if (pointer === 0) return null;
    const bytes = new Uint8Array(this.buffer, pointer);
    return this.decoder.decode(bytes.subarray(0, bytes.indexOf(0)));
  }

  withBytes<Result>(size: number, use: (block: Pointer) => Result): Result {
    const block = checkMemory(size < MAX_BLOCK_BYTES ? this.call.malloc(size || 1) : 0);
    try {
      return use(block);
    } finally {
      this.call.free(block);
    }
  }

  /** One block for each size, aligned for any type. A size of null gets a null pointer. */
  withBlocks<Result>(sizes: (number | null)[], use: (...blocks: Pointer[]) => Result): Result {
    let total = 0;
    const starts = sizes.map((size) => {
      const start = total;
      total += 16 * Math.ceil((size ?? 0) / 16);
      return start;
    });
    return this.withBytes(total, (block) =>
      use(...starts.map((start, index) => (sizes[index] === null ? 0 : block + start))),
    );
  }

  /** Copies arrays into the module's memory for the length of a call. Null is a null pointer. */
  withArrays<Result>(arrays: (ArrayBufferView | null)[], use: (...pointers: Pointer[]) => Result): Result {
    return this.withBlocks(
      arrays.map((array) => array?.byteLength ?? null),
      (...blocks) => {
        const memory = new Uint8Array(this.buffer);
        arrays.forEach((array, index) => {
          if (array)
            memory.set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength), blocks[index]);
        });
        return use(...blocks);
      },
    );
  }

  /** Copies texts into the module's memory, one after another, for the length of a call. Null is a null pointer. */
  withTexts<Result>(texts: (string | null)[], use: (...pointers: Pointer[]) => Result): Result {
    if (texts.some((text) => text?.includes("\0")))
      throw new VoleryError("A text must not hold a zero character.");
    const encoded = texts.map((text) => this.encoder.encode(`${text ?? ""}\0`));
    return this.withBytes(
      encoded.reduce((size, bytes) => size + bytes.length, 0),
      (block) => {
        const pointers = encoded.map((bytes, index) => {
          new Uint8Array(this.buffer).set(bytes, block);
          block += bytes.length;
          return texts[index] === null ? 0 : block - bytes.length;
        });
        return use(...pointers);
      },
    );
  }

  /** Calls a function whose last parameter is an error, and throws that error if it fails. Returns as `collect`. */
  attempt(name: string, ...parameters: number[]): GlueValue[] {
    const status = this.call[name](...parameters, this.error);
    const results = this.results.splice(0);
    this.check(status);
    return results;
  }

  /** Throws the error of a call that failed. */
  check(status: number): void {
    if (status !== 0) throw new VoleryError(this.text(this.error) ?? "");
  }

  /** As `attempt`, for a function that makes an object, whose address it writes just before the error. */
  create(name: string, ...parameters: number[]): Pointer {
    return this.withBytes(4, (created) => {
      this.attempt(name, ...parameters, created);
      return new Uint32Array(this.buffer, created, 1)[0];
    });
  }

  /** Calls a function of the glue, and returns the values that it passed to the take_ functions of glue.h. */
  collect(name: string, ...parameters: number[]): GlueValue[] {
    this.call[name](...parameters);
    return this.results.splice(0);
  }
}
