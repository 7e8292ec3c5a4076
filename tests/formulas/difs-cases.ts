import { readSlots } from '../../src/formats/mandelbulb3d/slots.ts';
import { createPreset } from '../../src/presets/preset.ts';
import reference from '../fixtures/mandelbulb3d/difs.json' with { type: 'json' };

export const readSlot = ({ formula, count = 1, options }) =>
  readSlots([{ name: formula, number: 20, count, options, optionCount: options.length }])[0];

/** The results of Mandelbulb3D's dIFS loop, each with the shape that it was given. */
export const difsLoops = reference.loops.map((loop) => ({
  ...loop,
  name: loop.slots.map(({ formula }) => formula).join(', '),
  shape: createPreset('mandelbox', {
    formulas: loop.slots.map(readSlot),
    iterations: loop.maxIterations,
    hybrid: { repeatFrom: loop.repeatFrom + 1 },
  }),
}));

const createCombination = (id, operator) => ({
  name: `${id} ${operator} dIFS`,
  formulas: [{ id }, { id: 'difs-box', addX: 0.5, trap: 2 }],
  iterations: 3,
  bailout: 4,
  hybrid: { mode: 'combine', operator, secondPart: { iterations: 2 } },
});

/** Shapes that cover every dIFS formula in each mode, and the operators. */
export const difsShapes = [
  ...reference.steps.map((step, index) => ({
    name: `${step.formula}, dIFS case ${index}`,
    formulas: [readSlot(step), ...(step.columns.includes('rho') ? [] : [{ id: 'difs-sphere' }])],
    iterations: 3,
  })),
  ...['union', 'difference', 'smoothBlend', 'mix'].map((operator) => createCombination('menger', operator)),
  createCombination('mandelbulb', 'mix'),
].map(({ name, ...parameters }) => ({ name, shape: createPreset('mandelbox', parameters) }));
