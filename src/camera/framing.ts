// Places the camera so that a shape is in view.
import { Quaternion, Vector3 } from 'three';
import type { Size } from '../math/geometry.ts';
import { getQuantile } from '../math/scalars.ts';
import { runSearch } from '../math/search.ts';
import { getDefault } from '../parameters/declare.ts';
import { cameraParameter } from '../presets/mandelbox/camera.ts';
import type { MandelboxPreset } from '../presets/preset.ts';
import { computeBoundingRadius } from './camera-distance.ts';
import { CpuProber } from './cpu-prober.ts';
import { getOrientation } from './pose.ts';
import { adoptProbeCamera } from './probe-camera.ts';
import { computeCoverage, getPlaneSize, isBlocked, listHitPoints, sortHitDepths } from './probe.ts';
import type { DepthImage, Pose, Probe, ProbeSearch } from './probe.ts';
import { computeTrimmedBox, measureBounds, OUTLIER_FRACTION } from './shape-bounds.ts';

/** The hit epsilon of an image about 500 pixels high, per unit of depth and of the image plane's height. */
const VIEW_TOLERANCE = 1e-3;
const FRAMING_GRID = { width: 14, height: 14 };
/** The fraction of the frame that the sampled points span. The margin is for extremities that the samples miss. */
const FRAME_FILL = 0.8;
const FIT_PASS_COUNT = 3;
const MIN_COVERAGE = 0.1;
/** A view whose nearest hit is at less than this fraction of its median depth is against a wall. */
const MIN_RELATIVE_DEPTH = 0.05;
/** In a dense shape with no solid points, rays hit within this fraction of the camera's distance from the origin. */
const MIN_RESOLVED_DEPTH = 1e-4;
/** The distances from the origin at which an unbounded shape is tried, in order of preference. */
const UNBOUNDED_DISTANCES = [6, 12, 3, 24, 1.5, 50, 200, 800, 3200];
const HALF_TURN = new Quaternion(0, 1, 0, 0);

/** A probe of what a camera at `pose` shows in a frame whose width / height is `aspect`. */
export function createViewProbe(preset: MandelboxPreset, pose: Pose, aspect: number, grid: Size): Probe {
  const planeSize = getPlaneSize(preset.camera, aspect);
  const far = pose.position.length() + computeBoundingRadius(preset);
  return { ...pose, preset, grid, planeSize, tolerance: VIEW_TOLERANCE * planeSize.height, far };
}

/** The pose with `orientation` from which `points` span the fraction `fill` of the frame. */
export function fitPose(points: Vector3[], orientation: Quaternion, planeSize: Size, fill: number): Pose {
  const inverse = orientation.clone().invert();
  const localPoints = points.map((point) => point.clone().applyQuaternion(inverse));
  const eye = computeTrimmedBox(localPoints).getCenter(new Vector3());
  const centreZ = eye.z;
  const getMinZ = ({ x, y, z }: Vector3): number =>
    z + (2 / fill) * Math.max(Math.abs(x - eye.x) / planeSize.width, Math.abs(y - eye.y) / planeSize.height);
  const project = ({ x, y, z }: Vector3): Vector3 =>
    new Vector3(x - eye.x, y - eye.y).multiplyScalar((eye.z - centreZ) / (eye.z - z) || 0);
  for (let passIndex = 0; passIndex < FIT_PASS_COUNT; passIndex++) {
    // Perspective enlarges the near side, which moves the centre of the image.
    if (passIndex > 0) eye.add(computeTrimmedBox(localPoints.map(project)).getCenter(new Vector3()));
    eye.z = getQuantile(Float64Array.from(localPoints, getMinZ).sort(), 1 - OUTLIER_FRACTION);
  }
  return { position: eye.applyQuaternion(orientation), orientation };
}

/** Poses with `orientation` that face the origin. */
export const listUnboundedPoses = (orientation: Quaternion): Pose[] =>
  UNBOUNDED_DISTANCES.map((distance) => ({
    position: new Vector3(0, 0, distance).applyQuaternion(orientation),
    orientation,
  }));

/** Samples the surface from every side, and more densely from the camera's side. It is empty for an unbounded shape. */
function* sampleSurface(preset: MandelboxPreset): ProbeSearch<Vector3[]> {
  const bounds = yield* measureBounds(preset);
  if (!bounds) return [];
  const pose = fitPose(bounds.points, getOrientation(preset.camera), getPlaneSize(preset.camera, 1), FRAME_FILL);
  const images = yield [createViewProbe(preset, pose, 1, FRAMING_GRID)];
  return [...bounds.points, ...images.flatMap(listHitPoints)];
}

/** The poses to try, best first: the whole shape, then closer views of a sparse one, then views of the origin. */
function listFramingPoses({ camera }: MandelboxPreset, points: Vector3[], aspect: number): Pose[] {
  const orientations = [camera, getDefault(cameraParameter)].map(getOrientation);
  const fills = points.length > 0 ? [FRAME_FILL, 1.25 * FRAME_FILL, 2 * FRAME_FILL] : [];
  const fits = fills.flatMap((fill) =>
    orientations.map((orientation) => fitPose(points, orientation, getPlaneSize(camera, aspect), fill)),
  );
  // If the solid is a half-space, one of two opposite directions is outside it.
  const opposite = orientations[1]!.clone().multiply(HALF_TURN);
  return [...fits, ...[...orientations, opposite].flatMap(listUnboundedPoses)];
}

function isAgainstWall(image: DepthImage): boolean {
  const depths = sortHitDepths(image);
  const minDepth = Math.max(
    MIN_RELATIVE_DEPTH * getQuantile(depths, 0.5),
    MIN_RESOLVED_DEPTH * image.probe.position.length(),
  );
  return isBlocked(image) || depths[0]! < minDepth;
}

/**
 * Moves the camera to where it sees the whole shape from outside, in its present direction if that shows enough.
 * Returns undefined if no pose shows a surface.
 */
export function* frameShape(source: MandelboxPreset, aspect: number): ProbeSearch<MandelboxPreset | undefined> {
  const preset: MandelboxPreset = { ...source, marching: { ...source.marching, side: 'outside' } };
  let best: DepthImage | undefined;
  for (const pose of listFramingPoses(preset, yield* sampleSurface(preset), aspect)) {
    const [image] = (yield [createViewProbe(preset, pose, aspect, FRAMING_GRID)]) as [DepthImage];
    const coverage = isAgainstWall(image) ? 0 : computeCoverage(image);
    if (coverage > (best ? computeCoverage(best) : 0)) best = image;
    // A whole shape covers less of a frame that is far from square.
    if (coverage * Math.max(aspect, 1 / aspect) >= MIN_COVERAGE) break;
  }
  return best && adoptProbeCamera(best);
}

/** `frameShape` for a preset that the CPU can evaluate. If `prober` is exhausted, this is the best view so far. */
export const frameShapeOnCpu = (
  preset: MandelboxPreset,
  aspect: number,
  prober = new CpuProber(),
): MandelboxPreset | undefined =>
  runSearch(frameShape(preset, aspect), (probes) => probes.map((probe) => prober.castProbe(probe)));
