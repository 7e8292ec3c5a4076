import { MODES, OPERATORS } from '../../src/formats/mandelbulb3d/shape.ts';
import { readSlots } from '../../src/formats/mandelbulb3d/slots.ts';
import { createPreset } from '../../src/presets/preset.ts';
import reference from '../fixtures/mandelbulb3d/formulas.json' with { type: 'json' };

const BUILT_IN = ['Integer Power', 'Real Power', 'Quaternion', 'Tricorn', 'Amazing Box', 'Bulbox', 'Folding Int Pow'];

function toStoredSlot({ formula, count, options }) {
  const number = BUILT_IN.includes(formula) ? BUILT_IN.indexOf(formula) : 20;
  return { name: formula, number, count, options, optionCount: options.length };
}

export const { points, deStop, stepWidth } = reference;

/** Mandelbulb3D's results at `points`, each with the shape that it was given. */
export const cases = reference.cases.map(({ name, results, slots, maxIterations, julia, rotation4d, ...bytes }) => ({
  name,
  results,
  isInside: (bytes.byte842 & 2) > 0,
  shape: createPreset('mandelbox', {
    formulas: readSlots(slots.map(toStoredSlot)),
    iterations: maxIterations,
    bailout: reference.bailout,
    julia: julia?.slice(0, 3),
    numericEstimate: (bytes.byte842 & 1) > 0,
    fourthDimension: { rotation: rotation4d.map((radians) => (radians * 180) / Math.PI), juliaW: julia?.[3] },
    hybrid: {
      mode: MODES[bytes.byte841],
      operator: OPERATORS[bytes.byte843],
      blendDistance: reference.blendDistance,
      secondPart: { iterations: maxIterations },
    },
  }),
}));
