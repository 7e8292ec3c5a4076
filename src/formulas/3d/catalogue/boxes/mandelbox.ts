import { defineNumber } from '../../../../parameters/declare.ts';
import type { NumberParameter, FieldValues } from '../../../../parameters/parameter.ts';
import { defineFormula } from '../../formula.ts';
import type { BoundConstants, Operations, Real } from '../../operations.ts';
import { defineScaleOption } from '../../parameters.ts';
import { applyBoxFold } from './folds.ts';

const defineLength = (
  label: string,
  help: string,
  defaultValue: number,
  min: number,
  sliderMax: number,
): NumberParameter =>
  defineNumber({ label, help, default: defaultValue, min, max: 1e6, step: 0.001, slider: [min && 0.01, sliderMax] });

const fields = {
  scale: defineScaleOption(2),
  foldingLimit: defineLength('Folding limit', 'The coordinate at which the box fold reflects each axis.', 1, 0, 3),
  minRadius2: defineLength(
    'Min radius²',
    'The squared radius inside which the sphere fold is a uniform scale.',
    0.25,
    0,
    2,
  ),
  fixedRadius2: defineLength(
    'Fixed radius²',
    'The squared radius inside which the sphere fold is an inversion.',
    1,
    1e-9,
    4,
  ),
};

export type Mandelbox = FieldValues<typeof fields>;

/** `minRadius2`, limited to avoid division by zero at the origin. */
export const getMinRadius2 = ({ minRadius2 }: Mandelbox): number => Math.max(minRadius2, 1e-20);

/** The ramp maps |v|² from [minRadius2, fixedRadius2] to [0, 1]. 1/factor is linear in the ramp. */
export type MandelboxFold = { rampSlope: number; rampStart: number; inverseSlope: number; inverseStart: number };

export function computeMandelboxFold(box: Mandelbox): MandelboxFold {
  const minRadius2 = getMinRadius2(box);
  const width = box.fixedRadius2 - minRadius2;
  const scaledRadius2 = (box.scale || 1e-20) * box.fixedRadius2;
  // If minRadius2 > fixedRadius2, the ramp is a step function. It then descends, so that both terms of 1/factor have
  // the same sign: in f32 their difference would cancel to 0.
  const rampSlope = (width < 0 ? -1 : 1) / Math.max(width, 1e-14 * minRadius2);
  return {
    rampSlope,
    rampStart: -minRadius2 * rampSlope,
    inverseSlope: Math.abs(width) / scaledRadius2,
    inverseStart: Math.min(minRadius2, box.fixedRadius2) / scaledRadius2,
  };
}

/** scale·fixedRadius2 / clamp(radius2, minRadius2, fixedRadius2), in three instructions: a clamp to 0…1 is free. */
export function computeMandelboxScale({ real }: Operations, fold: BoundConstants<MandelboxFold>, radius2: Real): Real {
  const ramp = radius2.mul(fold.rampSlope).add(fold.rampStart).clamp(0, 1);
  return real(1).div(ramp.mul(fold.inverseSlope).add(fold.inverseStart));
}

/** A view that centres the whole default Mandelbox. */
export const MANDELBOX_VIEW = { eye: [11, 8, 13], target: [0, -2.4, 0] } as const;

/** Tom Lowe's box fold, sphere fold and scale. Hybrids use this step; a single Mandelbox uses `estimateMandelbox`. */
export const mandelbox = defineFormula({
  name: 'Mandelbox',
  kind: 'box',
  factors: { numeric: 0.2 },
  fields,
  defaultView: { ...MANDELBOX_VIEW, iterations: 15 },
  constants: (box) => ({ foldingLimit: box.foldingLimit, sphereFold: computeMandelboxFold(box) }),
  step({ v, w, c }, { foldingLimit, sphereFold }, operations, { isAnalytic }) {
    const folded = applyBoxFold(v, foldingLimit);
    const factor = computeMandelboxScale(operations, sphereFold, folded.dot(folded));
    return { v: folded.mul(factor).add(c), w: isAnalytic ? w.mul(factor) : w };
  },
});
