import { isEqual } from 'es-toolkit';
import { computeDistance, getOrientation, toVector3 } from './pose.ts';
import { getVerticalFov } from './projection.ts';
import type { ResolvedView3D } from './resolved-view.ts';

/** As a fraction of the vertical field of view. */
const MAX_ROTATION = 0.25;
/** As a fraction of the value, or of 1 for a value below that. */
const MAX_PARAMETER_CHANGE = 0.1;

function isNearlyEqual(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a === 'number' && typeof b === 'number') {
    return Math.abs(a - b) <= MAX_PARAMETER_CHANGE * Math.max(1, Math.abs(a));
  }
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return false;
  return Object.keys({ ...a, ...b }).every((key) => isNearlyEqual(Reflect.get(a, key), Reflect.get(b, key)));
}

/** The parameters, other than the camera's pose, that determine how many steps a ray takes. */
function getMarchParameters({ preset }: ResolvedView3D): unknown[] {
  const { formulas, julia, hybrid, bailout, fourthDimension, distanceFunction, marching, cut, camera } = preset;
  const { fov, lens, near, far } = camera;
  const logarithms = [marching.hitEpsilon, marching.stepSize, fov || 1].map(Math.log);
  return [
    formulas,
    julia,
    hybrid,
    bailout,
    fourthDimension,
    distanceFunction,
    marching,
    cut,
    lens,
    near,
    far,
    logarithms,
  ];
}

function isPoseContinuous(previous: ResolvedView3D, next: ResolvedView3D): boolean {
  const [from, to] = [previous.preset.camera, next.preset.camera];
  const rotation = getOrientation(from).angleTo(getOrientation(to));
  // The CPU has no distance estimate for a distance function, so the distance to the origin gives the scale.
  const getScale = ({ surfaceDistance, preset: { camera } }: ResolvedView3D): number =>
    Math.max(surfaceDistance ?? MAX_PARAMETER_CHANGE * toVector3(camera.position).length(), camera.near);
  return (
    rotation <= MAX_ROTATION * getVerticalFov(from) &&
    previous.isInside === next.isInside &&
    computeDistance(from.position, to.position) <= 2 * Math.min(getScale(previous), getScale(next))
  );
}

/** Whether `next` is one step of a flight or a slider drag from `previous`, so that its cost per pixel is similar. */
export const isContinuousChange = (previous: ResolvedView3D, next: ResolvedView3D): boolean =>
  isNearlyEqual(getMarchParameters(previous), getMarchParameters(next)) && isPoseContinuous(previous, next);

/** Whether `next` is one step of a flight from `previous`, and shows the same scene through the same lens. */
export function isCameraMotion(previous: ResolvedView3D, next: ResolvedView3D): boolean {
  const omitPose = ({ preset, frame }: ResolvedView3D): unknown => {
    const { fov, lens } = preset.camera;
    return { ...preset, camera: { fov, lens }, frame };
  };
  return isEqual(omitPose(previous), omitPose(next)) && isPoseContinuous(previous, next);
}
