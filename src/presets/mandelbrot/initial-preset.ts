import { createPreset, type MandelbrotPreset } from '../preset.ts';

/**
 * The initial view: a spiral in Seahorse Valley with low iteration counts, centred accurately down to a radius of
 * 1e-55.
 */
export const initialMandelbrotPreset: MandelbrotPreset = createPreset('mandelbrot', {
  view: {
    re: '-0.775683768009053797469483503934741045728246504615800394795',
    im: '0.136467368294690124733274409617848765197772111592467696408',
    radius: '0.0012',
  },
});
