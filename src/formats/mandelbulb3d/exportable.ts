// Export preconditions. They are inexpensive enough to evaluate on every frame.
import { Vector3 } from 'three/src/math/Vector3.js';
import { getFormula } from '../../formulas/3d/registry.ts';
import type { Size } from '../../math/geometry.ts';
import { getSingleMandelbox, getHybridParts } from '../../formulas/3d/shape.ts';
import { DEFAULT_IMAGE } from '../../presets/image.ts';
import { getImagePlaneHeight } from '../../camera/projection.ts';
import { getCameraPosition, computeFarDistance, computeCameraDistance } from '../../camera/camera-distance.ts';
import { computeCameraClipHeights } from '../../camera/clip-planes.ts';
import type { Camera } from '../../presets/mandelbox/camera.ts';
import type { MandelboxPreset, Preset } from '../../presets/preset.ts';
import { computeStepWidth, type Pose } from './camera.ts';
import { MAX_FILE_IMAGE_SIZE } from './layout.ts';
import { AXES, getClippedSide } from './marching.ts';
import { getUnitLength } from './unit-length.ts';

/** Adjacent ray origins must be several f64 ulps apart. */
const MIN_RELATIVE_STEP = 1e-15;

/** For a camera inside the solid, where the distance estimate is invalid. */
const FALLBACK_SURFACE_DISTANCE = 1e-4;

/** Whether the `fullDetail` option affects the export of `preset`. */
export const hasDetailChoice = (preset: Preset): boolean =>
  preset.scene === 'mandelbox' && !preset.distanceFunction && getSingleMandelbox(preset) !== undefined;

export const getExportSize = (preset: Preset): Size => preset.image ?? DEFAULT_IMAGE;

/** Returns a near distance at which the whole start plane is well within `freeDistance` of the camera. */
export function computeNearForFreeDistance(freeDistance: number, camera: Camera, { width, height }: Size): number {
  const cornerRatio = Math.hypot(1, (getImagePlaneHeight(camera) / 2) * Math.hypot(1, width / height));
  return freeDistance / Math.max(4, 2 * cornerRatio);
}

/** Returns a near distance at which the whole start plane is outside the solid. */
function computeNearDistance(preset: MandelboxPreset, size: Size): number {
  const { camera, marching } = preset;
  if (camera.near > 0) return camera.near;
  const clipHeights = computeCameraClipHeights(preset);
  const { surfaceDistance = 0, isInside } = computeCameraDistance(preset);
  // Only a single Mandelbox's estimate is a lower bound, and only from outside.
  const isLowerBound = getSingleMandelbox(preset) && !(isInside && marching.side !== 'outside');
  const conservativeDistance = isInside ? 0 : Math.min(surfaceDistance, 1) * Math.min(1, marching.stepSize);
  const freeDistance = isLowerBound ? surfaceDistance : conservativeDistance || FALLBACK_SURFACE_DISTANCE;
  return computeNearForFreeDistance(Math.max(0, freeDistance, ...clipHeights), camera, size);
}

export function computePose(preset: MandelboxPreset, size: Size): Pose {
  const unit = getUnitLength(preset);
  const eye = new Vector3(...getCameraPosition(preset)).divideScalar(unit);
  return {
    ...preset.camera,
    eye,
    near: computeNearDistance(preset, size) / unit,
    far: computeFarDistance(preset) / unit,
  };
}

/** Returns a warning that names the slots that the hybrid mode does not use, which an export omits. */
export function collectOmittedSlotWarnings(preset: MandelboxPreset): string[] {
  const usedSlots = getHybridParts(preset).flatMap((part) => part.slots);
  const names = preset.formulas.flatMap((slot, index) =>
    slot.bypass || usedSlots.includes(slot) ? [] : `slot ${index + 1} (${getFormula(slot).name})`,
  );
  return names.length > 0
    ? [`Not exported, because Interpolate uses only the first two slots: ${names.join(', ')}.`]
    : [];
}

/** Returns the reason that Mandelbulb3D cannot reproduce the image, or undefined if it can. */
export function getExportError(preset: Preset, size: Size = getExportSize(preset)): string | undefined {
  if (preset.scene !== 'mandelbox') return 'Mandelbulb3D draws only 3D views';
  if (preset.distanceFunction) return 'Mandelbulb3D cannot run a typed distance function';
  if (Math.max(size.width, size.height) > MAX_FILE_IMAGE_SIZE)
    return `Mandelbulb3D draws at most ${MAX_FILE_IMAGE_SIZE} pixels a side`;
  const slots = getHybridParts(preset).flatMap((part) => part.slots);
  const unsupportedSlot = slots.find((slot) => slot.id !== 'mandelbox' && !getFormula(slot).mandelbulb3d);
  if (unsupportedSlot) return `Mandelbulb3D has no formula like ${getFormula(unsupportedSlot).name}`;
  const misnamedSlot = slots.find(({ id, name }) => id === 'm3f' && !/^[ -~]{1,31}$/.test(name as string));
  if (misnamedSlot)
    return `Mandelbulb3D stores a formula’s name as at most 31 ASCII characters: rename the file ${misnamedSlot.name}.m3f`;
  if (!getSingleMandelbox(preset) && slots.some(({ id, fixedRadius2 }) => id === 'mandelbox' && fixedRadius2 !== 1)) {
    return 'Mandelbulb3D needs a fixed radius² of 1, except in a lone Mandelbox';
  }
  const reversedAxis = AXES.find(
    (axis) => preset.cut[axis] && preset.cut[axis].removes !== getClippedSide(preset.camera, axis),
  );
  if (reversedAxis)
    return `Mandelbulb3D cuts away the side that the camera looks from: turn towards the face of the ${reversedAxis} cut`;
  const pose = computePose(preset, size);
  if (computeStepWidth(pose, size) > MIN_RELATIVE_STEP * Math.max(1, pose.eye.length())) return undefined;
  return computeCameraDistance(preset).isInside
    ? 'the camera is inside the solid'
    : 'the camera is nearer the surface than Mandelbulb3D’s doubles can resolve';
}
