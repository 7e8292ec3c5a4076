// The first kernel of a path-traced sample: one thread per camera ray. It adds the background, the emission and the fog
// to the radiance buffer, and queues each hit for the bounce kernel.
import { float, If, uint, vec3, vec4 } from 'three/tsl';
import type { ComputeNode, Node } from 'three/webgpu';
import { INFINITE_DISTANCE } from '../../../shading/path-model.ts';
import { repeatWhile } from '../../tsl/loops.ts';
import { getHitEpsilon } from '../marching/camera-rays.ts';
import { getRayPoint } from '../marching/march-context.ts';
import type { PrimaryHit } from '../primary-rays.ts';
import { intersectPointLights } from './direct-light.ts';
import { FirstHitLight } from './first-hit.ts';
import { MAX_LOG_DEPTH } from './guides.ts';
import type { PathQueue } from './path-queue.ts';
import type { PathScene } from './path-scene.ts';
import { sanitiseRadiance, type RadianceBuffer } from './radiance-buffer.ts';
import { clearRecord, storeRecord } from './ray-record.ts';
import { createSampler } from './sampler.ts';
import { selectValue } from './sampling.ts';
import { SecondaryRay } from './secondary-ray.ts';

/** The light that the fog scatters into the first `length` of a camera ray. */
function traceLightShafts(scene: PathScene, { hit, pixel }: PrimaryHit, length: Node<'float'>): Node<'vec3'> {
  const { context, bounds } = scene;
  const origin = getRayPoint(hit.ray, hit.ray.start).toConst();
  const segment = { origin: origin.sub(context.field.eye).toConst(), direction: hit.ray.direction, length };
  const sampler = createSampler(pixel, scene.rays.sampleIndex, uint(0));
  const { depth, toLight, lightDistance, radiance } = scene.fog.sampleScattering(segment, scene.lights, sampler);
  const ray = new SecondaryRay(context, scene.features.hasInterior ? hit.isInside : undefined);
  ray.origin.assign(getRayPoint({ ...segment, origin }, depth));
  ray.epsilon.assign(
    getHitEpsilon(
      hit.ray,
      hit.ray.start.add(depth).clamp(scene.rays.depthProbe.geometricMeanDepth.mul(0.5), hit.ray.end),
    ),
  );
  ray.start(toLight, bounds.clipRay(ray.origin, toLight, lightDistance.min(bounds.computeMaxLength()), ray.epsilon));
  repeatWhile(ray.isMarching, () => ray.advance());
  return radiance.mul(
    float(ray.hasEscaped.and(scene.intersectGround(ray.origin, toLight).greaterThanEqual(lightDistance))),
  );
}

export interface CameraKernelSettings {
  /** 0 or 1. */
  showsBackground: Node<'float'>;
  /** If false, no hit is queued. */
  tracesPaths: Node<'bool'>;
  /** If true, the kernel stores a `RayRecord`, and the sample has only the light that the hit reflects. */
  isGuideRay: Node<'bool'>;
  /** If false, the guides that only the denoiser reads are not computed. */
  hasGuides: Node<'bool'>;
  /** The number of samples in the target's means. */
  sampleCount: Node<'float'>;
  /** The number of rays in the target's guides. */
  guideRayCount: Node<'float'>;
}

export function createCameraKernel(
  scene: PathScene,
  queue: PathQueue,
  target: RadianceBuffer,
  { showsBackground, tracesPaths, isGuideRay, hasGuides, sampleCount, guideRayCount }: CameraKernelSettings,
): ComputeNode {
  const { environment, features, rays } = scene;
  return rays.createKernel('traceCameraRays', (primaryHit, pixelIndex) => {
    const { ray, isInside } = primaryHit.hit;
    const hit = scene.resolvePrimaryHit(primaryHit.hit);
    const light = intersectPointLights(scene.computeLightCones(ray.origin), ray.direction);
    const depth = hit.depth.min(light.distance).toConst();
    const isMiss = depth.greaterThanEqual(INFINITE_DISTANCE).toConst();
    const length = depth.sub(ray.start).max(0).toConst();
    const transmittance = scene.fog.computeTransmittance(length).toConst();
    const background = environment.sampleBackground(ray.direction);
    const haze = selectValue(
      isMiss,
      background,
      environment.sampleFog(ray.direction, background).mul(transmittance.oneMinus()),
    );
    const visibility = showsBackground.max(float(isMiss.not())).toConst();
    const emission = haze.mul(visibility).toVar();
    const shafts = vec3(0).toVar();
    if (features.hasLightShafts && scene.lights.length > 0)
      If(isGuideRay.not(), () => void shafts.assign(traceLightShafts(scene, primaryHit, length).mul(visibility)));
    const { tileSize } = rays.buckets;
    const address = { buffer: target.means, pixelIndex, pixelCount: tileSize.x.toUint().mul(tileSize.y.toUint()) };
    If(isGuideRay, () => clearRecord(address));
    const guides = {
      albedoAndVisibility: vec4(1).toVar(),
      normalAndDepth: vec4(0).toVar(),
      unoccluded: vec4(0).toVar(),
    };
    If(light.distance.lessThan(hit.depth), () => {
      emission.addAssign(light.radiance.mul(transmittance));
    }).ElseIf(isMiss.not(), () => {
      const vertex = scene.surface.createVertex(hit);
      emission.addAssign(vertex.emission.mul(transmittance));
      If(hasGuides, () => {
        const logDepth = depth.div(rays.depthProbe.geometricMeanDepth).max(1e-9).log2().div(MAX_LOG_DEPTH);
        guides.albedoAndVisibility.assign(vec4(vertex.albedo, scene.surface.estimateVisibility(hit, vertex)));
        guides.normalAndDepth.assign(vec4(vertex.normal, logDepth));
        const firstHitLight = new FirstHitLight(scene, vertex, primaryHit, transmittance);
        guides.unoccluded.assign(firstHitLight.unoccluded);
        If(isGuideRay, () => storeRecord(address, firstHitLight.createRecord(hit)));
      });
      If(tracesPaths, () => {
        const { direction, epsilon } = hit;
        queue.push({ ...vertex, pixelIndex, direction, epsilon, isInside, transmittance });
      });
    });
    If(tracesPaths, () => {
      const radiance = sanitiseRadiance(emission.add(shafts).toConst()).mul(float(isGuideRay.not()));
      target.addSample(pixelIndex, sampleCount, vec4(radiance, 0));
    });
    const emissionAndCoverage = vec4(sanitiseRadiance(emission), float(isMiss.not()));
    target.guides.addRay(pixelIndex, guideRayCount, { ...guides, emissionAndCoverage });
  });
}
