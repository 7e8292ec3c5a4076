// The f64 records through which TypeScript and the orbit kernel communicate.
import { i32 } from '../../bignum/wasm/instructions.ts';
import type { Bytecode } from '../../bignum/wasm/module-builder.ts';
import type { StepGroup } from '../../formulas/2d/iteration-spec.ts';

const indexFields = <Name extends string>(names: Name[]): Record<Name, number> =>
  Object.fromEntries(names.map((name, index) => [name, index])) as Record<Name, number>;

/** The index of each field of an orbit's state. A Jacobian is five values: its two columns and then its exponent. */
// prettier-ignore
export const STATE = indexFields([
  // The derivative of Z with respect to the view.
  'viewXRe', 'viewXIm', 'viewYRe', 'viewYIm', 'viewExponent',
  // dZ/dZ₁: its squared magnitude `derivativeNorm`·4^derivativeExponent, about its log₂, the minimum of that, and the
  // value that `StopCondition` describes.
  'derivativeNorm', 'derivativeExponent', 'log2Derivative', 'log2Contraction', 'log2SustainedDerivative',
  // Outputs for the current point.
  'log2Size', 'log2ViewScale',
  // Inputs, from `OrbitOptions` and `StopCondition`.
  'parameterXRe', 'parameterXIm', 'parameterYRe', 'parameterYIm', 'parameterExponent', 'log2ParameterScale',
  'guardBits', 'maxLimbCount', 'inverseEscapeNorm', 'log2MaxSize',
  'log2MinScaleFactor', 'log2MaxScaleFactor', 'log2MinDerivative', 'log2MinSustainedDerivative',
]);

export const STATE_LENGTH = Object.keys(STATE).length;

/** The index of each i32 that controls a run. */
export const CONTROL = indexFields(['phase', 'byteLength', 'stepCount', 'status']);

/** Why a run returned: it took all its steps, the `StopCondition` holds, or |Z| is above the phase's bound. */
export const OrbitStatus = { running: 0, stopped: 1, escaped: 2 } as const;

/**
 * The index of each field of a point's record. Z = (re + i·im)·2^exponent, where the exponent is 0 unless Z is
 * small, and `log2Size` is about log₂|Z|. The margin is |Z|²/R² − 1 for the escape
 * radius R, with an infinite mantissa unless Z is near that circle. From `folds` on, the argument of each absolute value
 * in the step from Z follows, as a mantissa and an exponent.
 */
export const POINT = indexFields(['re', 'im', 'exponent', 'log2Size', 'marginMantissa', 'marginExponent', 'folds']);

export const getPointLength = (foldCount: number): number => POINT.folds + 2 * foldCount;

/** The most steps of one run, which bounds the kernel's buffer of points. */
export const MAX_RUN_STEPS = 2 ** 12;

/** Whether the i32 `phase` is one of the phases of a group of steps. */
export const isInGroup = (phase: Bytecode, { startPhase, endPhase }: StepGroup): Bytecode =>
  i32.lessThanUnsigned(i32.subtract(phase, i32.constant(startPhase)), i32.constant(endPhase - startPhase));
