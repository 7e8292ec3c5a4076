// The surface at a path vertex: its geometry and its material.
import { bool, float, If, uniform, vec3 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { MandelboxPreset } from '../../../presets/preset.ts';
import { computeMaterial } from '../../../shading/path-model.ts';
import { computeGradient, type RayEnd } from '../marching/intersection.ts';
import type { MarchContext } from '../marching/march-context.ts';
import type { Shading } from '../shading/shading.ts';
import { createGgxBsdf, createLambertBsdf, type Bsdf } from './bsdf.ts';
import { Emission } from './emission.ts';
import type { PathFeatures } from './features.ts';
import type { Ground } from './ground.ts';
import { retreatFromSolid } from './solid-exit.ts';
import { SpecularAlbedo } from './specular-albedo.ts';

/** A ray leaves a surface this many epsilons along the normal, or further until the estimate is `estimate` epsilons. */
const RAY_OFFSET = { min: 2, max: 12, estimate: 1.25 };
/** In epsilons above a vertex's origin. */
const VISIBILITY_PROBE_OFFSET = 3;

/** Where a ray ended. */
export interface SurfaceHit extends RayEnd {
  /** The normal if the hit is on a clip plane or the ground, and otherwise zero. */
  planeNormal: Node<'vec3'>;
  isGround: Node<'bool'>;
}

export interface Vertex {
  /** The origin of the rays that leave the vertex. */
  origin: Node<'vec3'>;
  normal: Node<'vec3'>;
  albedo: Node<'vec3'>;
  isGround: Node<'bool'>;
}

export class Surface {
  private readonly material = { reflectance: uniform(0), metalness: uniform(0), roughness: uniform(0) };
  private readonly specularAlbedo?: SpecularAlbedo;
  private readonly context: MarchContext;
  private readonly shading: Shading;
  private readonly canOvershoot: boolean;
  private readonly emission?: Emission;
  private readonly ground?: Ground;

  constructor(context: MarchContext, shading: Shading, features: PathFeatures, ground?: Ground) {
    [this.context, this.shading, this.ground] = [context, shading, ground];
    this.emission = features.hasEmission ? new Emission() : undefined;
    this.canOvershoot = features.canOvershoot;
    this.specularAlbedo = features.hasSpecular ? new SpecularAlbedo() : undefined;
  }

  set(preset: MandelboxPreset): void {
    const { reflectance, metalness, roughness } = computeMaterial(preset.lighting.surface);
    this.emission?.set(preset);
    this.material.reflectance.value = reflectance;
    this.material.metalness.value = metalness;
    this.material.roughness.value = roughness;
  }

  createVertex(rayEnd: SurfaceHit): Vertex & { emission: Node<'vec3'> } {
    const hit = this.canOvershoot ? this.findEntry(rayEnd) : rayEnd;
    const { point, epsilon, isGround } = hit;
    const [normal, offset] = [hit.planeNormal.toVar(), epsilon.mul(RAY_OFFSET.min).toVar()];
    If(normal.lengthSq().equal(0), () => {
      const gradient = computeGradient(this.context, hit);
      const slope = gradient.length().toConst();
      normal.assign(gradient.div(slope));
      offset.assign(
        epsilon.mul(RAY_OFFSET.estimate).sub(hit.distance).div(slope).clamp(offset, epsilon.mul(RAY_OFFSET.max)),
      );
    });
    const depth = point.distance(this.context.field.eye).max(epsilon);
    const colour = this.shading.sampleSurface({ point, epsilon, depth });
    const [albedo, emission] = [colour.albedo.toVar(), vec3(0).toVar()];
    const { ground } = this;
    if (this.emission) emission.assign(albedo.mul(this.emission.computeStrength(colour.palettePosition)));
    if (ground) {
      If(isGround, () => {
        albedo.assign(ground.albedo.rgb);
        emission.assign(vec3(0));
      });
    }
    return { origin: normal.mul(offset).add(point).toConst(), normal, albedo, isGround, emission };
  }

  /** A cheap measure of occlusion at the scale of a pixel: 1 above a plane, and less in a crevice. */
  estimateVisibility({ epsilon, isInside, planeNormal }: SurfaceHit, { origin, normal }: Vertex): Node<'float'> {
    const distance = this.context.sampleDistance(
      normal.mul(epsilon.mul(VISIBILITY_PROBE_OFFSET)).add(origin),
      epsilon,
      isInside,
    );
    // The estimate is about one epsilon at the hit. `planeNormal` has length 1 for a plane.
    return distance
      .div(epsilon.mul(1 + RAY_OFFSET.min + VISIBILITY_PROBE_OFFSET))
      .max(planeNormal.lengthSq())
      .saturate();
  }

  /** `toViewer` is in the basis of the normal. */
  createBsdf({ albedo, isGround }: Vertex, toViewer: Node<'vec3'>): Bsdf {
    if (!this.specularAlbedo) return createLambertBsdf(albedo);
    const { reflectance, metalness, roughness } = this.material;
    const weight = float(isGround.not());
    const material = { albedo, roughness, reflectance: reflectance.mul(weight), metalness: metalness.mul(weight) };
    return createGgxBsdf(material, toViewer, this.specularAlbedo);
  }

  dispose(): void {
    this.specularAlbedo?.dispose();
  }

  private findEntry(rayEnd: SurfaceHit): SurfaceHit {
    const hit = { ...rayEnd, point: rayEnd.point.toVar(), distance: rayEnd.distance.toVar() };
    const isInSolid = hit.distance.lessThanEqual(0).and(hit.planeNormal.lengthSq().equal(0));
    If(isInSolid.and(hit.isInside?.not() ?? bool(true)), () => retreatFromSolid(this.context, hit));
    return hit;
  }
}
