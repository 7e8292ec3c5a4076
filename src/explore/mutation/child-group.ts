// The children of a generation form groups, each of which shares its formulas and therefore its shaders.
import { range } from 'es-toolkit';
import { getShapeKey } from '../../formulas/3d/distance.ts';
import type { Random } from '../../math/random.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';
import type { ScoredView } from '../view-score.ts';
import type { MutationSettings } from './settings.ts';
import { listValueMutations } from './shape-values.ts';
import { selectBestPool, ShapePool, type ShapeSearchContext } from './shape-pool.ts';
import { getShapeExportError, mutateStructure } from './slot-structure.ts';

const GROUP_PATTERNS = { values: [0], structures: [1, 2, 3], both: [0, 1, 0, 2, 0, 3] };
/** The sets of competing structures that a group tries. */
const MAX_STRUCTURE_ATTEMPTS = 3;

export const allowsStructures = (parent: MandelboxPreset, { targets }: MutationSettings): boolean =>
  targets.includes('formulas') && !parent.distanceFunction;

/** The group of each child, cyclically, or undefined if the shape may not change. Group 0 has the parent's formulas. */
export function getGroupPattern(parent: MandelboxPreset, settings: MutationSettings): number[] | undefined {
  const changesValues = listValueMutations(parent, settings).length > 0;
  if (!allowsStructures(parent, settings)) return changesValues ? GROUP_PATTERNS.values : undefined;
  const keepsFormulas = changesValues && !(settings.requiresMandelbulb3d && getShapeExportError(parent));
  return keepsFormulas ? GROUP_PATTERNS.both : GROUP_PATTERNS.structures;
}

export class ChildGroup {
  private readonly views: ScoredView[] = [];
  private readonly parent: MandelboxPreset;
  private readonly childCount: number;
  private readonly context: ShapeSearchContext;
  private readonly random: Random;

  constructor(parent: MandelboxPreset, childCount: number, context: ShapeSearchContext, random: Random) {
    this.parent = parent;
    this.childCount = childCount;
    this.context = context;
    this.random = random;
  }

  /**
   * Returns the views of up to `childCount` shapes. With `usedKeys`, the shape keys that other groups have taken, it
   * prefers new formulas. Either kind makes up for a shortage of the other.
   */
  async findViews(usedKeys?: Set<string>): Promise<ScoredView[]> {
    if (usedKeys) await this.addNewStructures(usedKeys, 1);
    else await this.addParentStructure();
    // Groups get here in no fixed order, so sharing their keys would make a seed's result vary.
    await this.addNewStructures(new Set([getShapeKey(this.parent)]), MAX_STRUCTURE_ATTEMPTS - 1);
    if (usedKeys) await this.addParentStructure();
    return this.views;
  }

  private get missingCount(): number {
    return this.childCount - this.views.length;
  }

  private async addNewStructures(usedKeys: Set<string>, attemptCount: number): Promise<void> {
    const { parent, context, random } = this;
    if (!allowsStructures(parent, context.settings)) return;
    for (let attempt = 0; attempt < attemptCount && this.missingCount > 0; attempt++) {
      const pools = range(context.effort.structureCount)
        .flatMap(() => mutateStructure(parent, context.settings, usedKeys, random) ?? [])
        .map((structure) => new ShapePool(structure, context, random.createChild()));
      const pool = await selectBestPool(pools, this.missingCount);
      if (pool?.computeScore(1)) this.views.push(...(await pool.selectChildren(this.missingCount)));
    }
  }

  private async addParentStructure(): Promise<void> {
    const { parent, context, random } = this;
    // The interior of a shape can vanish, and its exterior is then the only view.
    for (const side of new Set([parent.marching.side, 'outside' as const])) {
      if (this.missingCount === 0) return;
      const pool = new ShapePool({ preset: { ...parent, marching: { ...parent.marching, side } } }, context, random);
      this.views.push(...(await pool.selectChildren(this.missingCount)));
    }
  }
}
