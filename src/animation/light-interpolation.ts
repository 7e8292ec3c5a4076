import { Vector3 } from 'three';
import { WORLD_ORIGIN } from '../camera/light-offset.ts';
import { subtractPositions, translatePosition, type Position } from '../camera/pose.ts';
import type { Interpolator } from './track.ts';

/** Moves a point light's origin in a straight line. It is an offset from the nearer end, which may be far deeper. */
export function interpolateLightOrigin(
  from: Position = WORLD_ORIGIN,
  to: Position = WORLD_ORIGIN,
): Interpolator<Position> {
  const direction = subtractPositions(to, from);
  const length = Math.hypot(...direction);
  function evaluate(t: number): Position {
    const [start, fraction] = t < 0.5 ? [from, t] : [to, t - 1];
    return translatePosition(start, new Vector3(...direction).multiplyScalar(fraction), length * Math.abs(fraction));
  }
  return { length, direction, evaluate };
}
