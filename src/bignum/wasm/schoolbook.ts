// The truncated product of two complex numbers: column k is Σ aᵢ·bⱼ over i + j = k. Every sum is exact in f64.
import { range } from 'es-toolkit';
import { swapParts } from './complex.ts';
import { f64x2, i32, v128, VECTOR_BYTES } from './instructions.ts';
import {
  assign,
  declareLocal,
  emitDoWhile,
  emitWhile,
  getCurrentModule,
  I32,
  type Bytecode,
  type Local,
} from './module-builder.ts';
import { PART_COUNT, type ThreadTeam } from './thread-team.ts';

/** The columns that are summed together. They share loads, and their additions overlap in the pipeline. */
const BLOCK_COLUMNS = 4;
const BLOCK_BYTES = BLOCK_COLUMNS * VECTOR_BYTES;

/** The addresses of a product's result and operands. A square has no `b`. */
export interface ProductOperands {
  columns: number;
  a: Local;
  b?: Local;
}

/** Computes the blocks of columns from the byte offset `start`, a multiple of `BLOCK_BYTES`, until one reaches `end`. */
export function emitSchoolbookProduct({ columns, a, b }: ProductOperands, start: Bytecode, end: Local): void {
  // A square sums only the terms with i ≤ j, halves those with i = j, and doubles the result.
  const isSquare = !b;
  const rowCount = isSquare ? BLOCK_COLUMNS / 2 : BLOCK_COLUMNS;
  const blockOffset = declareLocal(start, I32);

  function emitBlock(): void {
    // Σ Re aᵢ·bⱼ and Σ Im aᵢ·bⱼ for each column.
    const zero = declareLocal(f64x2.constant(0));
    const sums = range(BLOCK_COLUMNS).map(() => [declareLocal(zero), declareLocal(zero)] as const);
    const pointerA = declareLocal(a, I32);
    const pointerB = declareLocal(i32.add(b ?? a, blockOffset), I32);

    /** Adds `rowCount` limbs of a, where the first column's term has i + j = `indexSum` relative to the pointers. */
    function addRows(indexSum: number): void {
      const limbsOfB = new Map<number, Local>();
      const loadB = (j: number): Local => declareLocal(v128.load(pointerB, j * VECTOR_BYTES));
      for (const i of range(rowCount)) {
        const parts = [0, 8].map((offset) => declareLocal(f64x2.loadSplat(pointerA, i * VECTOR_BYTES + offset)));
        const diagonal = isSquare && indexSum === 0 ? i : -1;
        for (const [column, columnSums] of sums.entries()) {
          const j = indexSum + column - i;
          if (j < Math.max(0, diagonal)) continue;
          const limb = limbsOfB.getOrInsertComputed(j, loadB);
          const factor = j === diagonal ? declareLocal(f64x2.multiply(limb, f64x2.constant(0.5))) : limb;
          for (const [part, sum] of columnSums.entries()) assign(sum, f64x2.multiplyAdd(parts[part]!, factor, sum));
        }
      }
    }

    emitWhile(i32.lessThan(b ?? pointerA, pointerB), () => {
      i32.increment(pointerB, -rowCount * VECTOR_BYTES);
      addRows(rowCount);
      i32.increment(pointerA, rowCount * VECTOR_BYTES);
    });
    addRows(0);

    const signs = declareLocal(f64x2.constant(-1, 1));
    for (const [column, [realSum, imaginarySum]] of sums.entries()) {
      const sum = declareLocal(f64x2.multiplyAdd(swapParts(imaginarySum), signs, realSum));
      v128.store(blockOffset, columns + column * VECTOR_BYTES, isSquare ? f64x2.add(sum, sum) : sum);
    }
    i32.increment(blockOffset, BLOCK_BYTES);
  }

  emitDoWhile(emitBlock, i32.lessThan(blockOffset, end));
}

/** Column k has k terms, so the parts have equal work if their boundaries are at the square roots of equal fractions. */
export function emitParallelSchoolbookProduct(team: ThreadTeam, operands: ProductOperands, byteLength: Local): void {
  const task = team.defineTask(`schoolbookPart ${Boolean(operands.b)}`, (part, a, b, length) => {
    const fractions = getCurrentModule().defineData('partFractions', () =>
      range(PART_COUNT + 1).map((k) => Math.sqrt(k / PART_COUNT)),
    );
    const [start, end] = [0, 8].map((offset) => {
      const fraction = f64x2.loadSplat(i32.multiply(part, i32.constant(8)), fractions + offset);
      const boundary = i32.truncateLane(f64x2.multiply(fraction, f64x2.fromI32(length)));
      return declareLocal(i32.and(i32.add(boundary, i32.constant(BLOCK_BYTES - 1)), i32.constant(-BLOCK_BYTES)), I32);
    });
    emitSchoolbookProduct({ ...operands, a, b: operands.b && b }, start!, end!);
  });
  team.emitParallelCall(task, [operands.a, operands.b ?? operands.a, byteLength]);
}
