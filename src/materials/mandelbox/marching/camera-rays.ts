import { float, If, select, uniform, vec2, vec3 } from 'three/tsl';
import { Vector2, Vector3, type Node } from 'three/webgpu';
import { computeInteriorEpsilon } from '../../../camera/interior.ts';
import type { Size } from '../../../math/geometry.ts';
import { cameraParameter } from '../../../presets/mandelbox/camera.ts';
import {
  getImagePlaneHeight,
  getVerticalFov,
  computeHitTolerance,
  type HitTolerance,
} from '../../../camera/projection.ts';
import { getCameraBasis } from '../../../math/orientation.ts';
import { computeFarDistance } from '../../../camera/camera-distance.ts';
import { computeF32Resolution, type ResolvedView3D } from '../../../camera/resolved-view.ts';
import { computeUnitVector } from '../../tsl/safe-math.ts';
import { createUniforms } from '../../gpu/uniforms.ts';

/** The point at depth t is `origin + t·direction`, in the field's coordinates. */
export interface Ray {
  origin: Node<'vec3'>;
  direction: Node<'vec3'>;
  start: Node<'float'>;
  end: Node<'float'>;
  /** The hit epsilon at depth t is `tolerance.x + tolerance.y·t`. */
  tolerance: Node<'vec2'>;
}

export const getHitEpsilon = ({ tolerance }: Ray, depth: Node<'float'>): Node<'float'> =>
  depth.mul(tolerance.y).add(tolerance.x).toConst();

/** The maximum ray length in a perturbed view, as a multiple of the distance to the nearest surface. */
const MAX_DEEP_DEPTH = 1e12;
const DEEP_MIN_EPSILON = 1e-7;

/** Generates camera rays from screen positions, which are in frame heights from the centre, y up. */
export class RayGenerator {
  readonly right = uniform(new Vector3());
  readonly up = uniform(new Vector3());
  readonly forward = uniform(new Vector3());
  /** An upper bound on the angle between rays with a common origin, in radians per frame height. */
  readonly angularSpread = uniform(0);
  private readonly lensUniforms = createUniforms({ lens: cameraParameter.fields.lens });
  private readonly planeHeight = uniform(0);
  private readonly fieldOfView = uniform(new Vector2());
  readonly near = uniform(0);
  private readonly rayLength = uniform(0);
  /** `current` is for the current frame size. `nominal` is for measurements that must be independent of resolution. */
  private readonly tolerances = { current: uniform(new Vector2()), nominal: uniform(new Vector2()) };
  private readonly epsilonStartsAtNear = uniform(0);
  private readonly eye: Node<'vec3'>;

  constructor(eye: Node<'vec3'>) {
    this.eye = eye;
  }

  set(view: ResolvedView3D): void {
    const { preset, frame, unit } = view;
    const { camera } = preset;
    const { right, down, forward } = getCameraBasis(camera.quaternion);
    this.right.value.copy(right);
    this.up.value.copy(down).negate();
    this.forward.value.copy(forward);
    this.lensUniforms.set(camera);
    this.planeHeight.value = getImagePlaneHeight(camera);
    this.fieldOfView.value.set(getHorizontalAngleScale(view, frame), getVerticalFov(camera));
    this.angularSpread.value =
      camera.lens === 'pinhole' ? getImagePlaneHeight(camera) : 1.5 * Math.max(...this.fieldOfView.value);
    this.near.value = camera.near / unit;
    this.rayLength.value = Math.min((computeFarDistance(preset) - camera.near) / unit, MAX_DEEP_DEPTH);
    this.epsilonStartsAtNear.value = Number(preset.marching.mandelbulb3d !== undefined && camera.near > 0);
    this.tolerances.current.value.fromArray(toViewTolerance(view, computeHitTolerance(preset, frame)));
    this.tolerances.nominal.value.fromArray(toViewTolerance(view, computeHitTolerance(preset)));
  }

  generateRay(screenPosition: Node<'vec2'>, tolerance: 'current' | 'nominal' = 'current'): Ray {
    const imagePlanePoint = this.transformCameraToWorld(vec3(screenPosition.mul(this.planeHeight), 1)).toConst();
    const inverseLength = imagePlanePoint.dot(imagePlanePoint).inverseSqrt().toConst();
    const direction = imagePlanePoint.mul(inverseLength).toVar();
    const start = this.near.div(inverseLength).toVar();
    const origin = this.eye.toVar();
    If(this.lensUniforms.nodes.lens.is('pinhole').not(), () => {
      const isPanorama = this.lensUniforms.nodes.lens.is('panorama');
      const [longitude, latitude] = [
        computeUnitVector(screenPosition.x.mul(this.fieldOfView.x)),
        computeUnitVector(screenPosition.y.mul(this.fieldOfView.y)),
      ];
      const lateral = longitude.y.mul(select(isPanorama, latitude.x, float(1)));
      direction.assign(this.transformCameraToWorld(vec3(lateral, latitude.y, longitude.x.mul(latitude.x))).normalize());
      origin.addAssign(select(isPanorama, this.forward, imagePlanePoint).sub(direction).mul(this.near));
      start.assign(this.near);
    });
    const { x: base, y: growth } = this.tolerances[tolerance];
    return {
      origin,
      direction,
      start,
      end: start.add(this.rayLength).toVar(),
      tolerance: vec2(base.sub(growth.mul(start).mul(this.epsilonStartsAtNear)), growth).toConst(),
    };
  }

  /**
   * Offsets the ray's origin by `shift` in the lens plane, keeping its intersection with the focal surface at `focus`.
   */
  applyThinLens(ray: Ray, shift: Node<'vec2'>, focus: Node<'float'>): void {
    const eyeOffset = this.transformCameraToWorld(vec3(shift, 0)).toConst();
    const focalDistance = focus.div(
      select(this.lensUniforms.nodes.lens.is('panorama'), float(1), ray.direction.dot(this.forward).max(0.05)),
    );
    ray.origin.addAssign(eyeOffset);
    ray.direction.assign(ray.direction.sub(eyeOffset.div(focalDistance)).normalize());
  }

  /** The camera-space axes are right, up and forward. */
  transformCameraToWorld({ x, y, z }: Node<'vec3'>): Node<'vec3'> {
    return this.right.mul(x).add(this.up.mul(y)).add(this.forward.mul(z));
  }
}

function getHorizontalAngleScale({ preset: { camera } }: ResolvedView3D, { width, height }: Size): number {
  return camera.lens === 'panorama' ? (2 * Math.PI * height) / width : getVerticalFov(camera);
}

function toViewTolerance(
  { preset, isDeep, unit, surfaceDistance = 0 }: ResolvedView3D,
  { base, growth }: HitTolerance,
): number[] {
  const insideEpsilon = computeInteriorEpsilon(preset, { base, growth });
  // Only the nearest surface's shortfall from f32 resolution is added, so the surface is continuous across the switch
  // to perturbation.
  const precisionEpsilon = isDeep ? DEEP_MIN_EPSILON : computeF32Resolution(preset) / 2 - growth * surfaceDistance;
  return [Math.max(base / unit, insideEpsilon, precisionEpsilon), growth];
}
