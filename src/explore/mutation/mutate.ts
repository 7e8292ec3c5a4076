// One generation of a mutation: chooses each child's shape and view, and then its appearance.
import { groupBy, range } from 'es-toolkit';
import { adoptProbeCamera } from '../../camera/probe-camera.ts';
import { getExportError } from '../../formats/mandelbulb3d/exportable.ts';
import { getShapeKey } from '../../formulas/3d/distance.ts';
import { InputError } from '../../parameters/input-error.ts';
import type { MandelboxPreset, Preset } from '../../presets/preset.ts';
import type { SearchRequest } from '../search-request.ts';
import { AppearanceSelector } from './appearance-selector.ts';
import { allowsStructures, ChildGroup, getGroupPattern } from './child-group.ts';
import { mutationTargets, type MutationSettings } from './settings.ts';
import { measureParent } from './shape-search.ts';
import type { ShapeSearchContext } from './shape-pool.ts';
import { getShapeExportError } from './slot-structure.ts';

export interface MutationRequest extends SearchRequest {
  settings: MutationSettings;
  /** Receives the children in the order in which they finish. `index` does not depend on that order. */
  onChild(child: Preset, index: number): void;
}

/** Several groups share the time, and they wait for their shaders in any case. */
const STRUCTURE_TIMEOUT_FACTOR = 2;
const NO_SURFACE_MESSAGE = 'too few variations show a surface: allow more kinds of change, or start from another view';
const NO_EXPORT_MESSAGE = 'too few variations show a surface and can be exported to Mandelbulb3D';

async function mutateShapes(parent: MandelboxPreset, pattern: number[], request: MutationRequest): Promise<void> {
  const { settings, effort, count, aspect, prober, thumbnails, signal } = request;
  const runSearch: ShapeSearchContext['runSearch'] = (search) => prober.run(search, { signal });
  const onStructure = (preset: Preset): void =>
    void (effort.appearanceCount > 1 && thumbnails.precompile(preset, signal));
  if (pattern.includes(0)) onStructure(parent);
  const timeoutFactor = pattern.some(Boolean) ? STRUCTURE_TIMEOUT_FACTOR : 1;
  const context = {
    parent: await runSearch(measureParent(parent, aspect)),
    settings,
    effort: { ...effort, timeoutMilliseconds: timeoutFactor * effort.timeoutMilliseconds },
    onStructure,
    runSearch,
  };
  const usedKeys = new Set([getShapeKey(parent)]);
  async function createGroup([group, indices]: [string, number[]]): Promise<void> {
    const random = request.random.createChild();
    const views = await new ChildGroup(parent, indices.length, context, random).findViews(
      group === '0' ? undefined : usedKeys,
    );
    const appearances = new AppearanceSelector(request, random);
    for (const [index, { image }] of views.entries())
      request.onChild(await appearances.select(adoptProbeCamera(image), image), indices[index]!);
    if (views.length < indices.length)
      throw new InputError(settings.requiresMandelbulb3d ? NO_EXPORT_MESSAGE : NO_SURFACE_MESSAGE);
  }
  const groups = groupBy(range(count), (index) => pattern[index % pattern.length]!);
  await Promise.all(Object.entries(groups).map(createGroup));
}

function assertCanMutate(parent: Preset, settings: MutationSettings, changesShape: boolean): void {
  const labels: Record<string, string> = mutationTargets[parent.scene];
  const isAppearance = (target: string): boolean => ['palette', 'colouring', 'lighting'].includes(target);
  if (!changesShape && !settings.targets.some((target) => target in labels && isAppearance(target)))
    throw new InputError('nothing may change: allow more kinds of change, or unlock a slot');
  if (parent.scene !== 'mandelbox' || !settings.requiresMandelbulb3d) return;
  const replacesFormulas = allowsStructures(parent, settings);
  // A new shape gets a new camera, and new formulas can replace the parent's.
  const reason = changesShape ? !replacesFormulas && getShapeExportError(parent) : getExportError(parent);
  if (reason) throw new InputError(`no variation could be exported: ${reason}`);
}

/** Creates `request.count` children of `source`, without its title and animation. */
export async function mutatePreset(source: Preset, request: MutationRequest): Promise<void> {
  const parent = { ...source, title: undefined, animation: undefined };
  const pattern = parent.scene === 'mandelbox' ? getGroupPattern(parent, request.settings) : undefined;
  assertCanMutate(parent, request.settings, pattern !== undefined);
  if (pattern) return mutateShapes(parent as MandelboxPreset, pattern, request);
  const appearances = new AppearanceSelector(request, request.random);
  const children = [];
  for (const _ of range(request.count)) children.push(await appearances.select(parent));
  // Reported last, because a thumbnail between two scoring renders would make each of them iterate a 2D view again.
  children.forEach((child, index) => request.onChild(child, index));
}
