// Decodes raw LZMA with lc=3, lp=0 and pb=0, as tools/bundle.mjs has xz write it. The module's 2D and 3D kernels
// are alike but far apart, which gzip cannot use: this makes the download a quarter smaller. Browsers have no
// such decoder, and the package has no dependency. The input is the build's own, so it is not checked.

const STATES = 12;
const FIRST_STATE_AFTER_MATCH = 7;
const CONTEXT_BITS = 3;
const MIN_LENGTH = 2;

/** Distances from this slot on end in raw bits and then four modelled ones. */
const FIRST_RAW_SLOT = 14;

/** Probabilities have 11 bits, and start even. */
const model = (size: number): Uint16Array => new Uint16Array(size).fill(1024);

class RangeDecoder {
  private range = 2 ** 32 - 1;
  private code = 0;
  private next = 1;

  constructor(private readonly input: Uint8Array) {
    while (this.next < 5) this.code = this.code * 256 + input[this.next++];
  }

  bit(odds: Uint16Array, index: number): number {
    const bound = (this.range >>> 11) * odds[index];
    const bit = this.code < bound ? 0 : 1;
    odds[index] += bit ? -(odds[index] >> 5) : (2048 - odds[index]) >> 5;
    this.narrow(bit * bound, bit ? this.range - bound : bound);
    return bit;
  }

  rawBits(count: number): number {
    let value = 0;
    for (; count > 0; count--) {
      const half = this.range >>> 1;
      const bit = this.code < half ? 0 : 1;
      this.narrow(bit * half, half);
      value = 2 * value + bit;
    }
    return value;
  }

  /** A number whose bits, from the highest, walk down a tree of probabilities. */
  tree(odds: Uint16Array, start: number, bits: number): number {
    let node = 1;
    while (node < 1 << bits) node = 2 * node + this.bit(odds, start + node);
    return node - (1 << bits);
  }

  /** The same from the lowest bit. */
  reverseTree(odds: Uint16Array, start: number, bits: number): number {
    const reversed = this.tree(odds, start, bits);
    let value = 0;
    for (let place = 0; place < bits; place++) value = 2 * value + ((reversed >> place) & 1);
    return value;
  }

  length(odds: Uint16Array): number {
    if (!this.bit(odds, 0)) return MIN_LENGTH + this.tree(odds, 8, 3);
    if (!this.bit(odds, 1)) return MIN_LENGTH + 8 + this.tree(odds, 16, 3);
    return MIN_LENGTH + 16 + this.tree(odds, 24, 8);
  }

  /** After a match, the byte that would have continued it guides the bits for as long as they agree. */
  literal(odds: Uint16Array, start: number, expected: number | null): number {
    let node = 1;
    for (let place = 7; place >= 0; place--) {
      const guess = expected === null ? -1 : (expected >> place) & 1;
      const bit = this.bit(odds, start + 256 * (guess + 1) + node);
      if (bit !== guess) expected = null;
      node = 2 * node + bit;
    }
    return node - 256;
  }

  private narrow(skipped: number, range: number): void {
    const shifts = range < 2 ** 24;
    this.code = shifts ? (this.code - skipped) * 256 + this.input[this.next++] : this.code - skipped;
    this.range = shifts ? range * 256 : range;
  }
}

export function decodeLzma(input: Uint8Array, size: number): Uint8Array<ArrayBuffer> {
  const decoder = new RangeDecoder(input);
  const [isMatch, isRepeat, isNotLast, isNotSecond, isNotThird, isLong] = Array.from({ length: 6 }, () =>
    model(STATES),
  );
  const [literals, lengths, repeatLengths] = [model(768 << CONTEXT_BITS), model(280), model(280)];
  const [slots, nearBits, lowBits] = [model(4 * 64), model(128), model(16)];
  const readDistance = (length: number): number => {
    const slot = decoder.tree(slots, 64 * Math.min(length - MIN_LENGTH, 3), 6);
    if (slot < 4) return slot;
    const bits = (slot >> 1) - 1;
    const base = (2 + (slot & 1)) << bits;
    if (slot < FIRST_RAW_SLOT) return base + decoder.reverseTree(nearBits, base - slot, bits);
    return base + 16 * decoder.rawBits(bits - 4) + decoder.reverseTree(lowBits, 0, 4);
  };

  const output = new Uint8Array(size);
  const distances = [1, 1, 1, 1];
  for (let filled = 0, state = 0; filled < size;) {
    const followsMatch = state >= FIRST_STATE_AFTER_MATCH;
    let length = 1;
    if (!decoder.bit(isMatch, state)) {
      const context = filled > 0 ? output[filled - 1] >> (8 - CONTEXT_BITS) : 0;
      output[filled] = decoder.literal(
        literals,
        768 * context,
        followsMatch ? output[filled - distances[0]] : null,
      );
      state = Math.max(state - (state < 10 ? 3 : 6), 0);
      filled++;
      continue;
    }
    let [rank, distance] = [3, 0];
    if (!decoder.bit(isRepeat, state)) {
      length = decoder.length(lengths);
      distance = 1 + readDistance(length);
      state = followsMatch ? 10 : 7;
    } else {
      rank =
        decoder.bit(isNotLast, state) &&
        1 + (decoder.bit(isNotSecond, state) && 1 + decoder.bit(isNotThird, state));
      if (rank > 0 || decoder.bit(isLong, state)) length = decoder.length(repeatLengths);
      distance = distances[rank];
      state = followsMatch ? 11 : length === 1 ? 9 : 8;
    }
    for (; rank > 0; rank--) distances[rank] = distances[rank - 1];
    distances[0] = distance;
    for (; length > 0; length--, filled++) output[filled] = output[filled - distance];
  }
  return output;
}
