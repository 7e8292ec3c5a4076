// Searches one shape for well-composed views: random poses first, then poses closer to what the best ones show.
import { maxBy } from 'es-toolkit';
import { Vector3 } from 'three';
import { createDistanceQuery } from '../camera/collision.ts';
import { getNearPlaneCentre, getOrientation, subtractPositions } from '../camera/pose.ts';
import { adoptProbeCamera, WORLD_SPACE, type ProbeSpace } from '../camera/probe-camera.ts';
import { listHitIndices, type Pose } from '../camera/probe.ts';
import { resolveView3D } from '../camera/resolved-view.ts';
import { getUpAxis } from '../formats/mandelbulb3d/imported-view.ts';
import { CHANNEL_COUNT, CHANNELS } from '../materials/mandelbox/probes/probe-kernel.ts';
import { combineSearches } from '../math/search.ts';
import { InputError } from '../parameters/input-error.ts';
import { DEFAULT_IMAGE } from '../presets/image.ts';
import { getLightDirection } from '../presets/mandelbox/lighting.ts';
import { isGpuOnly } from '../presets/mandelbox/shader-code.ts';
import type { MandelboxPreset } from '../presets/preset.ts';
import type { SurfaceImage, SurfaceSearch } from '../renderers/probes/gpu-prober.ts';
import { createRoundTimer } from './effort.ts';
import { proposeCloserPoses, proposeTurnedPoses } from './pose-proposals.ts';
import {
  createShapePoseSampler,
  createNearPoseSampler,
  type PoseSampler,
  type ViewSearchContext,
} from './pose-samplers.ts';
import type { SearchRequest } from './search-request.ts';
import { computeRamp, selectDiverse } from './selection.ts';
import { createScoringProbe, scoreView, type ScoredView } from './view-score.ts';

export type ViewScope = 'near' | 'anywhere';

const NO_VIEW_MESSAGES: Record<ViewScope, string> = {
  near: 'no surface is visible near the camera: search the whole shape instead',
  anywhere: 'this shape has no surface to show',
};

/** The length of a ray in a perturbed view, in distances from its camera to the surface. */
const DEEP_FAR = 1e6;
/** This many times the required number of views are polished, since the CPU may reject some. */
const FINALIST_RATIO = 1.5;
/** The further rounds in which a search can make up for unusable views. */
const EXTRA_ROUND_COUNT = 4;

/** Front light is flat, and back light is dark. */
function scoreSunlight(image: SurfaceImage): number {
  const { preset, orientation } = image.probe;
  const { sun } = preset.lighting;
  if (preset.shading === 'headlight' || sun.point || !sun.enabled) return 1;
  const [direction, normal] = [getLightDirection(sun), new Vector3()];
  if (sun.followsCamera) direction.applyQuaternion(orientation);
  const hitIndices = listHitIndices(image);
  let sum = 0;
  for (const index of hitIndices)
    sum += Math.max(0, normal.fromArray(image.channels, index * CHANNEL_COUNT + CHANNELS.normal).dot(direction) || 0);
  const meanCosine = sum / hitIndices.length || 0;
  return computeRamp(meanCosine, 0.1, 0.4, 0.4) * computeRamp(meanCosine, 0.8, 0.5, 0.6);
}

function* scorePoses(poses: Pose[], { createProbe }: ViewSearchContext): SurfaceSearch<ScoredView[]> {
  return (yield poses.map(createProbe))
    .map(scoreView)
    .map((view) => ({ ...view, score: view.score * scoreSunlight(view.image) }));
}

function* polishView(view: ScoredView, poseCount: number, context: ViewSearchContext): SurfaceSearch<ScoredView> {
  const poses = proposeTurnedPoses(view.image.probe, poseCount, context.up, context.random);
  return maxBy([view, ...(yield* scorePoses(poses, context))], ({ score }) => score)!;
}

function* searchViews(
  samplePoses: PoseSampler,
  { count, effort }: SearchRequest,
  context: ViewSearchContext,
): SurfaceSearch<ScoredView[]> {
  const { preset, up, random } = context;
  const views: ScoredView[] = [];
  const hasTimeForRound = createRoundTimer(effort.timeoutMilliseconds);
  for (let roundIndex = 0; roundIndex < effort.maxRoundCount + EXTRA_ROUND_COUNT; roundIndex++) {
    const best = selectDiverse(views, count);
    const isComplete = best.length === count && best.every(({ isPresentable }) => isPresentable);
    if (isComplete && !(roundIndex < effort.maxRoundCount && hasTimeForRound())) break;
    // No path can be planned inside the solid, so there every view must be in the camera's line of sight.
    const descends = roundIndex % 2 === 1 && best.length > 0 && preset.marching.side === 'outside';
    const poses = descends
      ? best.flatMap(({ image }) => proposeCloserPoses(image, effort.poseCount / 2, up, random))
      : samplePoses((count * effort.poseCount) / 2);
    views.push(...(yield* scorePoses(poses, context)));
  }
  const finalists = selectDiverse(views, Math.ceil(FINALIST_RATIO * count));
  return yield* combineSearches(finalists.map((view) => polishView(view, Math.floor(effort.poseCount / 4), context)));
}

/** Returns up to `request.count` copies of `source` with new cameras, best first. */
export async function findViews(
  source: MandelboxPreset,
  scope: ViewScope,
  request: SearchRequest,
): Promise<MandelboxPreset[]> {
  const { count, aspect, random, prober, signal } = request;
  const side = scope === 'near' ? source.marching.side : 'outside';
  const preset = { ...source, marching: { ...source.marching, side } };
  request.thumbnails.precompile(preset, signal);
  const view = resolveView3D(preset, DEFAULT_IMAGE);
  const deepView = scope === 'near' && view.isDeep ? view : undefined;
  const space: ProbeSpace = deepView ? { origin: preset.camera.position, unit: deepView.unit } : WORLD_SPACE;
  const context: ViewSearchContext = {
    preset,
    aspect,
    up: getUpAxis(preset),
    random,
    createProbe(pose) {
      const probe = createScoringProbe(preset, pose, aspect);
      return deepView ? { ...probe, far: Math.min(DEEP_FAR, probe.far / space.unit) } : probe;
    },
  };
  const position = new Vector3(...subtractPositions(getNearPlaneCentre(preset.camera), space.origin));
  const pose = { position: position.divideScalar(space.unit), orientation: getOrientation(preset.camera) };
  const options = { signal, deepView };
  const samplePoses = await prober.run(
    scope === 'near' ? createNearPoseSampler(pose, context) : createShapePoseSampler(context),
    options,
  );
  const views = await prober.run(searchViews(samplePoses, request, context), options);

  const queryDistance = createDistanceQuery(preset);
  const isFree = ({ image }: ScoredView): boolean =>
    side !== 'outside' || isGpuOnly(preset) || queryDistance(adoptProbeCamera(image, space).camera.position).isFree;
  const selected = selectDiverse(
    views.filter((view) => view.isPresentable && isFree(view)),
    count,
  );
  if (selected.length === 0) throw new InputError(NO_VIEW_MESSAGES[scope]);
  return selected.map(({ image }) => adoptProbeCamera(image, space));
}
