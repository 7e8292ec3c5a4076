import { getQuantile, roundSignificant } from '../math/scalars.ts';
import type { Camera } from '../presets/mandelbox/camera.ts';
import type { MandelboxPreset } from '../presets/preset.ts';
import { translatePosition, type Position } from './pose.ts';
import { getProbeLens, sortHitDepths, type DepthImage } from './probe.ts';

/** The position and the unit length, in world space, of the coordinates of a probe. */
export interface ProbeSpace {
  origin: Position;
  unit: number;
}

export const WORLD_SPACE: ProbeSpace = { origin: ['0', '0', '0'], unit: 1 };

/** Mandelbulb3D's rules derive the hit epsilon from the near distance, and its fog from the far distance. */
const NEAR_PER_MIN_DEPTH = 0.4;
const FAR_PER_MAX_DEPTH = 2.5;

/** The preset of `image` with the camera of its probe, and with near, far and focus distances that suit its depths. */
export function adoptProbeCamera(image: DepthImage, { origin, unit }: ProbeSpace = WORLD_SPACE): MandelboxPreset {
  const { preset, position, orientation } = image.probe;
  const { camera, lighting, marching } = preset;
  const depths = sortHitDepths(image);
  const [minDepth, maxDepth] = [unit * depths[0]!, unit * getQuantile(depths, 0.95)];
  const followsMandelbulb3d = marching.mandelbulb3d !== undefined || lighting.model === 'mandelbulb3d';
  const adopted: Camera = {
    ...getProbeLens(camera),
    position: translatePosition(origin, position.clone().multiplyScalar(unit), minDepth),
    quaternion: orientation.toArray(),
    near: followsMandelbulb3d && camera.near > 0 ? roundSignificant(NEAR_PER_MIN_DEPTH * minDepth) : 0,
    far: followsMandelbulb3d && camera.far !== 'auto' ? roundSignificant(FAR_PER_MAX_DEPTH * maxDepth) : 'auto',
  };
  return {
    ...preset,
    camera: { ...camera, ...adopted },
    lighting: { ...lighting, depthOfField: { ...lighting.depthOfField, focus: 'auto' } },
  };
}
