import { If, uniform } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { ResolvedView3D } from '../../../camera/resolved-view.ts';
import type { Real } from '../../../formulas/3d/operations.ts';
import { computeMaxRayLength, MAX_RANGE, resolveRayRange, type RayRange } from '../../../shading/path-model.ts';
import { fromNodes, toNodes } from '../../tsl/formula-values.ts';
import { tslOperations } from '../fields/tsl-operations.ts';
import { computeBoundingCube } from '../marching/bounding-cube.ts';
import type { PrimaryRays } from '../primary-rays.ts';

/** The part of a secondary ray that can hit the shape. It is empty if `start` exceeds `end`. */
export interface RayInterval {
  start: Node<'float'>;
  end: Node<'float'>;
  /** The normal of the plane at which the interval starts, or zero. */
  clipNormal: Node<'vec3'>;
}

/** The analytic limits of secondary rays: their range, the shape's bounds and the clip planes. */
export class RayBounds {
  private readonly rayRange = { range: uniform(0), depthScale: uniform(0), maxLength: uniform(0) };
  private readonly halfSide = uniform(0);
  private readonly margin = uniform(0);
  private readonly hasNearPlane = uniform(0);
  private readonly rays: PrimaryRays;

  constructor(rays: PrimaryRays) {
    this.rays = rays;
  }

  set(view: ResolvedView3D): void {
    const { camera } = view.preset;
    const { range, depthScale, maxLength } = resolveRayRange(view.preset, view.unit, view.isInside);
    this.rayRange.range.value = range;
    this.rayRange.depthScale.value = depthScale;
    this.rayRange.maxLength.value = maxLength;
    const cube = computeBoundingCube(view);
    this.halfSide.value = cube?.halfSide ?? MAX_RANGE;
    this.margin.value = cube?.margin ?? 0;
    this.hasNearPlane.value = Number(camera.near > 0 && camera.lens !== 'panorama');
  }

  /** The length after which a ray has reached the sky. */
  computeMaxLength(): Node<'float'> {
    const typicalDepth = fromNodes<Real>(this.rays.depthProbe.geometricMeanDepth);
    return toNodes(
      computeMaxRayLength(tslOperations, fromNodes<RayRange<Real>>(this.rayRange), typicalDepth),
    ).toConst();
  }

  clipRay(origin: Node<'vec3'>, direction: Node<'vec3'>, length: Node<'float'>, epsilon: Node<'float'>): RayInterval {
    const { clipPlanes, rayGenerator, field } = this.rays.context;
    const inverse = direction.abs().max(1e-12).reciprocal().toConst();
    const centre = origin.mul(direction.step(0).mul(-2).add(1)).mul(inverse).toConst();
    const halfLength = inverse.mul(epsilon.mul(this.margin).add(this.halfSide)).toConst();
    const [entry, exit] = [centre.sub(halfLength).toConst(), centre.add(halfLength).toConst()];
    const start = entry.x.max(entry.y).max(entry.z).max(0).toVar();
    const end = exit.x.min(exit.y).min(exit.z).min(length).toVar();
    const clipNormal = clipPlanes.clip({ origin, direction, start, end });
    // The near plane removes what is behind it for all rays, or a camera inside the solid would see no light.
    If(this.hasNearPlane.equal(1), () => {
      const { forward, near } = rayGenerator;
      const rate = direction.dot(forward).toConst();
      const crossing = origin.sub(field.eye).dot(forward).sub(near).div(rate.abs().max(1e-7)).toConst();
      If(rate.lessThanEqual(0), () => void end.assign(end.min(crossing))).ElseIf(
        crossing.negate().greaterThan(start),
        () => {
          start.assign(crossing.negate());
          clipNormal.assign(forward.negate());
        },
      );
    });
    return { start, end, clipNormal };
  }
}
