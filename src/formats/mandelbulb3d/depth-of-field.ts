// Mandelbulb3D blurs the finished image by a radius that depends on depth. The studio samples a thin lens. Both are
// proportional to 1 − focus / depth, apart from the offset of the start plane.
import { clamp } from 'es-toolkit';
import { getImagePlaneHeight } from '../../camera/projection.ts';
import { roundSignificant, toRadians } from '../../math/scalars.ts';
import { lightingParameter, type Lighting } from '../../presets/mandelbox/lighting.ts';
import { readCamera } from './camera.ts';
import { depthOfFieldStruct, headerStruct } from './layout.ts';

type DepthOfField = Lighting['depthOfField'];

/** By `passMode`: the radius of the combined passes per unit of the aperture. */
const RADIUS_PER_APERTURE = [0.5, 0.45, 0.38, 0.38];
const APERTURE_RANGE = [0.0001, 2] as const;
const MAX_RADIUS_RANGE = [0.1, 1000] as const;
/** An export limits the blur of near surfaces to this multiple of that at infinity, which bounds its cost. */
const MAX_RADIUS_RATIO = 4;

const { aperture: apertureParameter, focus: focusParameter } = lightingParameter.fields.depthOfField.fields;

/** Returns the lengths that the blur depends on, in the file's unit. */
function measureStartPlane(file: Uint8Array): { near: number; width: number; getFrameHeight(length: number): number } {
  const camera = readCamera(file);
  const { width, height } = headerStruct.get(file);
  const planeHeight = camera.near * getImagePlaneHeight(camera);
  return {
    near: camera.near,
    width: (planeHeight * width) / height,
    getFrameHeight: (length) => planeHeight + length * Math.max(0, toRadians(camera.fov)),
  };
}

/** The range between the file's two focus distances is sharp. A lens has none, so it gets the same blur at infinity. */
export function readDepthOfField(file: Uint8Array): Partial<DepthOfField> {
  const { enabled, passMode, aperture, maxRadius, focusDistances } = depthOfFieldStruct.get(file);
  if (!enabled) return {};
  const { near, width, getFrameHeight } = measureStartPlane(file);
  const [first, second] = focusDistances.map((distance) => Math.max(0, distance || 0) * width) as [number, number];
  const weight = getFrameHeight(first) / getFrameHeight(second);
  const length = (first + weight * second) / (1 + weight);
  const sharpFraction = 1 - getFrameHeight(length) / getFrameHeight(Math.max(first, second));
  const slope = (RADIUS_PER_APERTURE[passMode]! * clamp(aperture || 0, ...APERTURE_RANGE)) / getFrameHeight(length);
  const maxBlur = clamp(maxRadius || 0, ...MAX_RADIUS_RANGE) / headerStruct.get(file).height;
  const blur = Math.min(slope * (near + length) * (1 - sharpFraction), maxBlur);
  return {
    enabled,
    aperture: Math.min(roundSignificant(100 * blur, 4), apertureParameter.max),
    focus: clamp(roundSignificant(near + length, 6), focusParameter.inner.min, focusParameter.inner.max),
  };
}

/** `file` must hold the camera. `focus` is in its unit. */
export function writeDepthOfField(file: Uint8Array, { enabled, aperture }: DepthOfField, focus: number): void {
  if (!enabled || aperture === 0) return depthOfFieldStruct.set(file, { enabled: false });
  const { near, width, getFrameHeight } = measureStartPlane(file);
  const [length, blur] = [Math.max(0, focus - near), aperture / 100];
  depthOfFieldStruct.set(file, {
    enabled,
    passMode: 0,
    focusDistances: [length / width, length / width],
    aperture: clamp((blur * getFrameHeight(length)) / (near + length) / RADIUS_PER_APERTURE[0]!, ...APERTURE_RANGE),
    maxRadius: clamp(MAX_RADIUS_RATIO * blur * headerStruct.get(file).height, ...MAX_RADIUS_RANGE),
  });
}
