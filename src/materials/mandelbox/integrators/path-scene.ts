import { bool, float, uniform, vec3 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { ResolvedView3D } from '../../../camera/resolved-view.ts';
import type { RadianceImage } from '../../../formats/environment/radiance-image.ts';
import { INFINITE_DISTANCE } from '../../../shading/path-model.ts';
import { getHitEpsilon } from '../marching/camera-rays.ts';
import type { RayHit } from '../marching/intersection.ts';
import { getRayPoint, type MarchContext } from '../marching/march-context.ts';
import type { PrimaryRays } from '../primary-rays.ts';
import type { Shading } from '../shading/shading.ts';
import { Environment } from './environment.ts';
import type { PathFeatures } from './features.ts';
import { Fog } from './fog.ts';
import { Ground } from './ground.ts';
import { RayBounds } from './ray-bounds.ts';
import { selectValue, type SamplingStrategy } from './sampling.ts';
import { SphereLight, type LightCone } from './sphere-light.ts';
import { Surface, type SurfaceHit } from './surface.ts';

/** The uniforms and textures that the kernels of the path tracer share. */
export class PathScene {
  readonly context: MarchContext;
  readonly surface: Surface;
  readonly environment: Environment;
  readonly lights: SphereLight[];
  readonly bounds: RayBounds;
  readonly fog: Fog;
  readonly bounces = uniform(0, 'uint');
  readonly maxIndirect = uniform(0);
  readonly rays: PrimaryRays;
  readonly features: PathFeatures;
  readonly strategy: SamplingStrategy;
  private readonly ground?: Ground;

  constructor(rays: PrimaryRays, shading: Shading, features: PathFeatures, strategy: SamplingStrategy) {
    [this.rays, this.context, this.features, this.strategy] = [rays, rays.context, features, strategy];
    this.ground = features.hasGround ? new Ground(rays.context.field.eye) : undefined;
    this.surface = new Surface(rays.context, shading, features, this.ground);
    this.environment = new Environment(rays.context.rayGenerator.up, features.hasEnvironmentImage);
    this.lights = features.lights.map((layout) => new SphereLight(layout));
    this.bounds = new RayBounds(rays);
    this.fog = new Fog(rays.depthProbe);
  }

  set(view: ResolvedView3D, environmentImage?: RadianceImage): void {
    const { preset } = view;
    for (const component of [this.bounds, this.ground, ...this.lights]) component?.set(view);
    for (const component of [this.surface, this.fog]) component.set(preset);
    this.environment.set(preset, environmentImage);
    this.bounces.value = preset.pathTracing.bounces;
    this.maxIndirect.value = preset.pathTracing.maxIndirect || 1e30;
  }

  computeLightCones(point: Node<'vec3'>): LightCone[] {
    const fromEye = point.sub(this.context.field.eye).toConst();
    return this.lights.map((light) => light.computeCone(fromEye));
  }

  /** The distance to the ground plane, or `INFINITE_DISTANCE`. */
  intersectGround(origin: Node<'vec3'>, direction: Node<'vec3'>): Node<'float'> {
    return this.ground?.intersectRay(origin, direction) ?? float(INFINITE_DISTANCE);
  }

  /** Returns the nearer of a camera ray's hits on the shape and the ground. `depth` is `INFINITE_DISTANCE` for neither. */
  resolvePrimaryHit({
    ray,
    depth: shapeDepth,
    isHit,
    distance,
    isInside,
    clipNormal,
  }: RayHit): SurfaceHit & { depth: Node<'float'> } {
    const hitDepth = selectValue<Node<'float'>>(isHit, shapeDepth, float(INFINITE_DISTANCE));
    const groundDepth = this.intersectGround(ray.origin, ray.direction);
    const isGround = this.features.hasGround ? groundDepth.lessThan(hitDepth).toConst() : bool(false);
    const depth = hitDepth.min(groundDepth).toConst();
    const startNormal = selectValue(
      clipNormal.lengthSq().greaterThan(0),
      clipNormal,
      this.context.rayGenerator.forward.negate(),
    );
    return {
      point: getRayPoint(ray, depth).toConst(),
      direction: ray.direction,
      epsilon: getHitEpsilon(ray, depth),
      distance,
      isInside: this.features.hasInterior ? isInside : undefined,
      planeNormal: selectValue<Node<'vec3'>>(
        isGround,
        vec3(0, 1, 0),
        startNormal.mul(float(depth.lessThanEqual(ray.start))),
      ),
      isGround,
      depth,
    };
  }

  dispose(): void {
    this.surface.dispose();
    this.environment.dispose();
  }
}
