import { amazingBox } from './amazing-box.ts';
import { amazingSurf } from './amazing-surf.ts';
import { amazingSurf2 } from './amazing-surf-2.ts';
import { bareBox } from './bare-box.ts';
import { boxMod } from './box-mod.ts';
import { kaliBox } from './kali-box.ts';
import { mandalex } from './mandalex.ts';
import { mandelbox } from './mandelbox.ts';
import { offsetBox } from './offset-box.ts';
import { shapedBox } from './shaped-box.ts';
import { smoothBox } from './smooth-box.ts';
import { surfMod } from './surf-mod.ts';
import { tetraBox } from './tetra-box.ts';

export const formulas = {
  mandelbox,
  'amazing-box': amazingBox,
  'amazing-surf': amazingSurf,
  'amazing-surf-2': amazingSurf2,
  'box-mod': boxMod,
  'kali-box': kaliBox,
  'smooth-box': smoothBox,
  'bare-box': bareBox,
  'tetra-box': tetraBox,
  'offset-box': offsetBox,
  'shaped-box': shapedBox,
  mandalex,
  'surf-mod': surfMod,
};
