import { defineFormula } from '../../formula.ts';
import { sortComponents } from '../kifs/folds.ts';

/** Gives any shape the symmetry of a cube. */
export const foldOctahedral = defineFormula({
  name: 'Octahedral fold',
  kind: 'transform',
  fields: {},
  mandelbulb3d: { name: '_FoldingOct', types: [] },
  step: ({ v }, _, operations) => ({ v: sortComponents(operations, v.abs()) }),
});
