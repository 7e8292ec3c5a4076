// Searches the mutations of one slot structure for the best shapes and their views.
import { maxBy, range, sumBy } from 'es-toolkit';
import { computeCameraDistance } from '../../camera/camera-distance.ts';
import { adoptProbeCamera } from '../../camera/probe-camera.ts';
import { getExportError } from '../../formats/mandelbulb3d/exportable.ts';
import type { Random } from '../../math/random.ts';
import { combineSearches } from '../../math/search.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';
import type { SurfaceSearch } from '../../renderers/probes/gpu-prober.ts';
import { selectDiverse } from '../selection.ts';
import type { ScoredView } from '../view-score.ts';
import { createRoundTimer, type SearchEffort } from '../effort.ts';
import type { MutationSettings } from './settings.ts';
import { findInitialView, refineView, type ParentView, type ShapeView } from './shape-search.ts';
import { applyValueMutations, listSlotMutations, listValueMutations } from './shape-values.ts';
import type { SlotStructure } from './slot-structure.ts';

export interface ShapeSearchContext {
  parent: ParentView;
  settings: MutationSettings;
  effort: SearchEffort;
  /** Called when a pool has been chosen, so that its thumbnails' shader compiles during its search. */
  onStructure(preset: MandelboxPreset): void;
  runSearch<Result>(search: SurfaceSearch<Result>): Promise<Result>;
}

/** This many times the required number of shapes are probed from closer poses. */
const FINALIST_RATIO = 1.5;
/** The factors of the strength in the rounds that make up for unusable shapes: nearer a good parent, or farther from a bad one. */
const EXTRA_ROUND_STRENGTHS = [0.5, 2, 0.1, 2];

/** The probes are in f32 and have a fixed iteration count, so the CPU confirms the camera. */
function isUsable({ image, isPresentable }: ScoredView, { requiresMandelbulb3d }: MutationSettings): boolean {
  if (!isPresentable) return false;
  const child = adoptProbeCamera(image);
  if (child.marching.side === 'outside' && computeCameraDistance(child).isInside) return false;
  return !(requiresMandelbulb3d && getExportError(child));
}

/** The candidates of one slot structure. */
export class ShapePool {
  private readonly views: ShapeView[] = [];
  private readonly structure: SlotStructure;
  private readonly context: ShapeSearchContext;
  private readonly random: Random;
  private roundCount = 0;

  constructor(structure: SlotStructure, context: ShapeSearchContext, random: Random) {
    this.structure = structure;
    this.context = context;
    this.random = random;
  }

  /** Probes one round of shapes for `childCount` children. */
  async probeRound(childCount: number, strengthFactor = 1): Promise<void> {
    const { parent, settings, effort, runSearch } = this.context;
    const { preset, newSlotIndex } = this.structure;
    const mutations = listValueMutations(preset, settings);
    // A new transform can be the identity at its default values.
    const newSlotMutations = newSlotIndex === undefined ? [] : listSlotMutations(preset, newSlotIndex, settings);
    const strength = settings.strength * strengthFactor;
    const createShape = (): MandelboxPreset =>
      [newSlotMutations, mutations].reduce(
        (shape, list) => applyValueMutations(shape, list, strength, this.random),
        preset,
      );
    const searches = range(childCount * effort.shapesPerRound).map(() => findInitialView(createShape(), parent));
    this.roundCount++;
    this.views.push(...(await runSearch(combineSearches(searches))));
  }

  /** The total score of the best `childCount` shapes so far. */
  computeScore(childCount: number): number {
    return sumBy(selectDiverse(this.views, childCount), ({ score }) => score);
  }

  /** Spends the rest of the effort, and returns the views of up to `childCount` shapes. */
  async selectChildren(childCount: number): Promise<ScoredView[]> {
    const { maxRoundCount, timeoutMilliseconds } = this.context.effort;
    this.context.onStructure(this.structure.preset);
    const hasTimeForRound = createRoundTimer(timeoutMilliseconds);
    while (this.roundCount < maxRoundCount && hasTimeForRound()) await this.probeRound(childCount);
    let children = await this.refineBest(childCount);
    for (const strengthFactor of EXTRA_ROUND_STRENGTHS) {
      if (children.length === childCount) break;
      await this.probeRound(childCount, strengthFactor);
      children = await this.refineBest(childCount);
    }
    return children;
  }

  private async refineBest(childCount: number): Promise<ScoredView[]> {
    const { parent, settings, effort, runSearch } = this.context;
    const finalists = selectDiverse(this.views, Math.ceil(FINALIST_RATIO * childCount), [parent.view]);
    const searches = finalists.map((view) => refineView(view, effort.poseCount, parent, this.random));
    const refined = await runSearch(combineSearches(searches));
    const usable = refined.flatMap(
      (view, index) => [view, finalists[index]!].find((candidate) => isUsable(candidate, settings)) ?? [],
    );
    return selectDiverse(usable, childCount, [parent.view]);
  }
}

/** Probes one round of each pool, and returns the best pool. */
export async function selectBestPool(pools: ShapePool[], childCount: number): Promise<ShapePool | undefined> {
  await Promise.all(pools.map((pool) => pool.probeRound(childCount)));
  return maxBy(pools, (pool) => pool.computeScore(childCount));
}
