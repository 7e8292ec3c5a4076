// Other programs store a step as a sequence of operations, and many sequences are equivalent. A sequence is therefore
// identified by evaluating it at test points.
import { PART_OPERATIONS, type CustomStep, type PartOperation } from '../../formulas/2d/custom-step.ts';
import type { ComplexOperations } from '../../formulas/2d/formula.ts';
import { formulas2D, type Formula2DId } from '../../formulas/2d/index.ts';
import { createIterationStep, type StepDefinition } from '../../formulas/2d/iteration-spec.ts';
import { toDegrees, roundSignificant } from '../../math/scalars.ts';
import { InputError } from '../../parameters/input-error.ts';
import { stepFields } from '../../presets/mandelbrot/hybrid.ts';

export type ComplexPair = readonly [re: number, im: number];

/** One iteration, before c is added. */
export type StepFunction = (z: ComplexPair) => ComplexPair;

export interface IdentifiedStep {
  definition: StepDefinition;
  /** The step's rotation is not one that `computeRotation` gives, so `definition` differs by an f32 rounding error. */
  isRounded: boolean;
}

const [EXACT_TOLERANCE, F32_TOLERANCE] = [1e-12, 4e-6];
const F32_DIGITS = 9;

/** Points near the unit circle in every quadrant, so that each fold changes some result. */
const TEST_POINTS = Array.from({ length: 23 }, (_, index): ComplexPair => {
  const radius = index % 2 === 0 ? 1.1 : 0.9;
  return [radius * Math.cos(index + 0.5), radius * Math.sin(index + 0.5)];
});

export const multiplyComplexPair = ([a, b]: ComplexPair, [c, d]: ComplexPair): ComplexPair => [
  a * c - b * d,
  a * d + b * c,
];

export const f64Operations: ComplexOperations<ComplexPair> = {
  multiply: multiplyComplexPair,
  square: (z) => multiplyComplexPair(z, z),
  conjugate: ([re, im]) => [re, -im],
  negate: ([re, im]) => [-re, -im],
  rotate: multiplyComplexPair,
  absRe: ([re, im]) => [Math.abs(re), im],
  absIm: ([re, im]) => [re, Math.abs(im)],
};

function toStepFunction(definition: StepDefinition): StepFunction {
  const { map } = createIterationStep(definition);
  return (z) => map(f64Operations, z);
}

function isMatch(step: StepFunction, definition: StepDefinition, tolerance = EXACT_TOLERANCE): boolean {
  const expectedStep = toStepFunction(definition);
  return TEST_POINTS.every((z) => {
    const [[re, im], [expectedRe, expectedIm]] = [step(z), expectedStep(z)];
    return Math.hypot(re - expectedRe, im - expectedIm) < tolerance;
  });
}

/** Every unrotated custom step of `power`. Those with no operation after the power come first. */
function listCustomSteps(power: number): (StepDefinition & CustomStep)[] {
  const names = Object.keys(PART_OPERATIONS) as PartOperation[];
  const pairs = names.flatMap((re) => names.map((im) => [re, im] as const));
  return pairs.flatMap(([reAfter, imAfter]) =>
    pairs.map(([reBefore, imBefore]) => ({
      id: 'custom' as const,
      power,
      reBefore,
      imBefore,
      reAfter,
      imAfter,
      rotation: 0,
    })),
  );
}

/** Returns the custom step that is equivalent to `definition`, if there is one. */
export function toCustomStep(definition: StepDefinition): CustomStep | undefined {
  if (definition.id === 'custom') return definition;
  const step = toStepFunction(definition);
  return listCustomSteps(definition.power).find((candidate) => isMatch(step, candidate));
}

export function assertPowerSupported(power: number): number {
  const { min, max } = stepFields.power;
  if (Number.isInteger(power) && power >= min && power <= max) return power;
  throw new InputError(`this location has power ${power}; Fractal Studio draws powers ${min} to ${max}`);
}

/** Returns `undefined` if no step computes `step`. `angles` are the rotations that its source names, in degrees. */
export function identifyStep(step: StepFunction, angles: number[] = []): IdentifiedStep | undefined {
  const point = TEST_POINTS[0]!;
  const power = Math.round(Math.log(Math.hypot(...step(point))) / Math.log(Math.hypot(...point)));
  if (!(power >= stepFields.power.min && power <= stepFields.power.max)) return undefined;
  const builtInSteps = (Object.keys(formulas2D) as Formula2DId[]).map((id) => ({ id, power }));
  const customSteps = listCustomSteps(power);
  const unrotated = [...builtInSteps, ...customSteps].find((candidate) => isMatch(step, candidate));
  if (unrotated) return { definition: unrotated, isRounded: false };

  const approximations = customSteps
    .map((candidate) => {
      const [re, im] = multiplyComplexPair(step(point), f64Operations.conjugate(toStepFunction(candidate)(point)));
      return { ...candidate, rotation: toDegrees(Math.atan2(im, re)) };
    })
    .filter((candidate) => isMatch(step, candidate, F32_TOLERANCE));
  const exact = approximations
    .flatMap((candidate) =>
      [...angles, ...angles.map((angle) => -angle), ...listRoundings(candidate.rotation)].map((rotation) => ({
        ...candidate,
        rotation,
      })),
    )
    .find((candidate) => isMatch(step, candidate));
  const definition = exact ?? approximations[0];
  return definition && { definition, isRounded: !exact };
}

/** The angles that a user may have typed to get about `degrees`, with the fewest digits first. */
const listRoundings = (degrees: number): number[] =>
  Array.from({ length: F32_DIGITS }, (_, index) =>
    [degrees, degrees + 360, degrees - 360].map((angle) => roundSignificant(angle, index + 1)),
  ).flat();
