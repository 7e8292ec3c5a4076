// The module that defines each slot `id`. Presets store these ids, so they must not change.
import type { Formula3D, FormulaCompiler } from './formula.ts';

interface FormulaModule<Id extends string> {
  ids: Id[];
  load(): Promise<{ formulas: Record<NoInfer<Id>, Formula3D | FormulaCompiler> }>;
}

const defineModule = <Id extends string>(load: FormulaModule<Id>['load'], ids: Id[]): FormulaModule<Id> => ({
  ids,
  load,
});

export const formulaModules = [
  defineModule(
    () => import('./catalogue/boxes/index.ts'),
    [
      'mandelbox',
      'amazing-box',
      'amazing-surf',
      'amazing-surf-2',
      'box-mod',
      'kali-box',
      'smooth-box',
      'bare-box',
      'tetra-box',
      'offset-box',
      'shaped-box',
      'mandalex',
      'surf-mod',
    ],
  ),
  defineModule(
    () => import('./catalogue/bulbs/index.ts'),
    [
      'mandelbulb',
      'real-power',
      'quaternion',
      'tricorn',
      'bulbox',
      'folding-power',
      'tglad-tetra',
      'aexion',
      'riemann',
      'ides',
      'msltoe',
      'quadrat',
      'pseudo-xdb',
      'makin',
    ],
  ),
  defineModule(
    () => import('./catalogue/kifs/index.ts'),
    [
      'menger',
      'menger-tent',
      'menger-hyper',
      'sierpinski',
      'sierpinski-hilbert',
      'octahedron',
      'icosahedron',
      'dodecahedron',
      'vicsek',
      'mix-pinski',
      'koch-surf',
      'koch-cube',
      'cantor',
      'sierpinski-4d',
      'general-ifs',
    ],
  ),
  defineModule(() => import('./catalogue/inversive/index.ts'), ['pseudo-kleinian', 'kleinian', 'apollonian']),
  defineModule(
    () => import('./catalogue/transforms/index.ts'),
    [
      'scaling',
      'rotate-point',
      'rotate-constant',
      'translate',
      'mirror-x',
      'mirror-y',
      'mirror-z',
      'fold-octahedral',
      'fold-sphere',
      'julia-grid',
      'partly-julia',
      'update-constant',
      'from-cylinder',
      'reciprocal-x',
      'reciprocal-y',
      'fold-polygon',
      'to-polygonal',
      'moebius',
      'map-translate',
    ],
  ),
  defineModule(
    () => import('./catalogue/difs/index.ts'),
    [
      'difs-sphere',
      'difs-box',
      'difs-cylinder',
      'difs-knot',
      'difs-board',
      'difs-height-map',
      'difs-transform',
      'difs-poly-fold',
      'difs-tiling',
      'difs-fern',
    ],
  ),
  defineModule(() => import('./m3f/index.ts'), ['m3f']),
];

/** `wgsl` is the user's step, which is always registered. */
export type FormulaId = (typeof formulaModules)[number]['ids'][number] | 'wgsl';
