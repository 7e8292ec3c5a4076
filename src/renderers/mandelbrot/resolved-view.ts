import { isEqual } from 'es-toolkit';
import { computeLog2, LowPrecisionDecimal } from '../../bignum/decimal.ts';
import {
  multiplyMatrices,
  createScale,
  invertMatrix,
  transformVector,
  type Matrix2,
  type Vector2,
} from '../../math/matrix2.ts';
import { resolveIteration, type IterationSpec } from '../../formulas/2d/iteration-spec.ts';
import { getIterationKey } from '../../presets/mandelbrot/iteration-key.ts';
import type { Reprojection } from '../../materials/mandelbrot/copy-pass.ts';
import { getGridOrigin } from '../../materials/mandelbrot/sample-grid.ts';
import { getViewTransform, complexToScreen } from '../../camera/navigation.ts';
import type { MandelbrotPreset } from '../../presets/preset.ts';
import type { Viewport } from '../scene-renderer.ts';

/** A preset and a viewport, with the quantities derived from them. */
export interface ResolvedView2D extends Viewport {
  preset: MandelbrotPreset;
  spec: IterationSpec;
  /** Equal for two views exactly when every point of the complex plane has the same result in both. */
  iterationKey: string;
  /** `pixelTransform`·2^log2Pixel maps a screen offset, in pixels with y up, to the complex plane. */
  pixelTransform: Matrix2;
  log2Pixel: number;
  /** In pixels: the distance from the centre to the farthest sample, and the minimum distance between samples. */
  maxSampleRadius: number;
  spacing: number;
}

export function resolveView2D(preset: MandelbrotPreset, viewport: Viewport): ResolvedView2D {
  const { view } = preset;
  const { width, height } = viewport.frame;
  const radiansPerPixel = (2 * Math.PI) / width;
  return {
    ...viewport,
    preset,
    spec: resolveIteration(preset),
    iterationKey: getIterationKey(preset),
    pixelTransform: getViewTransform(view),
    log2Pixel: computeLog2(view.radius) - Math.log2(height / 2),
    maxSampleRadius: viewport.polar ? height / 2 : Math.hypot(width, height) / 2,
    spacing: viewport.polar ? (height / 2) * radiansPerPixel * Math.exp(-height * radiansPerPixel) : 1,
  };
}

/** Whether `a` and `b` have the same probe: they differ at most in tile, iteration limit and colouring. */
export const isSameFrame = (a: ResolvedView2D, b: ResolvedView2D): boolean =>
  a.iterationKey === b.iterationKey &&
  a.polar === b.polar &&
  isEqual(a.frame, b.frame) &&
  isEqual(a.preset.view, b.preset.view);

/** A sample within this many pixels of a previous sample reuses its result. */
const POSITION_TOLERANCE = 1e-4;
/** Previous results are not used as a placeholder beyond this zoom factor, or this many view radii of translation. */
const MAX_REPROJECTION_FACTOR = 2 ** 12;

/** Returns the map from the samples of `next` to those of `previous`, or `undefined` if no result is reusable. */
export function computeReprojection(
  previous: ResolvedView2D,
  next: ResolvedView2D,
): Omit<Reprojection, 'keepsActivePixels'> | undefined {
  const keepsProbe = isSameFrame(previous, next);
  if ((previous.polar || next.polar) && !keepsProbe) return undefined;
  const [previousView, nextView] = [previous.preset.view, next.preset.view];
  const zoom =
    (LowPrecisionDecimal.div(nextView.radius, previousView.radius).toNumber() * previous.frame.height) /
    next.frame.height;
  const centre = complexToScreen(previousView, nextView);
  if (!(Math.max(zoom, 1 / zoom, Math.hypot(...centre)) < MAX_REPROJECTION_FACTOR)) return undefined;

  const flip = createScale(1, -1);
  const matrix = multiplyMatrices(
    createScale(zoom, -zoom),
    invertMatrix(previous.pixelTransform),
    next.pixelTransform,
    flip,
  );
  const [x, y] = transformVector(matrix, getGridOrigin(next.frame, next.tile));
  const [previousX, previousY] = getGridOrigin(previous.frame, previous.tile);
  const pixelsPerRadius = previous.frame.height / 2;
  const offset: Vector2 = [x + centre[0] * pixelsPerRadius - previousX, y - centre[1] * pixelsPerRadius - previousY];

  // A pan by whole pixels, or a zoom by 2 about a pixel centre, maps samples onto previous samples.
  const scale = [1, 2, 0.5].find((factor) =>
    createScale(factor, factor).every(
      (entry, index) => Math.abs(entry - matrix[index]!) * next.maxSampleRadius < POSITION_TOLERANCE,
    ),
  );
  const snapped: Vector2 = [Math.round(2 * offset[0]) / 2, Math.round(2 * offset[1]) / 2];
  const isOnLattice = Math.hypot(snapped[0] - offset[0], snapped[1] - offset[1]) < POSITION_TOLERANCE;
  return scale && isOnLattice && previous.iterationKey === next.iterationKey
    ? { matrix: createScale(scale, scale), offset: snapped, isExact: true, keepsProbe }
    : { matrix, offset, isExact: false, keepsProbe };
}

export const isIntegerPan = ({ isExact, matrix, offset }: Omit<Reprojection, 'keepsActivePixels'>): boolean =>
  isExact && matrix[0] === 1 && offset.every(Number.isInteger);
