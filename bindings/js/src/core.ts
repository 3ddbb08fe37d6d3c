// The WebAssembly module, and the passing of text and errors to and from it.

export type Pointer = number;

/** A scene as keys and values, in which null is null and a list's own key holds its length. */
export type Settings = Map<string, string | null>;

/** What every call throws. The message says what was wrong, and what would be right. */
export class VoleryError extends Error {
  override name = "VoleryError";
}

type Exported = (...parameters: (number | bigint)[]) => number;
type GlueValue = string | number | null;

const encoder = new TextEncoder();
const decoder = new TextDecoder();

export class Core {
  /** The module's functions by their C names. */
  readonly call: Record<string, Exported>;
  private readonly memory: WebAssembly.Memory;
  private readonly error: Pointer;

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
    };
    // The C library links these for printing, which the core never does.
    const unused = new Proxy({}, { get: () => (): number => 0 });
    const instance = await WebAssembly.instantiate(module, { page, wasi_snapshot_preview1: unused });
    const core: Core = new Core(instance, results);
    return core;
  }

  /** The memory as it is now. It is replaced when it grows, so no view of it may outlive a call. */
  get buffer(): ArrayBuffer {
    return this.memory.buffer;
  }

  text(pointer: Pointer): string | null {
    if (pointer === 0) return null;
    const bytes = new Uint8Array(this.buffer, pointer);
    return decoder.decode(bytes.subarray(0, bytes.indexOf(0)));
  }

  withBytes<Result>(size: number, use: (block: Pointer) => Result): Result {
    const block = this.call.malloc(size);
    if (block === 0) throw new VoleryError("There is not enough memory.");
    try {
      return use(block);
    } finally {
      this.call.free(block);
    }
  }

  /** Copies texts into the module's memory, one after another, for the length of a call. Null is a null pointer. */
  withTexts<Result>(texts: (string | null)[], use: (...pointers: Pointer[]) => Result): Result {
    if (texts.some((text) => text?.includes("\0")))
      throw new VoleryError("A text must not hold a zero character.");
    const encoded = texts.map((text) => encoder.encode(`${text ?? ""}\0`));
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

  /** Calls a function whose last parameter is an error, and throws that error if it fails. */
  attempt(name: string, ...parameters: number[]): void {
    if (this.call[name](...parameters, this.error) !== 0)
      throw new VoleryError(this.text(this.error) ?? name);
  }

  /** Calls a function of the glue, and returns the values that it passed to take_text and take_number. */
  collect(name: string, ...parameters: number[]): GlueValue[] {
    this.call[name](...parameters);
    return this.results.splice(0);
  }
}
