import type { Fields, FieldValues } from '../../parameters/parameter.ts';
import type { EstimatorKind } from './estimators/kinds.ts';
import type { Constants, BoundConstants, Operations, Real, Vec3Tuple, Vector } from './operations.ts';

/** The state of one orbit between steps. */
export interface OrbitState {
  v: Vector;
  /** The running derivative in an analytic 3D loop, and otherwise the fourth coordinate. */
  w: Real;
  /** The point, or the Julia constant. */
  c: Vector;
  cw: Real;
  /** The running derivative in a 4D loop. */
  derivative: Real;
  /** The scale that formulas with a `vary` parameter share. */
  varyingScale: Real;
  /** |v|² after the last iteration. Transforms do not update it. */
  radius2: Real;
  /** The orbit's starting point. */
  point: Vector;
  /** The number of iterations so far, if a formula has it in its `extraState`. */
  n?: Real;
}

/** The state of a dIFS loop between steps. */
export interface DifsState {
  v: Vector;
  /** The product of the scales so far: a length at `v` divided by this is a length in the world. */
  scale: Real;
  /** The signed distance from `v` to the last shape. */
  distance: Real;
  /** The last colour value that a shape set. It is useful from 0 to 8. */
  trap: Real;
  /** The number of shapes so far. */
  count: Real;
  /** The iteration limit. */
  maxCount: Real;
  /** The world distance below which the loop ends. */
  stopDistance: Real;
}

/** A formula with `hasUnboundedDegree` shortens v to this length. */
export const MAX_EXACT_LENGTH = 2 ** 50;

/** The fields of the state that a step changes. */
export type StepResult<State = OrbitState> = Partial<State> & {
  /** The natural logarithm of the factor by which the true v is longer than `v`, which is beyond the bailout. */
  logExcess?: Real;
};

/** Each returns red, green and blue from 0 to 1, or zeros if the preset lacks the map. */
export interface MapSampler {
  /** The image repeats with a period of 1 in x and y. */
  sampleFlat(mapNumber: Real, point: Vector): Vector;
  /** The image is an equirectangular projection of `direction`, with z at its top. */
  sampleSphere(mapNumber: Real, direction: Vector): Vector;
}

/** What a number system provides to steps besides its operations. */
export interface StepResources {
  maps: MapSampler;
  /** Calls the preset's WGSL step. Only a WebGPU shader has it. */
  callWgslStep?(orbit: OrbitState, sliders: readonly Real[]): { v: Vector; derivative: Real };
}

/** The view that is opened when the formula is selected. */
export interface DefaultView<Values = object> {
  /** Overrides for formulas whose defaults, which are Mandelbulb3D's, give little structure. */
  values?: Partial<Values>;
  eye: Vec3Tuple;
  /** Defaults to the origin. */
  target?: Vec3Tuple;
  julia?: Vec3Tuple;
  iterations?: number;
  bailout?: number;
}

export interface FormulaDefinition<F extends Fields, C extends Constants, State = OrbitState> {
  name: string;
  /** The row of `estimatorKinds` that gives the formula's estimator and dimensions. */
  kind: EstimatorKind;
  /** Scales an estimate to a safe step length. `analytic` defaults to 1. */
  factors?: { numeric: number; analytic?: number };
  /** In the order of Mandelbulb3D's options. */
  fields: F;
  /** The parameter that the colouring by iterations takes as the magnification per step. Defaults to `scale`. */
  scaleField?: keyof F & string;
  /** The formula's name in Mandelbulb3D, its number if it is built in, and the type byte of each option. */
  mandelbulb3d?: { name: string; number?: number; types: number[] };
  /** Absent for a formula that has no surface on its own. */
  defaultView?: DefaultView<FieldValues<F>>;
  /** The power to which a step raises |v|, if not 1. It sets the largest bailout that does not overflow. */
  degree?(values: FieldValues<F>): number;
  /** The degree depends on the point, so `step` shortens a v that would overflow, and returns its `logExcess`. */
  hasUnboundedDegree?: boolean;
  /** The image maps that `step` samples. */
  getMapNumbers?(values: FieldValues<F>): number[];
  /** Precomputes the constants of `step`. Defaults to the parameter values. */
  constants?(values: FieldValues<F>): C;
  /** The time of a step, in steps of a typical formula, if it is more than 1. It bounds the work of a GPU submission. */
  cost?: number;
  /** The names of further reals in the loop's state that `step` reads. See `createExtraState`. */
  extraState?: string[];
  /** For a formula whose code depends on some of its parameters: returns the variant for the values in `slot`. */
  specialise?(slot: FormulaReference): Formula3D;
  /** Distinguishes the results of `specialise`. */
  variantKey?: string;
  /** Returns the fields of the orbit that change. */
  step(
    orbit: State,
    constants: BoundConstants<C>,
    operations: Operations,
    loop: { isAnalytic: boolean } & StepResources,
  ): StepResult<State>;
}

export type Formula3D = FormulaDefinition<Fields, Constants>;
export type DifsFormula = FormulaDefinition<Fields, Constants, DifsState>;

/** The keys of a slot that identify its formula: `id`, and the `sourceFields` of a `FormulaCompiler`. */
export interface FormulaReference {
  id: string;
  [key: string]: unknown;
}

/** Defines the slots whose formula is built from the text in their `code`. */
export interface FormulaCompiler {
  /** `code`, and any other key that `compile` reads. */
  sourceFields: Fields;
  /** Throws an `InputError` for an invalid `source`. */
  compile(source: FormulaReference): Formula3D;
}

/** Types a formula's `constants` and `step` from its `fields`. */
export function defineFormula<F extends Fields, C extends Constants = Extract<FieldValues<F>, Constants>>(
  definition: FormulaDefinition<F, C>,
): Formula3D {
  return definition as unknown as Formula3D;
}

/** `defineFormula` for a step of the dIFS loop. The step of a shape returns a `distance`. */
export function defineDifsFormula<F extends Fields, C extends Constants = Extract<FieldValues<F>, Constants>>(
  definition: FormulaDefinition<F, C, DifsState> & { kind: 'difs' | 'difsTransform' },
): Formula3D {
  return definition as unknown as Formula3D;
}
