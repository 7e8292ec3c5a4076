import { cantor } from './cantor.ts';
import { dodecahedron } from './dodecahedron.ts';
import { generalIfs } from './general-ifs.ts';
import { icosahedron } from './icosahedron.ts';
import { kochCube } from './koch-cube.ts';
import { kochSurf } from './koch-surf.ts';
import { menger } from './menger.ts';
import { mengerHyper } from './menger-hyper.ts';
import { mengerTent } from './menger-tent.ts';
import { mixPinski } from './mix-pinski.ts';
import { octahedron } from './octahedron.ts';
import { sierpinski } from './sierpinski.ts';
import { sierpinski4D } from './sierpinski-4d.ts';
import { sierpinskiHilbert } from './sierpinski-hilbert.ts';
import { vicsek } from './vicsek.ts';

export const formulas = {
  menger,
  'menger-tent': mengerTent,
  'menger-hyper': mengerHyper,
  sierpinski,
  'sierpinski-hilbert': sierpinskiHilbert,
  octahedron,
  icosahedron,
  dodecahedron,
  vicsek,
  'mix-pinski': mixPinski,
  'koch-surf': kochSurf,
  'koch-cube': kochCube,
  cantor,
  'sierpinski-4d': sierpinski4D,
  'general-ifs': generalIfs,
};
