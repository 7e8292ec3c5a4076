// Finds a view of each candidate shape: first from a few poses that resemble the parent's, and then from closer ones.
import { maxBy } from 'es-toolkit';
import type { Sphere, Vector3 } from 'three';
import { fitPose, listUnboundedPoses } from '../../camera/framing.ts';
import { getNearPlaneCentre, getOrientation, toVector3 } from '../../camera/pose.ts';
import { getPlaneSize, type Pose } from '../../camera/probe.ts';
import { measureBounds, type ShapeBounds } from '../../camera/shape-bounds.ts';
import { getUpAxis } from '../../formats/mandelbulb3d/imported-view.ts';
import type { Random } from '../../math/random.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';
import type { SurfaceSearch } from '../../renderers/probes/gpu-prober.ts';
import { proposeCloserPoses, proposeOrbitPoses, proposeTurnedPoses } from '../pose-proposals.ts';
import { computeDifference, computeRamp } from '../selection.ts';
import { createScoringProbe, scoreView, type ScoredView } from '../view-score.ts';

/** What the views of the children are compared with. */
export interface ParentView {
  pose: Pose;
  view: ScoredView;
  /** Undefined for an unbounded shape. */
  sphere?: Sphere;
  up: Vector3;
  aspect: number;
}

/** The fractions of the frame that a whole shape spans. Above 1 it is cropped. */
const FILLS = { whole: 0.85, cropped: 1.6 };
const UNBOUNDED_POSE_COUNT = 3;
/** The score falls by a factor of e over this difference in cropping, so a child is framed much like its parent. */
const CROPPING_TOLERANCE = 0.7;
/** The differences from the parent's signature between which a shape goes from unchanged to new. */
const NOVELTY_RANGE = [0.05, 0.5] as const;

export interface ShapeView extends ScoredView {
  /** The factor of the score for how much the shape differs from the parent's. */
  novelty: number;
}

function* measureExterior(preset: MandelboxPreset): SurfaceSearch<ShapeBounds | undefined> {
  return preset.marching.side === 'outside' ? yield* measureBounds(preset) : undefined;
}

export function* measureParent(preset: MandelboxPreset, aspect: number): SurfaceSearch<ParentView> {
  const position = toVector3(getNearPlaneCentre(preset.camera));
  const pose = { position, orientation: getOrientation(preset.camera) };
  const [image] = yield [createScoringProbe(preset, pose, aspect)];
  const bounds = yield* measureExterior(preset);
  return { pose, view: scoreView(image!), sphere: bounds?.sphere, up: getUpAxis(preset), aspect };
}

/** The first pose corresponds to the parent's. */
function listInitialPoses(preset: MandelboxPreset, bounds: ShapeBounds | undefined, parent: ParentView): Pose[] {
  const { position, orientation } = parent.pose;
  if (preset.marching.side !== 'outside') return [parent.pose];
  if (!bounds) return [parent.pose, ...listUnboundedPoses(orientation).slice(0, UNBOUNDED_POSE_COUNT)];
  const planeSize = getPlaneSize(preset.camera, parent.aspect);
  const { center, radius } = parent.sphere ?? bounds.sphere;
  const offset = position
    .clone()
    .sub(center)
    .multiplyScalar(bounds.sphere.radius / radius);
  return [
    { position: offset.add(bounds.sphere.center), orientation },
    ...Object.values(FILLS).map((fill) => fitPose(bounds.points, orientation, planeSize, fill)),
  ];
}

function* scorePoses(preset: MandelboxPreset, poses: Pose[], parent: ParentView): SurfaceSearch<ScoredView[]> {
  const images = yield poses.map((pose) => createScoringProbe(preset, pose, parent.aspect));
  const { coverage, cropping } = parent.view.features;
  return images.map(scoreView).map((view) => {
    const difference = coverage > 0 ? Math.abs(view.features.cropping - cropping) : 0;
    return { ...view, score: view.score * Math.exp(-difference / CROPPING_TOLERANCE) };
  });
}

const selectBestView = <View extends ScoredView>(views: View[]): View => maxBy(views, ({ score }) => score)!;

const applyNovelty = (view: ScoredView, novelty: number): ShapeView => ({
  ...view,
  novelty,
  score: novelty * view.score,
});

/** The best view of `preset` in the parent's direction. */
export function* findInitialView(preset: MandelboxPreset, parent: ParentView): SurfaceSearch<ShapeView> {
  const views = yield* scorePoses(preset, listInitialPoses(preset, yield* measureExterior(preset), parent), parent);
  const novelty = computeRamp(computeDifference(views[0]!, parent.view), ...NOVELTY_RANGE, 0.2);
  return applyNovelty(selectBestView(views), novelty);
}

/** The best of `view` and `poseCount` poses near it. */
export function* refineView(
  view: ShapeView,
  poseCount: number,
  parent: ParentView,
  random: Random,
): SurfaceSearch<ShapeView> {
  const { image, novelty } = view;
  const lateralCount = Math.floor(poseCount / 4);
  const poses = [
    ...proposeCloserPoses(image, poseCount - 2 * lateralCount, parent.up, random),
    ...proposeTurnedPoses(image.probe, lateralCount, parent.up, random),
    ...proposeOrbitPoses(image, lateralCount, parent.up, random),
  ];
  const views = yield* scorePoses(image.probe.preset, poses, parent);
  return selectBestView([view, ...views.map((candidate) => applyNovelty(candidate, novelty))]);
}
