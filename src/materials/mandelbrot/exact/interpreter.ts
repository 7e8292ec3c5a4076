// The memory consists of rows of `LANES` blocks. The constants come first. Each workgroup then has its own rows, with
// one lane per thread: `STATE_ROWS` rows, followed by its registers. A register is a handle and storage for a result.
import { If, int, localId, Loop, select, vec2, workgroupId } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { createLimbArithmetic, withSign, createZero, type BigFloatHandle } from '../../../bignum/gpu/arithmetic.ts';
import { LANES, type NumberFormat } from '../../../bignum/gpu/format.ts';
import { normaliseFloatExp, exp2Exact, type FloatExp } from '../floatexp.ts';
import type { ExactBindings } from './bindings.ts';
import { ESCAPE_GAP, FIRST_REGISTER, Opcode, POSITION, Z, type Pair } from './program.ts';

const STATE_ROWS = 4;

export const getRowsPerWorkgroup = (registerCount: number, blocks: number): number =>
  STATE_ROWS + registerCount * (blocks + 2);

/** One thread's arbitrary-precision register machine. */
export interface Interpreter {
  /** Words that persist between dispatches. */
  state: Node<'ivec4'>[];
  /** Sets z to 0, and loads the pixel `position` that the program's initialisation reads. */
  reset(position: Node<'vec2'>): void;
  /**
   * Executes instructions [start, end). Returns one bit per `abs`, the last in bit 0: 1 if its operand was negative.
   */
  run(start: Node<'int'>, end: Node<'int'>): Node<'int'>;
  /** Rounds the complex number in two registers or constants. */
  approximate(operands: Pair): FloatExp;
  /** After the instructions of the escape test: whether |z| exceeds the escape radius. */
  hasEscaped(): Node<'bool'>;
}

/** Must be called inside a kernel. */
export function createInterpreter(
  { memory, instructions, blocks, workgroupRows }: ExactBindings,
  format: NumberFormat,
): Interpreter {
  const limbs = createLimbArithmetic(memory.node, blocks, format);
  const firstRow = workgroupId.x.toInt().mul(workgroupRows).add(blocks.add(1));
  const baseAddress = firstRow.mul(LANES).add(localId.x.toInt()).toVar();
  const getAddress = (register: Node<'int'>): Node<'int'> =>
    baseAddress.add(register.sub(FIRST_REGISTER).mul(blocks.add(2)).add(STATE_ROWS).mul(LANES)).toVar();

  function loadOperand(operand: Node<'int'>): BigFloatHandle {
    const sign = select(operand.lessThan(0), int(-1), int(1)).toVar();
    const register = operand.mul(sign).toVar();
    const registerAddress = getAddress(register);
    return withSign(
      memory.node.element(select(register.lessThan(FIRST_REGISTER), register.sub(1), registerAddress)).toVar(),
      sign,
    ).toVar();
  }

  return {
    state: Array.from({ length: STATE_ROWS }, (_, row) => memory.node.element(baseAddress.add(row * LANES))),
    reset({ x, y }) {
      for (const part of [0, 1] as const) {
        memory.node.element(getAddress(int(Z[part]))).assign(createZero());
        const address = getAddress(int(POSITION[part]));
        memory.node.element(address).assign(limbs.fromFloat(address.add(LANES), part === 0 ? x : y));
      }
    },
    run(start, end) {
      const foldSigns = int(0).toVar();
      Loop({ start, end }, ({ i }) => {
        const { x: opcode, y: target, z: first, w: second } = instructions.readOnly.element(i).toVar();
        const [address, a, b] = [getAddress(target), loadOperand(first), loadOperand(second)];
        const result = a.toVar();
        If(opcode.equal(Opcode.add), () => void result.assign(limbs.add(address.add(LANES), a, b)))
          .ElseIf(opcode.equal(Opcode.multiply), () => void result.assign(limbs.multiply(address.add(LANES), a, b)))
          .Else(() => {
            const signBit = int(limbs.approximate(a).x.lessThan(0)).toVar();
            result.assign(withSign(a, signBit.mul(-2).add(1)));
            foldSigns.assign(foldSigns.mul(2).add(signBit));
          });
        memory.node.element(address).assign(result);
      });
      return foldSigns;
    },
    hasEscaped: () => limbs.approximate(memory.node.element(getAddress(int(ESCAPE_GAP)))).x.greaterThan(0),
    approximate(operands) {
      const [x, y] = operands.map((part) => limbs.approximate(loadOperand(int(part)))) as [Node<'vec2'>, Node<'vec2'>];
      const exponent = x.y.max(y.y).toVar();
      const alignMantissa = (part: Node<'vec2'>): Node<'float'> => part.x.mul(exp2Exact(part.y.sub(exponent).toInt()));
      return normaliseFloatExp({
        parts: [vec2(alignMantissa(x), alignMantissa(y)).toVar()],
        exponent: exponent.toInt(),
      });
    },
  };
}
