import { apply } from '../graph/build.ts';
import type { Expression } from '../graph/node.ts';
import { extractBytes, insertBytes } from './bits.ts';

/** The word at an aligned address before the code runs. It throws for an address that the code may not access. */
export type InitialMemory = (address: number) => Expression;

/** Symbolic memory. A word is stored at the address at which it was written, so an unaligned one stays whole. */
export class Memory {
  readonly #getInitialWord: InitialMemory;
  /** Words that overlap agree on their common bytes. */
  readonly #words: Map<number, Expression>;

  constructor(getInitialWord: InitialMemory, words: Iterable<[number, Expression]> = []) {
    this.#getInitialWord = getInitialWord;
    this.#words = new Map(words);
  }

  /** `byteCount` is at most 4. */
  read(address: number, byteCount = 4): Expression {
    if (byteCount === 4) {
      const word = this.#words.get(address);
      if (word !== undefined) return word;
      if (address % 4 === 0 && this.#findOverlaps(address, 4).length === 0) return this.#getInitialWord(address);
    }
    let value: Expression = 0;
    for (let index = 0; index < byteCount; index++) {
      const byteAddress = address + index;
      const [start = byteAddress - (byteAddress % 4)] = this.#findOverlaps(byteAddress, 1);
      const word = this.#words.get(start) ?? this.#getInitialWord(start);
      value = apply('bitOr', value, apply('shiftLeft', extractBytes(word, byteAddress - start, 1), 8 * index));
    }
    return value;
  }

  write(address: number, value: Expression, byteCount = 4): void {
    const alignedAddress = address - (address % 4);
    // This checks that the address is accessible.
    this.#getInitialWord(alignedAddress);
    if (byteCount === 4) this.#words.delete(address);
    else
      for (let start = alignedAddress; start < address + byteCount; start += 4)
        this.#words.set(start, this.read(start));
    for (const start of this.#findOverlaps(address, byteCount)) {
      const [first, end] = [Math.max(start, address), Math.min(start + 4, address + byteCount)];
      const bytes = apply('shiftRight', value, 8 * (first - address));
      this.#words.set(start, insertBytes(this.#words.get(start)!, first - start, end - first, bytes));
    }
    if (byteCount === 4) this.#words.set(address, value);
  }

  clone(): Memory {
    return new Memory(this.#getInitialWord, this.#words);
  }

  /** The memory that is this one where `condition` holds, and `other` elsewhere. */
  merge(condition: Expression, other: Memory): Memory {
    const addresses = new Set([...this.#words.keys(), ...other.#words.keys()]);
    return new Memory(
      this.#getInitialWord,
      addresses
        .values()
        .map((address) => [address, apply('wordSelect', condition, this.read(address), other.read(address))]),
    );
  }

  /** The addresses of the stored words that have a byte in the range. */
  #findOverlaps(address: number, byteCount: number): number[] {
    const starts: number[] = [];
    for (let start = address - 3; start < address + byteCount; start++) if (this.#words.has(start)) starts.push(start);
    return starts;
  }
}
