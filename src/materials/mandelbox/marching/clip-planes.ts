import { clamp } from 'es-toolkit';
import { float, If, uniform, vec3 } from 'three/tsl';
import { Vector3, type Node } from 'three/webgpu';
import { computeCameraClipHeights, getClipSign } from '../../../camera/clip-planes.ts';
import type { ResolvedView3D } from '../../../camera/resolved-view.ts';
import type { Ray } from './camera-rays.ts';

const AXES = ['x', 'y', 'z'] as const;
const MAX_HEIGHT = 1e30;

/** Axis-aligned clip planes. Each is stored as the camera's height above it, which is accurate at any zoom depth. */
export class ClipPlanes {
  /** Per axis: +1 if the side above the plane is removed, −1 if the side below is, 0 if there is no plane. */
  private readonly sides = uniform(new Vector3());
  private readonly cameraHeights = uniform(new Vector3());
  private readonly planeCount = uniform(0);
  private readonly eye: Node<'vec3'>;

  constructor(eye: Node<'vec3'>) {
    this.eye = eye;
  }

  set({ preset, unit }: ResolvedView3D): void {
    const planes = AXES.map((axis) => preset.cut[axis]);
    this.planeCount.value = planes.filter(Boolean).length;
    this.sides.value.fromArray(planes.map((plane) => (plane ? getClipSign(plane) : 0)));
    const heights = computeCameraClipHeights(preset).map((height) => clamp(height / unit, -MAX_HEIGHT, MAX_HEIGHT));
    this.cameraHeights.value.fromArray(heights);
  }

  /** Returns the signed distance of `point` into the removed region: negative in the retained region. */
  computeSignedDistance(point: Node<'vec3'>): Node<'float'> {
    const distance = float(-MAX_HEIGHT).toVar();
    If(this.planeCount.greaterThan(0), () => {
      const { x, y, z } = this.computeHeights(point);
      distance.assign(x.max(y).max(z));
    });
    return distance;
  }

  /** Clips the ray's interval to the retained region. Returns the normal of the plane at its new start, or zero. */
  clip(ray: Omit<Ray, 'tolerance'>): Node<'vec3'> {
    const faceNormal = vec3(0).toVar();
    If(this.planeCount.greaterThan(0), () => {
      const heights = this.computeHeights(ray.origin);
      const rates = ray.direction.mul(this.sides).toConst();
      AXES.forEach((axis, index) => {
        const crossing = heights[axis].negate().div(rates[axis].abs().max(1e-7)).toConst();
        If(rates[axis].greaterThanEqual(0), () => {
          ray.end.assign(ray.end.min(crossing));
        }).ElseIf(crossing.negate().greaterThan(ray.start), () => {
          ray.start.assign(crossing.negate());
          faceNormal.assign(this.sides.mul(vec3(new Vector3().setComponent(index, 1))));
        });
      });
    });
    return faceNormal;
  }

  private computeHeights(point: Node<'vec3'>): Node<'vec3'> {
    return point.sub(this.eye).mul(this.sides).add(this.cameraHeights).toConst();
  }
}
