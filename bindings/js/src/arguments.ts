// Checks what callers pass, where WebAssembly would silently turn it into some number.

import { VoleryError } from "./error";

/** How an error names a value that was given. */
export function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.slice(0, 60));
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  const kind = Object.prototype.toString.call(value).slice("[object ".length, -1);
  return `${/^[AEIO]/.test(kind) ? "an" : "a"} ${kind}`;
}

/** By name, since an array from another frame or context has other constructors. */
export function kindOf(value: unknown): string | undefined {
  return ArrayBuffer.isView(value) ? (value as Uint8Array)[Symbol.toStringTag] : undefined;
}

export function checkNumber(name: string, value: unknown, least = -Infinity, most = Infinity): number {
  if (typeof value === "number" && Number.isFinite(value) && value >= least && value <= most) return value;
  const range =
    most < Infinity ? ` from ${least} to ${most}` : least > -Infinity ? ` of ${least} or more` : "";
  throw new VoleryError(`${name} must be a finite number${range}, not ${describe(value)}`);
}

export function checkWhole(name: string, value: unknown, most = Number.MAX_SAFE_INTEGER): number {
  if (typeof value === "number" && Number.isInteger(value) && value >= 0 && value <= most) return value;
  const range = most < Number.MAX_SAFE_INTEGER ? `from 0 to ${most}` : "of 0 or more";
  throw new VoleryError(`${name} must be a whole number ${range}, not ${describe(value)}`);
}

export function checkText(name: string, value: unknown): string {
  if (typeof value === "string") return value;
  throw new VoleryError(`${name} must be a string, not ${describe(value)}`);
}

/** A mistyped member would otherwise be ignored. */
export function checkMembers(name: string, given: unknown, known: readonly string[]): void {
  if (describe(given) !== "an Object")
    throw new VoleryError(
      `${name} must be an object with some of ${known.join(", ")}, not ${describe(given)}`,
    );
  const unknown = Object.keys(given as object).find((member) => !known.includes(member));
  if (unknown !== undefined)
    throw new VoleryError(`${name} cannot have ${describe(unknown)}: use ${known.join(", ")}`);
}

/** A flat array of finite numbers, `each` for each of `count` items, or for any number of them. */
export function checkNumbers(name: string, given: unknown, each: number, count?: number): ArrayLike<number> {
  if (!Array.isArray(given) && !/^(Float|Int|Uint)/.test(kindOf(given) ?? ""))
    throw new VoleryError(`${name} must be an array or a typed array of numbers, not ${describe(given)}`);
  const numbers = given as ArrayLike<number>;
  for (let index = 0; index < numbers.length; index++)
    if (!Number.isFinite(numbers[index])) checkNumber(`${name}[${index}]`, numbers[index]);
  if (count === undefined && numbers.length % each !== 0)
    throw new VoleryError(`${name} must have a multiple of ${each} numbers, not ${numbers.length}`);
  if (count !== undefined && numbers.length !== each * count)
    throw new VoleryError(
      `${name} must have ${each * count} numbers, ${each} for each of ${count}, not ${numbers.length}`,
    );
  return numbers;
}

/** The same for whole numbers, such as indices. */
export function wholeNumbers(name: string, given: unknown, each: number, count?: number): Uint32Array {
  const numbers = checkNumbers(name, given, each, count);
  const whole = new Uint32Array(numbers);
  for (let index = 0; index < whole.length; index++)
    if (whole[index] !== numbers[index]) checkWhole(`${name}[${index}]`, numbers[index], 2 ** 32 - 1);
  return whole;
}

/** An array that is to be filled may be longer than is needed. */
export function checkOutput(name: string, given: unknown, kinds: string[], length: number): void {
  if (!kinds.includes(kindOf(given) ?? ""))
    throw new VoleryError(`${name} must be a ${kinds.join(" or a ")}, not ${describe(given)}`);
  const { length: has } = given as Uint8Array;
  if (has < length) throw new VoleryError(`${name} must have room for ${length} numbers, but has ${has}`);
}
