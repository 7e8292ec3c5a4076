import type { Size } from '../math/geometry.ts';

/**
 * A grid of sample points over the whole frame. Automatic settings are derived from it, so all tiles get the same
 * values. Even dimensions keep it off a centred real axis, where orbits neither escape nor converge.
 */
export const PROBE: Size = { width: 48, height: 28 };
export const PROBE_COUNT = PROBE.width * PROBE.height;
