// Homogeneous fog along camera rays, with single scattering of the lights.
import { atan, float, uniform, vec3 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { Real } from '../../../formulas/3d/operations.ts';
import type { MandelboxPreset } from '../../../presets/preset.ts';
import { evaluatePhase, FOG_EXTINCTION } from '../../../shading/path-model.ts';
import { fromNodes, toNodes } from '../../tsl/formula-values.ts';
import { tslOperations } from '../fields/tsl-operations.ts';
import type { DepthProbe } from '../marching/depth-probe.ts';
import { getRayPoint } from '../marching/march-context.ts';
import { normaliseWeights, selectOption } from './direct-light.ts';
import type { Sampler } from './sampler.ts';
import { computeMean } from './sampling.ts';
import type { LightCone, SphereLight } from './sphere-light.ts';

/** Beyond this optical depth, the fog is opaque. */
const MAX_OPTICAL_DEPTH = 20;

/** A camera ray from its start, with the origin relative to the camera. */
export interface FogSegment {
  origin: Node<'vec3'>;
  direction: Node<'vec3'>;
  length: Node<'float'>;
}

/** The light that the fog scatters at `depth`, unless the ray from there to the light is occluded. */
export interface FogSample {
  depth: Node<'float'>;
  toLight: Node<'vec3'>;
  lightDistance: Node<'float'>;
  radiance: Node<'vec3'>;
}

/** `weight` is the extinction times the transmittance, divided by the density of `depth`. */
type DepthSample = { depth: Node<'float'>; weight: Node<'float'> };

export class Fog {
  private readonly density = uniform(0);
  private readonly scattering = uniform(0);
  private readonly depthProbe: DepthProbe;

  constructor(depthProbe: DepthProbe) {
    this.depthProbe = depthProbe;
  }

  set({ lighting: { fog }, pathTracing }: MandelboxPreset): void {
    this.density.value = fog.enabled ? fog.density * FOG_EXTINCTION : 0;
    this.scattering.value = this.density.value > 0 ? pathTracing.lightShafts : 0;
  }

  computeTransmittance(length: Node<'float'>): Node<'float'> {
    return length.mul(this.density).div(this.depthProbe.geometricMeanDepth).min(MAX_OPTICAL_DEPTH).negate().exp();
  }

  /** Selects one light, and one point of `segment` for it. */
  sampleScattering(segment: FogSegment, lights: SphereLight[], sample: Sampler): FogSample {
    const extinction = this.density.max(1e-9).div(this.depthProbe.geometricMeanDepth).toConst();
    const length = segment.length.min(float(MAX_OPTICAL_DEPTH).div(extinction)).toConst();
    const [choice, random] = [sample('choice'), sample('light')];
    const candidates = lights.map((light) => {
      const sampleDepth = (fraction: Node<'float'>): DepthSample =>
        light.layout.isPoint
          ? sampleEquiangular({ ...segment, length }, light.computeCone(segment.origin), extinction, fraction)
          : sampleTransmittance(length, extinction, fraction);
      return (fraction: Node<'float'>) => {
        const { depth, weight } = sampleDepth(fraction);
        const cone = light.computeCone(getRayPoint(segment, depth));
        return { depth, cone, irradiance: cone.radiance.mul(cone.solidAngle).mul(weight) };
      };
    });
    // The median point of each light's distribution estimates its contribution.
    const probabilities = normaliseWeights(candidates.map((evaluate) => computeMean(evaluate(float(0.5)).irradiance)));
    const result = {
      depth: float(0).toVar(),
      toLight: vec3(0, 1, 0).toVar(),
      lightDistance: float(0).toVar(),
      radiance: vec3(0).toVar(),
    };
    selectOption(probabilities, choice.x, (index) => {
      const { depth, cone, irradiance } = candidates[index]!(choice.y);
      result.depth.assign(depth);
      result.toLight.assign(cone.sampleDirection(random));
      result.lightDistance.assign(cone.computeHitDistance(result.toLight));
      const phase = toNodes(evaluatePhase(tslOperations, fromNodes<Real>(result.toLight.dot(segment.direction))));
      result.radiance.assign(irradiance.mul(phase.mul(this.scattering).div(probabilities[index]!)));
    });
    return result;
  }
}

function sampleTransmittance(length: Node<'float'>, extinction: Node<'float'>, fraction: Node<'float'>): DepthSample {
  const opacity = length.mul(extinction).negate().exp().oneMinus().toConst();
  return {
    depth: fraction.mul(opacity).oneMinus().log().negate().div(extinction).clamp(0, length).toConst(),
    weight: opacity,
  };
}

/** Samples in proportion to the inverse square of the distance to a point light (Kulla and Fajardo 2012). */
function sampleEquiangular(
  { direction, length }: FogSegment,
  { axis, sine, distance }: LightCone,
  extinction: Node<'float'>,
  fraction: Node<'float'>,
): DepthSample {
  const closestDepth = axis.dot(direction).mul(distance!).toConst();
  const height = axis.cross(direction).length().max(sine).max(1e-3).mul(distance!).toConst();
  const firstAngle = atan(closestDepth.negate().div(height)).toConst();
  const angleRange = atan(length.sub(closestDepth).div(height)).sub(firstAngle).toConst();
  const tangent = fraction.mul(angleRange).add(firstAngle).tan().toConst();
  const depth = tangent.mul(height).add(closestDepth).clamp(0, length).toConst();
  const inversePdf = angleRange.mul(height).mul(tangent.pow2().add(1));
  return { depth, weight: depth.mul(extinction).negate().exp().mul(extinction).mul(inversePdf) };
}
