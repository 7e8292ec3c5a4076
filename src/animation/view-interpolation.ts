import { log2ToDecimal, ExactDecimal, computeLog2, offsetCoordinate, LowPrecisionDecimal } from '../bignum/decimal.ts';
import type { ComplexPoint } from '../camera/navigation.ts';
import { lerp } from '../math/scalars.ts';
import { MAX_RADIUS } from '../presets/mandelbrot/view.ts';
import type { Interpolator } from './track.ts';

export interface CentreAndRadius extends ComplexPoint {
  radius: string;
}

/** A longer pan would be too fast to follow, so the view zooms out until it contains both centres, then in again. */
const MAX_PAN_RADII = 64;

export function interpolateDecimal(from: string, to: string): Interpolator<string> {
  const delta = new LowPrecisionDecimal(ExactDecimal.sub(to, from));
  return {
    length: delta.abs().toNumber(),
    direction: [delta.toNumber()],
    evaluate: (t) => (delta.isZero() ? from : offsetCoordinate(from, delta.mul(t), delta)),
  };
}

export function interpolateCentreAndRadius(from: CentreAndRadius, to: CentreAndRadius): Interpolator<CentreAndRadius> {
  // `hypot` squares every digit of its arguments, so they are rounded first.
  const centreDistance = LowPrecisionDecimal.hypot(
    LowPrecisionDecimal.sub(to.re, from.re),
    LowPrecisionDecimal.sub(to.im, from.im),
  );
  if (centreDistance.lte(LowPrecisionDecimal.max(from.radius, to.radius).mul(MAX_PAN_RADII)))
    return interpolateZoom(from, to);
  const [re = '', im = ''] = (['re', 'im'] as const).map((axis) =>
    ExactDecimal.add(from[axis], to[axis]).mul(0.5).toString(),
  );
  const overview = { re, im, radius: LowPrecisionDecimal.min(centreDistance, MAX_RADIUS).toString() };
  const [zoomOut, zoomIn] = [interpolateZoom(from, overview), interpolateZoom(overview, to)];
  const length = zoomOut.length + zoomIn.length;
  const overviewT = zoomOut.length / length;
  return {
    length,
    direction: [0, 0, 0],
    evaluate: (t) =>
      t < overviewT ? zoomOut.evaluate(t / overviewT) : zoomIn.evaluate((t - overviewT) / (1 - overviewT)),
  };
}

/**
 * Interpolates log(radius) linearly, and the centre linearly in the radius, which keeps one point fixed on screen. The
 * centre is an offset from the deeper view, so it keeps its precision at any depth.
 */
function interpolateZoom(from: CentreAndRadius, to: CentreAndRadius): Interpolator<CentreAndRadius> {
  const isInward = new LowPrecisionDecimal(to.radius).lte(from.radius);
  const [near, far] = isInward ? [to, from] : [from, to];
  const [nearLog2, farLog2] = [computeLog2(near.radius), computeLog2(far.radius)];
  const logZoom = (farLog2 - nearLog2) * Math.LN2;
  // In radii of the wider view.
  const [re = 0, im = 0] = (['re', 'im'] as const).map((axis) =>
    LowPrecisionDecimal.div(ExactDecimal.sub(far[axis], near[axis]), far.radius),
  );
  const direction = [logZoom, Number(re), Number(im)].map((component) => (isInward ? -component : component));

  function evaluate(t: number): CentreAndRadius {
    const outwardT = isInward ? 1 - t : t;
    const radius =
      logZoom === 0 ? new LowPrecisionDecimal(near.radius) : log2ToDecimal(lerp(nearLog2, farLog2, outwardT));
    // (r − near) / (far − near), in units of r / far.
    const offsetScale = radius.mul(logZoom === 0 ? outwardT : Math.expm1(-logZoom * outwardT) / Math.expm1(-logZoom));
    const offsetAxis = (start: string, radii: typeof re): string =>
      offsetScale.mul(radii).isZero() ? start : offsetCoordinate(start, offsetScale.mul(radii), radius);
    return { re: offsetAxis(near.re, re), im: offsetAxis(near.im, im), radius: radius.toString() };
  }

  return { length: Math.hypot(...direction), direction, evaluate };
}
