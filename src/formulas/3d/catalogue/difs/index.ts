import { board } from './board.ts';
import { box } from './box.ts';
import { cylinder } from './cylinder.ts';
import { fern } from './fern.ts';
import { heightMap } from './height-map.ts';
import { knots } from './knots.ts';
import { polyFold } from './poly-fold.ts';
import { sphere } from './sphere.ts';
import { tiling } from './tiling.ts';
import { transform } from './transform.ts';

export const formulas = {
  'difs-sphere': sphere,
  'difs-box': box,
  'difs-cylinder': cylinder,
  'difs-knot': knots,
  'difs-board': board,
  'difs-height-map': heightMap,
  'difs-transform': transform,
  'difs-poly-fold': polyFold,
  'difs-tiling': tiling,
  'difs-fern': fern,
};
