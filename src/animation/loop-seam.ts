// Decides which lanes would jump from a loop's last frame to its first.
import { ExactDecimal, LowPrecisionDecimal } from '../bignum/decimal.ts';
import { computeCameraDistance } from '../camera/camera-distance.ts';
import { computeDistance, getOrientation } from '../camera/pose.ts';
import { getAtPath } from '../parameters/paths.ts';
import { findParameter } from '../presets/find-parameter.ts';
import type { MandelboxPreset, MandelbrotPreset, Preset } from '../presets/preset.ts';
import { hasSameValues, type Lane } from './lanes.ts';

/** In radians, view radii or distances to the surface. It absorbs the rounding errors of computed keyframes. */
const VIEW_TOLERANCE = 1e-6;
/** In turns for a periodic number, and otherwise relative to the lane's largest value. */
const NUMBER_TOLERANCE = 1e-9;

const PALETTE_OFFSET_IDS = ['look.offset', 'lighting.surface.offset'];

/** Returns the lanes whose last key shows another image than `start`, except those that are meant to jump back. */
export const findOpenLanes = (lanes: Lane[], start: Preset): Lane[] =>
  lanes.filter((lane) => lane.keys.at(-2)?.easing !== 'repeating' && !endsAtStart(lane, start));

function endsAtStart({ id, keys }: Lane, start: Preset): boolean {
  const { preset: end } = keys.at(-1)!;
  if (hasSameValues(id, start, end)) return true;
  if (id === 'view.radius') return hasSameView(start as MandelbrotPreset, end as MandelbrotPreset);
  if (id === 'camera.position') return hasSamePose(start as MandelboxPreset, end as MandelboxPreset);
  const getComponents = (preset: Preset): unknown[] => [getAtPath(preset, id.split('.'))].flat();
  const [from, to] = [getComponents(start), getComponents(end)];
  if (![...from, ...to].every((value) => typeof value === 'number')) return false;
  const period = getPeriod(id, start);
  const scale =
    period ?? Math.max(...keys.flatMap(({ preset }) => getComponents(preset).map((value) => Math.abs(Number(value)))));
  return from.every((value, index) => {
    const change = (Number(to[index]) - Number(value)) / scale;
    return Math.abs(period ? change - Math.round(change) : change) < NUMBER_TOLERANCE;
  });
}

/** An angle is a parameter whose slider spans 360. */
function getPeriod(id: string, preset: Preset): number | undefined {
  if (PALETTE_OFFSET_IDS.includes(id)) return 1;
  const parameter = findParameter(preset, id.split('.'));
  const [min, max] = (parameter && 'slider' in parameter && parameter.slider) || [0, 0];
  return max - min === 360 ? 360 : undefined;
}

function hasSameView({ view: a }: MandelbrotPreset, { view: b }: MandelbrotPreset): boolean {
  const tolerance = LowPrecisionDecimal.mul(a.radius, VIEW_TOLERANCE);
  return (['re', 'im', 'radius'] as const).every((name) => ExactDecimal.sub(a[name], b[name]).abs().lte(tolerance));
}

const hasSamePose = (a: MandelboxPreset, b: MandelboxPreset): boolean =>
  getOrientation(a.camera).angleTo(getOrientation(b.camera)) <= VIEW_TOLERANCE &&
  computeDistance(a.camera.position, b.camera.position) <=
    VIEW_TOLERANCE * (computeCameraDistance(a).surfaceDistance || 1);
