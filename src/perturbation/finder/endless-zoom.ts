import { clamp } from 'es-toolkit';
import { computeLog2, log2ToDecimal } from '../../bignum/decimal.ts';
import { getAnimation } from '../../presets/animation.ts';
import { LINEAR_PALETTE_RATE } from '../../presets/mandelbrot/colouring.ts';
import { MAX_ITERATIONS } from '../../presets/mandelbrot/fields.ts';
import { STATISTIC_WINDOW_MEMORIES } from '../../presets/mandelbrot/orbit-statistic.ts';
import { MAX_STRETCH } from '../../presets/mandelbrot/view.ts';
import type { MandelbrotPreset } from '../../presets/preset.ts';
import { findMisiurewiczPoint, type MisiurewiczPoint } from './misiurewicz.ts';

/** The loop starts at least this many doublings below the view, where the self-similarity is exact to a small part of a pixel. */
const MIN_DESCENT_DOUBLINGS = 16;

/** It starts deeper, up to this, so that an orbit statistic has forgotten the points before the cycle. */
const MAX_DESCENT_DOUBLINGS = 1000;

/** The loop has about this many doublings, at one per second. */
const LOOP_DOUBLINGS = 8;
const MAX_SECONDS = 60;

export type EndlessZoom = Pick<MandelbrotPreset, 'view' | 'look' | 'maxIterations' | 'animation'>;

/** The repetitions of the pattern from the view to the loop's start, and within the loop. */
function countRepetitions(
  { orbitStatistic }: MandelbrotPreset,
  { period, log2Scale }: MisiurewiczPoint,
): [descent: number, loop: number] {
  const statisticDoublings = ((STATISTIC_WINDOW_MEMORIES * (orbitStatistic?.memory ?? 0)) / period) * log2Scale;
  const descentDoublings = clamp(statisticDoublings, MIN_DESCENT_DOUBLINGS, MAX_DESCENT_DOUBLINGS);
  return [Math.ceil(descentDoublings / log2Scale), Math.max(1, Math.round(LOOP_DOUBLINGS / log2Scale))];
}

const wrapAngle = (degrees: number): number => degrees - 360 * Math.round(degrees / 360);

/** Returns a loop that zooms into a Misiurewicz point near the view's centre, or `undefined` if none is found. */
export function createEndlessZoom(preset: MandelbrotPreset): EndlessZoom | undefined {
  const { view, look, maxIterations } = preset;
  const log2Radius = computeLog2(view.radius);
  const point = findMisiurewiczPoint(preset, (candidate) => {
    const [descentCount, loopCount] = countRepetitions(preset, candidate);
    return log2Radius - (descentCount + loopCount) * candidate.log2Scale;
  });
  if (!point || point.skewCorrection.stretch > MAX_STRETCH) return undefined;
  const { re, im, period, log2Scale, rotation, skewCorrection } = point;
  const [descentCount, loopCount] = countRepetitions(preset, point);
  const getRadius = (repetitions: number): string => log2ToDecimal(log2Radius - repetitions * log2Scale).toString();
  const start = {
    re,
    im,
    radius: getRadius(descentCount),
    rotation: wrapAngle(view.rotation + descentCount * rotation),
  };
  const end = {
    radius: getRadius(descentCount + loopCount),
    rotation: start.rotation + wrapAngle(loopCount * rotation),
  };

  // Every count grows by the same amount over the loop. An offset undoes that for the linear transfer function, and
  // the fit does for the others.
  const hasOffset = look.transfer === 'linear' && !look.fit;
  const getOffset = (repetitions: number): object =>
    hasOffset ? { look: { offset: look.offset - repetitions * period * look.density * LINEAR_PALETTE_RATE } } : {};
  const easing = {
    'view.radius': 'repeating',
    'view.rotation': 'repeating',
    ...(hasOffset && { 'look.offset': 'repeating' as const }),
  } as const;
  const keyframes = [
    { time: 0, easing, view: start, ...getOffset(descentCount) },
    {
      time: Math.min(Math.round(loopCount * log2Scale), MAX_SECONDS),
      view: end,
      ...getOffset(descentCount + loopCount),
    },
  ];
  return {
    view: { ...view, ...skewCorrection, ...start },
    look: { ...look, fit: look.fit || (!hasOffset && look.transfer !== 'distance') },
    maxIterations:
      maxIterations === 'auto'
        ? maxIterations
        : Math.min(maxIterations + (descentCount + loopCount) * period, MAX_ITERATIONS),
    animation: { ...getAnimation(preset), loop: true, keyframes },
  };
}
