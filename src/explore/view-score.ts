// Scores a view by its geometry. The thresholds were tuned on contact sheets of random shapes and poses.
import { Vector3 } from 'three';
import { createViewProbe } from '../camera/framing.ts';
import { isBlocked, type Pose, type Probe } from '../camera/probe.ts';
import type { MandelboxPreset } from '../presets/preset.ts';
import type { SurfaceImage } from '../renderers/probes/gpu-prober.ts';
import { computeRamp, type Scored } from './selection.ts';
import { computeViewSignature, measureView, type ViewFeatures } from './view-features.ts';

export interface ScoredView extends Scored {
  image: SurfaceImage;
  features: ViewFeatures;
  /** A view that is not can still lead to a closer one that is. */
  isPresentable: boolean;
}

const GRID = { width: 32, height: 18 };
/** Coherence is measured between the pixels of an image of this height. */
const COHERENCE_HEIGHT = 300;
/** Above 12% by the sampling error of `GRID`, and the loss of thin structures at a higher resolution. */
const MIN_COVERAGE = 0.17;
/** The factor of the score below `MIN_COVERAGE`. */
const SPARSE_WEIGHT = 0.01;

/** A probe with the channels that `scoreView` needs. */
export function createScoringProbe(preset: MandelboxPreset, pose: Pose, aspect: number): Probe {
  const probe = createViewProbe(preset, pose, aspect, GRID);
  return { ...probe, pixelSize: probe.planeSize.height / COHERENCE_HEIGHT };
}

/** Coherent detail: neither noise nor a blob. */
function scoreSurface({ coherence, smoothness, roughness, fragmentation }: ViewFeatures): number {
  const lacksNoise = computeRamp(coherence, 0.2, 0.68, 0.02) * computeRamp(fragmentation, 0.5, 0.12, 0.05);
  const hasDetail = computeRamp(roughness, 0.05, 0.7, 0.08) * computeRamp(smoothness, 0.9, 0.4, 0.2);
  return lacksNoise * hasDetail;
}

/** A subject of some size, near the centre or below it, with some sky and no wall in front. */
function scoreComposition(features: ViewFeatures): number {
  const { coverage, centroidX, centroidY, cropping, clearance, flatness, depthRange, occlusion } = features;
  const size = computeRamp(coverage, 0.1, 0.35, 0.3) * computeRamp(coverage, 1, 0.85, 0.8);
  const balance =
    computeRamp(Math.abs(centroidX), 0.25, 0.04, 0.15) *
    computeRamp(centroidY, 0.18, 0, 0.2) *
    computeRamp(centroidY, -0.35, -0.12, 0.3);
  const lacksWalls = computeRamp(clearance, 0.05, 0.35, 0.02) * computeRamp(flatness, 0.95, 0.65, 0.3);
  // A whole shape has its silhouette for a form, and a close-up needs depth and overlapping layers.
  const depth = computeRamp(depthRange, 0.2, 1.8, 0.3) * computeRamp(occlusion, 0, 0.3, 0.6);
  return size * balance * lacksWalls * Math.max(depth, computeRamp(cropping, 0.35, 0.05));
}

/** A view that looks steeply along Y has no horizon, and only the dull part of the sky. */
const scorePitch = ({ orientation }: Pose): number =>
  computeRamp(Math.abs(new Vector3(0, 0, -1).applyQuaternion(orientation).y), 0.95, 0.4, 0.65);

export function scoreView(image: SurfaceImage): ScoredView {
  const features = measureView(image);
  const quality = isBlocked(image)
    ? 0
    : scoreSurface(features) * scoreComposition(features) * scorePitch(image.probe) || 0;
  const isPresentable = quality > 0 && features.coverage >= MIN_COVERAGE;
  const score = isPresentable ? quality : SPARSE_WEIGHT * quality;
  return { image, features, isPresentable, score, signature: computeViewSignature(image) };
}
