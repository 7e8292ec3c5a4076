// The sources of random poses for a view search: the camera's surroundings, or the whole shape.
import { range } from 'es-toolkit';
import { Vector3 } from 'three';
import { fitPose, listUnboundedPoses } from '../camera/framing.ts';
import { createLookAtPose, getHitPoint, getPlaneSize, getProbeDirection } from '../camera/probe.ts';
import type { DepthImage, Pose, Probe } from '../camera/probe.ts';
import { measureBounds } from '../camera/shape-bounds.ts';
import type { Random } from '../math/random.ts';
import { getQuantile } from '../math/scalars.ts';
import type { MandelboxPreset } from '../presets/preset.ts';
import type { SurfaceSearch } from '../renderers/probes/gpu-prober.ts';
import { proposeCloserPoses } from './pose-proposals.ts';

export interface ViewSearchContext {
  preset: MandelboxPreset;
  aspect: number;
  up: Vector3;
  random: Random;
  createProbe(pose: Pose): Probe;
}

export type PoseSampler = (count: number) => Pose[];

const CUBE_FACE = { grid: { width: 16, height: 16 }, planeSize: { width: 2, height: 2 }, pixelSize: 0 };
/** In typical depths, which are those of the nearer hits around the camera. */
const MAX_NEAR_DISTANCE = 4;
const TYPICAL_DEPTH_QUANTILE = 0.4;
/** The range of the fraction of a ray's free length that the camera advances. */
const ADVANCE_FRACTIONS = [0.1, 0.92] as const;
/** Otherwise the camera moves in any direction, which is mostly away from a shape that it sees from outside. */
const APPROACH_PROBABILITY = 0.7;
const OVERVIEW_COUNT = 12;
const OVERVIEW_FILLS = [0.9, 1.6] as const;
/** The origin of an unbounded shape is probed from this many distances. */
const UNBOUNDED_DISTANCE_COUNT = 4;

interface ProbeRay {
  image: DepthImage;
  rayIndex: number;
  depth: number;
}

/** Poses in the line of sight of `pose`, which look at a surface near it. */
export function* createNearPoseSampler(
  pose: Pose,
  { up, random, createProbe }: ViewSearchContext,
): SurfaceSearch<PoseSampler> {
  const { position } = pose;
  const faces = range(6).map((faceIndex) => {
    const direction = new Vector3().setComponent(faceIndex % 3, faceIndex < 3 ? 1 : -1);
    const { orientation } = createLookAtPose(
      new Vector3(),
      direction,
      new Vector3(direction.z, direction.x, direction.y),
    );
    return { ...createProbe({ position, orientation }), ...CUBE_FACE };
  });
  const images = yield [createProbe(pose), ...faces];
  const rays = images.flatMap((image) =>
    Array.from(image.depths, (depth, rayIndex): ProbeRay => ({ image, rayIndex, depth })),
  );
  const hits = rays.filter(({ depth }) => depth > 0);
  if (hits.length === 0) return () => [];
  const maxDistance =
    MAX_NEAR_DISTANCE * getQuantile(Float32Array.from(hits, ({ depth }) => depth).sort(), TYPICAL_DEPTH_QUANTILE);
  const nearHits = hits.filter(({ depth }) => depth <= maxDistance);
  return (count) =>
    range(count).map(() => {
      const { image, rayIndex, depth } = random.pickElement(random.nextBoolean(APPROACH_PROBABILITY) ? nearHits : rays);
      const distance =
        Math.min(depth < 0 ? maxDistance / 2 : depth, maxDistance) * random.nextFloat(...ADVANCE_FRACTIONS);
      const target = random.pickElement(nearHits);
      const eye = getProbeDirection(image.probe, rayIndex).multiplyScalar(distance).add(position);
      return createLookAtPose(eye, getHitPoint(target.image, target.rayIndex), up);
    });
}

/** Poses between the shape and overviews of it from random directions. */
export function* createShapePoseSampler({
  preset,
  aspect,
  up,
  random,
  createProbe,
}: ViewSearchContext): SurfaceSearch<PoseSampler> {
  const bounds = yield* measureBounds(preset);
  const overviews = range(OVERVIEW_COUNT).flatMap(() => {
    const { orientation } = createLookAtPose(random.nextDirection(), new Vector3(), up);
    return bounds
      ? fitPose(bounds.points, orientation, getPlaneSize(preset.camera, aspect), random.nextFloat(...OVERVIEW_FILLS))
      : listUnboundedPoses(orientation).slice(0, UNBOUNDED_DISTANCE_COUNT);
  });
  const images = (yield overviews.map(createProbe)).filter(({ depths }) => depths.some((depth) => depth > 0));
  return (count) =>
    range(images.length > 0 ? count : 0).flatMap(() => proposeCloserPoses(random.pickElement(images), 1, up, random));
}
