// Every built-in formula. Importing this module registers them all, so the first load must not depend on it.
import { formulas as boxes } from './catalogue/boxes/index.ts';
import { formulas as bulbs } from './catalogue/bulbs/index.ts';
import { formulas as difs } from './catalogue/difs/index.ts';
import { formulas as inversive } from './catalogue/inversive/index.ts';
import { formulas as kaleidoscopes } from './catalogue/kifs/index.ts';
import { formulas as transforms } from './catalogue/transforms/index.ts';
import { registerFormulas } from './registry.ts';

/** The formulas by their heading in the formula browser and the reference. */
export const formulaFamilies = {
  Boxes: boxes,
  Bulbs: bulbs,
  Kaleidoscopes: kaleidoscopes,
  Kleinians: inversive,
  Transforms: transforms,
  dIFS: difs,
};

export const formulas3D = { ...boxes, ...bulbs, ...kaleidoscopes, ...inversive, ...transforms, ...difs };

export type Formula3DId = keyof typeof formulas3D;

registerFormulas(formulas3D);
