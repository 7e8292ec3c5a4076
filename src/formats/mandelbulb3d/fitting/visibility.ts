// Matches Mandelbulb3D's shadow and occlusion rays to the studio's, and traces them at the probed hits.
import { clamp, sortBy } from 'es-toolkit';
import { getRayPoint, type CpuRay, isCutFace } from '../../../camera/cpu-ray.ts';
import type { CpuMarcher } from '../../../camera/raycast.ts';
import { cpuOperations, toBoolean, toCpuValue, toNumber, toTuple } from '../../../formulas/3d/cpu-operations.ts';
import type { Plain } from '../../../formulas/3d/js/compile.ts';
import { mapLeaves, type Real } from '../../../formulas/3d/operations.ts';
import { roundSignificant } from '../../../math/scalars.ts';
import type { Light } from '../../../presets/mandelbox/lighting.ts';
import type { MandelboxPreset } from '../../../presets/preset.ts';
import { toCpuVector, type PathSegment } from '../../../shading/cpu-shading.ts';
import type { ViewProbe } from '../../../shading/cpu-probe.ts';
import { computeIncidence, computeLightSource } from '../../../shading/light-source.ts';
import { SHADOW_LENGTH } from '../../../shading/secondary-rays.ts';
import { getExportSize } from '../exportable.ts';
import { effectsStruct } from '../layout.ts';
import { computeRayConstants, RAY_OCCLUSION_METHOD, SecondaryRays, type RayOrigin } from '../secondary-rays.ts';
import { computeMarchScale } from '../shading-constants.ts';
import { computeOcclusionWeight } from '../compositing.ts';
import { DEFAULT_OCCLUSION, type LightSample } from '../shading-model.ts';

export type Visibility = Plain<{ occlusion: Real; lights: LightSample[] }>;

/** The studio's shadows fade out, and are as dark as Mandelbulb3D's of this fraction of their length. */
const SHADOW_LENGTH_FRACTION = 0.8;
/** The light radius whose penumbra is that of a softness of 1, where the distance estimates agree. */
const RADIUS_PER_SOFTNESS = 20;
const SOFT_SHADOW_RADIUS_RANGE = [0.01, 20] as const;
/** The length of an occlusion ray per unit of `occlusion.reach` and of depth. */
const OCCLUSION_LENGTH = { outside: 0.2, inside: 0.6 };
/** Seven rays. */
const OCCLUSION_QUALITY = 1;
/** Bounds the steps of one ray on the CPU. */
const MAX_STEP_COUNT = 160;

const { real } = cpuOperations;

function toRayOrigin(marcher: CpuMarcher, ray: CpuRay, nearDepth: number): RayOrigin {
  const { direction, depth, end, distance, isInside } = ray;
  const rayLength = Math.max(0, depth - nearDepth);
  const epsilonBase = marcher.getEpsilon(ray, nearDepth);
  const epsilonGrowth = rayLength && (marcher.getEpsilon(ray, depth) - epsilonBase) / rayLength;
  const values = { rayLength, maxRayLength: end - nearDepth, distance, isInside, epsilonBase, epsilonGrowth };
  return {
    ...mapLeaves(values, toCpuValue),
    point: toCpuVector(getRayPoint(ray, depth)),
    direction: toCpuVector(direction),
  };
}

function createSecondaryRays(file: Uint8Array, preset: MandelboxPreset, { geometry }: ViewProbe): SecondaryRays {
  const constants = mapLeaves(computeRayConstants(preset, file, getExportSize(preset)), toCpuValue);
  return new SecondaryRays(cpuOperations, constants, { ...geometry, maxSteps: real(MAX_STEP_COUNT) });
}

/** Writes the occlusion method and the penumbra, and ray lengths that equal the studio's at the median depth. */
export function writeRaySettings(file: Uint8Array, preset: MandelboxPreset, lights: Light[], probe: ViewProbe): void {
  const { shadows, occlusion } = preset.lighting;
  const { estimateRatio, near } = computeMarchScale(preset);
  const [shadowLight, ...otherShadowLights] = lights.filter(({ castsShadows }) => castsShadows);
  // With a soft shadow, Mandelbulb3D traces only one light, and draws it inverted unless that is forced to the cosine.
  const hasSoftShadow = shadows.softness > 0 && shadowLight?.falloff === 'cosine' && otherShadowLights.length === 0;
  const radiusPerSoftness = RADIUS_PER_SOFTNESS * (shadowLight?.point ? 0.5 : 1);
  const radius = (radiusPerSoftness * shadows.softness * estimateRatio) / toNumber(probe.geometry.distanceScale);
  effectsStruct.set(file, {
    occlusionMethod: RAY_OCCLUSION_METHOD,
    occlusionQuality: OCCLUSION_QUALITY,
    hasSoftShadow,
    shadowsForceCosine: hasSoftShadow,
    softShadowRadius: clamp(radius, ...SOFT_SHADOW_RADIUS_RANGE),
    shadowLength: 1,
    occlusionLength: 1,
  });
  const hits = sortBy(
    probe.samples.map(({ segments }) => segments[0]!.ray).filter(({ isHit }) => isHit),
    ['depth'],
  );
  const ray = hits[hits.length >> 1];
  if (!ray?.depth) return;
  const [rays, origin] = [createSecondaryRays(file, preset, probe), toRayOrigin(probe.marcher, ray, near)];
  const shadowLength = SHADOW_LENGTH_FRACTION * SHADOW_LENGTH * ray.depth;
  const occlusionLength =
    OCCLUSION_LENGTH[ray.isInside ? 'inside' : 'outside'] * Math.max(0.01, occlusion.reach) * ray.depth;
  effectsStruct.set(file, {
    shadowLength: roundSignificant(shadowLength / toNumber(rays.computeShadowLength(origin, real(0.5))), 2),
    occlusionLength: roundSignificant(occlusionLength / toNumber(rays.computeOcclusionLength(origin)), 2),
  });
}

/** `file` must hold the lighting of `preset`, whose enabled lights are `lights`. */
export function createVisibilityTracer(
  file: Uint8Array,
  preset: MandelboxPreset,
  lights: Light[],
  probe: ViewProbe,
): (segment: PathSegment, row: number, phase: number) => Visibility {
  const { shadows, occlusion } = preset.lighting;
  const { near } = computeMarchScale(preset);
  const rays = createSecondaryRays(file, preset, probe);
  const lightSources = lights.map((light) => mapLeaves(computeLightSource(light, preset), toCpuValue));
  return ({ ray, ...segment }, row, phase) => {
    const [origin, normal] = [toRayOrigin(probe.marcher, ray, near), toCpuVector(segment.normal)];
    const isSurface = ray.isHit && !isCutFace(ray);
    const traceOcclusion = (): Real =>
      rays.traceOcclusion(origin, normal, real(phase)).mul(computeOcclusionWeight(cpuOperations, real(ray.bounce)));
    const untracedOcclusion = occlusion.enabled ? 0 : DEFAULT_OCCLUSION;
    return {
      occlusion: isSurface && occlusion.enabled ? toNumber(traceOcclusion()) : untracedOcclusion,
      lights: lights.map(({ castsShadows }, index) => {
        const incidence = computeIncidence(cpuOperations, lightSources[index]!, origin.point.sub(probe.geometry.eye));
        const facesLight = toBoolean(normal.dot(incidence.direction).greaterThan(0));
        const traceShadow = (): number =>
          facesLight
            ? toNumber(rays.traceShadow(rays.createShadowRay(origin, incidence, real(row)), origin.isInside))
            : 0;
        return {
          direction: toTuple(incidence.direction),
          attenuation: toNumber(incidence.attenuation),
          shadow: isSurface && shadows.enabled && castsShadows ? traceShadow() : 1,
        };
      }),
    };
  };
}
