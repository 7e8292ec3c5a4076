import { aexion } from './aexion.ts';
import { bulbox } from './bulbox.ts';
import { foldingPower } from './folding-power.ts';
import { ides } from './ides.ts';
import { makin } from './makin.ts';
import { mandelbulb } from './mandelbulb.ts';
import { msltoe } from './msltoe.ts';
import { pseudoXdb } from './pseudo-xdb.ts';
import { quadrat } from './quadrat.ts';
import { quaternion } from './quaternion.ts';
import { realPower } from './real-power.ts';
import { riemann } from './riemann.ts';
import { tgladTetra } from './tglad-tetra.ts';
import { tricorn3D } from './tricorn.ts';

export const formulas = {
  mandelbulb,
  'real-power': realPower,
  quaternion,
  tricorn: tricorn3D,
  bulbox,
  'folding-power': foldingPower,
  'tglad-tetra': tgladTetra,
  aexion,
  riemann,
  ides,
  msltoe,
  quadrat,
  'pseudo-xdb': pseudoXdb,
  makin,
};
