import type { TextureName } from '../../../../presets/mandelbrot/texture-source.ts';
import type { TextureFunction } from './procedural.ts';
import { braid, garland } from './rings.ts';
import { fans, fish } from './tiles.ts';

export const builtInTextures: Record<TextureName, TextureFunction> = { fish, fans, braid, garland };
