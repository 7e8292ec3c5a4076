// Each row is the state after one call of a formula's machine code in Mandelbulb3D, for the input at the same index.
import { readSlots } from '../../src/formats/mandelbulb3d/slots.ts';
import reference from '../fixtures/mandelbulb3d/escape-time-steps.json' with { type: 'json' };

export const { inputs } = reference;

export const stepCases = Object.entries(reference.formulas).flatMap(([name, { types, columns, cases }]) =>
  cases.map(({ options, rows }, index) => ({
    name: `${name} ${index}`,
    slot: readSlots([{ name, number: 20, count: 1, options, optionCount: options.length }])[0],
    isDefault: index === 0,
    types,
    columns,
    rows,
  })),
);
