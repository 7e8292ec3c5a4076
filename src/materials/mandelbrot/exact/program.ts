// Compiles a formula to bytecode over arbitrary-precision reals, which one loop of the shader interprets. That loop has
// the only copy of the limb arithmetic, so shader compile time does not depend on the formula or its power.
import type { ComplexOperations } from '../../../formulas/2d/formula.ts';
import {
  groupSteps,
  type IterationSpec,
  type IterationStep,
  type StepGroup,
} from '../../../formulas/2d/iteration-spec.ts';
import { MAX_HYBRID_STEPS } from '../../../presets/mandelbrot/hybrid.ts';

export const Opcode = { add: 0, multiply: 1, abs: 2 } as const;

/** The index of a constant or register. A negative index denotes the negated value. */
type Operand = number;
export type Pair = readonly [re: Operand, im: Operand];

/** Operands shared by all threads: the frame's top left corner, the pixel steps, the Julia c and the escape radius. */
export const CONSTANTS = { corner: [1, 2], right: [3, 4], down: [5, 6], julia: [7, 8], escapeRadius: [9] } as const;

/** The rotation of each `StepGroup` follows `CONSTANTS`, as two operands. */
const FIRST_ROTATION = 10;

/** Operands from this index up are per-thread registers. */
export const FIRST_REGISTER = FIRST_ROTATION + 2 * MAX_HYBRID_STEPS;
const getRegisterPair = (index: number): Pair => [FIRST_REGISTER + 2 * index, FIRST_REGISTER + 2 * index + 1];
export const Z = getRegisterPair(0);
const C = getRegisterPair(1);
const SCRATCH = getRegisterPair(2);
/** Holds the pixel's x and y during initialisation. The formula's temporaries then reuse the registers from here up. */
export const POSITION = getRegisterPair(3);
/** Holds |z|² − R² after the escape test. The formula's temporaries are dead between iterations. */
export const ESCAPE_GAP: Operand = POSITION[1];

/** From the first instruction up to, but not including, the second. */
export type InstructionRange = readonly [start: number, end: number];

export interface Program {
  /** Four words each: the opcode, the target, and two operands. */
  instructions: Int32Array;
  initialisation: InstructionRange;
  /** Each `range` performs one iteration. */
  groups: StepGroup<IterationStep & { range: InstructionRange }>[];
  escapeTest: InstructionRange;
  registerCount: number;
  /** The operands of c. */
  c: Pair;
}

class BytecodeEmitter implements ComplexOperations<Pair> {
  readonly words: number[] = [];
  nextRegister = POSITION[0];
  /** The operands of the current step's rotation. */
  rotation: Pair = [0, 0];

  emitRange(emit: () => void): InstructionRange {
    const start = this.words.length / 4;
    emit();
    return [start, this.words.length / 4];
  }

  emitSum(target: Operand, a: Operand, b: Operand): Operand {
    return this.emitInstruction(Opcode.add, target, a, b);
  }

  emitProduct(target: Operand, a: Operand, b: Operand): Operand {
    return this.emitInstruction(Opcode.multiply, target, a, b);
  }

  emitSumOfProducts(target: Operand, a: Operand, b: Operand, c: Operand, d: Operand): Operand {
    return this.emitSum(target, this.emitProduct(SCRATCH[0], a, b), this.emitProduct(SCRATCH[1], c, d));
  }

  multiply([a, b]: Pair, [c, d]: Pair): Pair {
    return [
      this.emitSumOfProducts(this.nextRegister++, a, c, -b, d),
      this.emitSumOfProducts(this.nextRegister++, a, d, b, c),
    ];
  }

  /** (x + y)(x − y) + i·(x + x)·y takes two multiplications, where the general product takes four. */
  square([x, y]: Pair): Pair {
    return [
      this.emitProduct(this.nextRegister++, this.emitSum(SCRATCH[0], x, y), this.emitSum(SCRATCH[1], x, -y)),
      this.emitProduct(this.nextRegister++, this.emitSum(SCRATCH[0], x, x), y),
    ];
  }

  conjugate([x, y]: Pair): Pair {
    return [x, -y];
  }

  negate([x, y]: Pair): Pair {
    return [-x, -y];
  }

  rotate(z: Pair): Pair {
    return this.multiply(z, this.rotation);
  }

  absRe([x, y]: Pair): Pair {
    return [this.emitInstruction(Opcode.abs, this.nextRegister++, x, x), y];
  }

  absIm([x, y]: Pair): Pair {
    return [x, this.emitInstruction(Opcode.abs, this.nextRegister++, y, y)];
  }

  private emitInstruction(opcode: number, target: Operand, a: Operand, b: Operand): Operand {
    this.words.push(opcode, target, a, b);
    return target;
  }
}

export function compileProgram({ steps }: IterationSpec, isJulia: boolean): Program {
  const emitter = new BytecodeEmitter();
  const { corner, right, down, julia, escapeRadius } = CONSTANTS;
  const [point, c] = isJulia ? [Z, julia] : [C, C];
  const initialisation = emitter.emitRange(() => {
    for (const part of [0, 1] as const) {
      const xOffset = emitter.emitProduct(SCRATCH[0], POSITION[0], right[part]);
      const topEdgePoint = emitter.emitSum(SCRATCH[1], corner[part], xOffset);
      emitter.emitSum(point[part], topEdgePoint, emitter.emitProduct(SCRATCH[0], POSITION[1], down[part]));
    }
  });
  let registerCount = 0;
  const groups = groupSteps(steps).map((group, index) => {
    emitter.nextRegister = POSITION[0];
    emitter.rotation = [FIRST_ROTATION + 2 * index, FIRST_ROTATION + 2 * index + 1];
    const range = emitter.emitRange(() => {
      const mapped = group.step.map<Pair>(emitter, Z);
      for (const part of [0, 1] as const) emitter.emitSum(Z[part], mapped[part], c[part]);
    });
    registerCount = Math.max(registerCount, emitter.nextRegister - FIRST_REGISTER);
    return { ...group, step: { ...group.step, range } };
  });
  const escapeTest = emitter.emitRange(() => {
    const norm = emitter.emitSumOfProducts(POSITION[0], Z[0], Z[0], Z[1], Z[1]);
    emitter.emitSum(ESCAPE_GAP, norm, -emitter.emitProduct(SCRATCH[0], escapeRadius[0], escapeRadius[0]));
  });
  return { instructions: Int32Array.from(emitter.words), initialisation, groups, escapeTest, registerCount, c };
}
