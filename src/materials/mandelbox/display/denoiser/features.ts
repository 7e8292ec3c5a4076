// What the denoiser reads of a pixel. scripts/denoiser/network.py has the same definitions.
import { float, mix, vec4 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { Guides } from '../../integrators/guides.ts';
import { computeMean } from '../../integrators/sampling.ts';
import { MAX_FITTED_PATHS, type LightPrediction } from './guide-rays.ts';

/** Keeps the logarithms and ratios of dark pixels finite. */
export const RADIANCE_FLOOR = 0.01;

export interface PixelInputs {
  /** As `RadianceBuffer.means`. */
  means: Node<'vec4'>;
  /** The guides of the paths' camera rays. */
  pathGuides: Guides;
  /** The guides of all camera rays, which may be more. */
  guides: Guides;
}

/** The number of paths and of camera rays per pixel. */
export type RayCounts<Count = number> = Record<'pathCount' | 'cameraRayCount', Count>;

const compressRadiance = (radiance: Node<'vec4'>): Node<'vec4'> => radiance.add(RADIANCE_FLOOR).log().mul(0.4).add(0.6);

/** The radiance that needs secondary rays. */
const computeReflected = ({ means, pathGuides }: PixelInputs): Node<'vec3'> =>
  means.xyz.sub(pathGuides.emissionAndCoverage.xyz).max(0).toConst();

/** The fraction of the reflected radiance that is direct light. */
const computeDirectFraction = (inputs: PixelInputs): Node<'float'> =>
  inputs.means.w
    .div(computeMean(computeReflected(inputs)).add(1e-6))
    .min(1)
    .toConst();

export const FEATURE_PLANE_COUNT = 14;

/** Extends `paths` from the fitted paths to all `pathCount`. The expected value for the others is that of `rays`. */
export function extendToAllPaths({ rays, paths }: LightPrediction, pathCount: Node<'float'>): LightPrediction {
  const fittedShare = float(MAX_FITTED_PATHS).div(pathCount).min(1).toConst();
  return { rays, paths: paths.map((guide, component) => mix(rays[component]!, guide, fittedShare).toConst()) };
}

/**
 * Returns the network's input. `prediction` is 0 if every camera ray has a path. `neighbourDepth` is the mean
 * depth guide of the four adjacent pixels.
 */
export function computeFeatures(
  inputs: PixelInputs,
  prediction: LightPrediction,
  neighbourDepth: Node<'float'>,
  { pathCount, cameraRayCount }: RayCounts<Node<'float'>>,
): Node<'vec4'>[] {
  const { means, pathGuides, guides } = inputs;
  const [reflected, directFraction] = [computeReflected(inputs), computeDirectFraction(inputs)];
  const { xyz: ownUnoccluded, w: ownLightPart } = pathGuides.unoccluded;
  const {
    x: indirect,
    y: direct,
    z: unoccludedMean,
    w: lightPart,
  } = compressRadiance(
    vec4(computeMean(reflected).mul(directFraction.oneMinus()), means.w, computeMean(ownUnoccluded), ownLightPart),
  ).toConst();
  const unoccluded = compressRadiance(guides.unoccluded).toConst();
  const { xyz: normal, w: depth } = guides.normalAndDepth;
  const concavity = depth.sub(neighbourDepth).mul(400).toConst();
  const { xyz: emission, w: coverage } = guides.emissionAndCoverage;
  const compressCount = (count: Node<'float'>): Node<'float'> => count.log2().div(4).sub(1).min(1);
  const hasGuideRays = float(cameraRayCount.greaterThan(pathCount)).toConst();
  const [rayLight, pathLight] = [prediction.rays, prediction.paths].map((lightGuides) =>
    lightGuides.map((guide) => compressRadiance(guide).toConst()),
  );
  const predictionPlanes = [
    ...rayLight!,
    ...pathLight!.map((guide, component) => guide.sub(rayLight![component]!).mul(6)),
    vec4(
      direct.sub(pathLight![0]!.x).mul(3),
      indirect.sub(pathLight![1]!.x).mul(3),
      prediction.rays[1]!.z.mul(3).sub(1.5),
      1,
    ),
  ];
  return [
    compressRadiance(vec4(reflected, means.w)),
    unoccluded,
    compressRadiance(pathGuides.unoccluded).sub(unoccluded).mul(6),
    guides.albedoAndVisibility.mul(2).sub(1),
    pathGuides.albedoAndVisibility.sub(guides.albedoAndVisibility).mul(8),
    vec4(normal, concavity.div(concavity.abs().add(1))),
    vec4(pathGuides.normalAndDepth.xyz.sub(normal).mul(4), normal.length().mul(4).sub(3)),
    vec4(
      compressRadiance(vec4(computeMean(emission))).x,
      coverage,
      compressCount(pathCount),
      compressCount(cameraRayCount),
    ),
    vec4(indirect, directFraction.mul(2).sub(1), direct.sub(unoccludedMean).mul(3), direct.sub(lightPart).mul(3)),
    ...predictionPlanes.map((plane) => plane.mul(hasGuideRays)),
  ];
}

/** The direct and the indirect light are filtered separately. */
export const COMPONENT_COUNT = 2;
export const SIGNALS_PER_COMPONENT = 6;
/** The last planes are the unfiltered `LightGuides`, because the kernel that reads them has no binding to spare. */
export const FILTERED_PLANE_COUNT = COMPONENT_COUNT * SIGNALS_PER_COMPONENT;
export const SIGNAL_PLANE_COUNT = FILTERED_PLANE_COUNT + COMPONENT_COUNT;

/** Returns what the predicted kernels filter. Per component: its radiance, the emission, and the guides that modulate. */
export function computeSignals(inputs: PixelInputs, prediction: LightPrediction): Node<'vec4'>[] {
  const [reflected, directFraction] = [computeReflected(inputs), computeDirectFraction(inputs)];
  const signals = [directFraction, directFraction.oneMinus()].flatMap((fraction, component) => [
    vec4(reflected.mul(fraction), 0),
    inputs.guides.emissionAndCoverage,
    inputs.pathGuides.unoccluded,
    inputs.pathGuides.albedoAndVisibility,
    inputs.pathGuides.normalAndDepth,
    prediction.paths[component]!,
  ]);
  return [...signals, ...prediction.rays];
}
