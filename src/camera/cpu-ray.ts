import { Vector3 } from 'three';
import type { MandelboxPreset } from '../presets/preset.ts';
import { computeClipHeight, getClipSign } from './clip-planes.ts';

export const AXES = ['x', 'y', 'z'] as const;

/** A marched ray. As in the shader, its point at depth t is `origin` + t·`direction`. */
export interface CpuRay {
  origin: Vector3;
  direction: Vector3;
  /** The depth of the near plane. */
  nearDepth: number;
  /** The interval of depths that the near, far and clip planes leave. */
  start: number;
  end: number;
  depth: number;
  /** The hit epsilon at `depth`. */
  epsilon: number;
  /** The distance estimate at `depth`. */
  distance: number;
  isHit: boolean;
  isInside: boolean;
  /** The number of reflections before this ray. */
  bounce: number;
  /** The normal of the plane at `start`. */
  startNormal: Vector3;
  /** ∫ dt / estimate up to `depth`: the step count at a step size of 1. */
  inverseDistanceIntegral: number;
}

export const getRayPoint = ({ origin, direction }: CpuRay, depth: number): Vector3 =>
  origin.clone().addScaledVector(direction, depth);

/** Narrows the interval of `ray` to the depths that no clip plane removes. */
export function clipRay({ cut }: MandelboxPreset, ray: CpuRay): void {
  for (const [index, axis] of AXES.entries()) {
    const plane = cut[axis];
    if (!plane) continue;
    const rate = getClipSign(plane) * ray.direction[axis];
    const depth = -computeClipHeight(plane, ray.origin[axis]) / Math.max(1e-12, Math.abs(rate));
    if (rate >= 0) ray.end = Math.min(ray.end, depth);
    else if (-depth > ray.start) {
      ray.start = -depth;
      ray.startNormal = new Vector3().setComponent(index, getClipSign(plane));
    }
  }
}

/** Whether `ray` hit at its start, on a clip plane or the near plane. */
export const isCutFace = ({ isHit, depth, start, bounce }: CpuRay): boolean => isHit && depth <= start && bounce === 0;
