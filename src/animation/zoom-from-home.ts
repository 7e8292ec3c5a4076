import { clamp } from 'es-toolkit';
import { roundSignificant } from '../math/scalars.ts';
import { runSearch, runSearchAsync } from '../math/search.ts';
import { computeLog2 } from '../bignum/decimal.ts';
import type { Keyframe } from '../presets/animation.ts';
import { computeCameraDistance } from '../camera/camera-distance.ts';
import { computeHomeView } from '../camera/home-view.ts';
import type { MandelbrotPreset, Preset } from '../presets/preset.ts';
import { planApproach } from './planning/approach.ts';
import { createCpuClearanceQuery, createSlicedQuery } from './planning/clearance.ts';

const DOUBLINGS_PER_SECOND = 2;
const [MIN_SECONDS, MAX_SECONDS] = [5, 3600];

/** Keyframes that zoom from the whole fractal to the preset's view. In 3D they go around any solid in between. */
export function createZoomFromHome(preset: Preset, seconds: number): Keyframe[] {
  if (preset.scene === 'mandelbox') return runSearch(planApproach(preset, seconds), createCpuClearanceQuery(preset));
  const { re, im, radius } = preset.view;
  return [
    { time: 0, view: { re, im, radius: computeHomeRadius(preset) } },
    { time: seconds, view: { re, im, radius } },
  ];
}

/** `createZoomFromHome` for the page, which it does not block. */
export async function createZoomFromHomeAsync(
  preset: Preset,
  seconds: number,
  signal: AbortSignal,
): Promise<Keyframe[]> {
  return preset.scene === 'mandelbox'
    ? runSearchAsync(planApproach(preset, seconds), createSlicedQuery(preset, signal))
    : createZoomFromHome(preset, seconds);
}

/** The duration of `createZoomFromHome` in seconds, at `DOUBLINGS_PER_SECOND`. */
export function getDefaultZoomDuration(preset: Preset): number {
  const scale = preset.scene === 'mandelbrot' ? preset.view.radius : computeCameraDistance(preset).surfaceDistance || 1;
  return clamp(Math.round(-computeLog2(scale) / DOUBLINGS_PER_SECOND), MIN_SECONDS, MAX_SECONDS);
}

/** A radius about the centre of `view` that contains the home view. */
function computeHomeRadius(preset: MandelbrotPreset): string {
  const { view } = preset;
  const home = computeHomeView(preset);
  const centreDistance = Math.hypot(Number(view.re) - Number(home.re), Number(view.im) - Number(home.im));
  return String(roundSignificant(Number(home.radius) + centreDistance, 3));
}
