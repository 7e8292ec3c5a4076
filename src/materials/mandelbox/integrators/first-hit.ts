// The guides that describe the light at a camera ray's hit. They cast no ray, so they only estimate its occlusion.
import { float, If, Loop, uint, vec4 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { PrimaryHit } from '../primary-rays.ts';
import type { PathScene } from './path-scene.ts';
import { sanitiseRadiance } from './radiance-buffer.ts';
import type { RayRecord } from './ray-record.ts';
import { createSampler } from './sampler.ts';
import { computeMean, selectValue } from './sampling.ts';
import { Scattering } from './scattering.ts';
import type { SurfaceHit, Vertex } from './surface.ts';

/** The distances from the vertex at which the distance field is probed, in hit epsilons. */
const PROBE_DISTANCES = { near: 4, far: 14 };
/** A direction is unoccluded at a probe if the estimate there exceeds `base + slope × distance`, and occluded below `min`. */
const CLEARANCE = { min: 0.5, base: 1.5, slope: 0.15 };

/** The light sample and the BSDF sample of a path's first vertex, with its random numbers. Construct it in a kernel. */
export class FirstHitLight {
  /** The guide `unoccluded`. */
  readonly unoccluded: Node<'vec4'>;
  private readonly directions: Record<'light' | 'bsdf', Node<'vec3'>>;
  /** The means over the channels. */
  private readonly weights: Record<'light' | 'bsdf' | 'throughput', Node<'float'>>;
  private readonly scene: PathScene;
  private readonly vertex: Vertex;

  constructor(scene: PathScene, vertex: Vertex, { hit, pixel }: PrimaryHit, transmittance: Node<'float'>) {
    [this.scene, this.vertex] = [scene, vertex];
    const sampler = createSampler(pixel, scene.rays.sampleIndex, uint(1));
    const scattering = new Scattering(scene, vertex, hit.ray.direction, sampler);
    const lightSample = scattering.sampleLight();
    const { throughput, light, direction } = scattering.sampleBsdf();
    const [lightPart, bsdfPart] = [lightSample.radiance, throughput.mul(light.radiance)].map((radiance) =>
      sanitiseRadiance(radiance.mul(transmittance).toConst()),
    );
    this.directions = { light: lightSample.direction, bsdf: direction };
    const groundDepth = scene.intersectGround(vertex.origin, direction);
    this.weights = {
      light: computeMean(lightPart!).toConst(),
      bsdf: computeMean(bsdfPart!)
        .mul(float(groundDepth.greaterThanEqual(light.distance)))
        .toConst(),
      throughput: computeMean(throughput).toConst(),
    };
    this.unoccluded = vec4(lightPart!.add(bsdfPart!), this.weights.light).toConst();
  }

  /** Takes five distance estimates. */
  createRecord({ epsilon, isInside }: SurfaceHit): RayRecord {
    const { directions, weights, vertex } = this;
    const { near, far } = PROBE_DISTANCES;
    const [light, bsdf, openness] = [float(1).toVar(), float(1).toVar(), float(1).toVar()];
    If(vertex.isGround.not(), () => {
      // One loop takes all probes, so that the shader contains the formulas once.
      Loop(5, ({ i: probe }) => {
        const [isLight, isBsdf] = [probe.lessThan(2), probe.lessThan(4)];
        const direction = selectValue(isLight, directions.light, selectValue(isBsdf, directions.bsdf, vertex.normal));
        const offset = selectValue<Node<'float'>>(probe.mod(2).equal(1), float(near), float(far));
        const point = direction.mul(offset.mul(epsilon)).add(vertex.origin).toConst();
        const distance = this.scene.context.sampleDistance(point, epsilon, isInside).div(epsilon).toConst();
        const clearance = offset.mul(CLEARANCE.slope).add(CLEARANCE.base - CLEARANCE.min);
        const visibility = distance.sub(CLEARANCE.min).div(clearance).max(0).toConst();
        If(isLight, () => void light.assign(light.min(visibility)))
          .ElseIf(isBsdf, () => void bsdf.assign(bsdf.min(visibility)))
          // Above a plane, the origin is about 3 epsilons from the solid.
          .Else(() => void openness.assign(distance.div(far + 3).saturate()));
      });
    });
    return {
      light: { direction: directions.light, unoccluded: weights.light, clearance: light },
      bsdf: { direction: directions.bsdf, unoccluded: weights.bsdf, clearance: bsdf },
      throughput: weights.throughput,
      openness,
    };
  }
}
