import { range } from 'es-toolkit';
import { Quaternion } from 'three/src/math/Quaternion.js';
import type { Vector3 } from 'three/src/math/Vector3.js';
import { computeCameraDistance } from '../camera/camera-distance.ts';
import { getOrientation, toVector3, withCamera, type Position } from '../camera/pose.ts';
import { InputError } from '../parameters/input-error.ts';
import { getAnimation, type Animation } from '../presets/animation.ts';
import type { MandelboxPreset } from '../presets/preset.ts';

const PERIOD_SECONDS = 12;
/** With this many, the curve through the keys is within a thousandth of a circle. */
const KEY_COUNT = 24;

/** Returns a loop in which the camera circles `up` through the origin, so that the shape appears to turn. */
export function createTurntable(preset: MandelboxPreset, up: Vector3): Animation {
  const keyframes = range(KEY_COUNT + 1).map((index) => {
    const rotation = new Quaternion().setFromAxisAngle(up, (2 * Math.PI * (index % KEY_COUNT)) / KEY_COUNT);
    const position = toVector3(preset.camera.position).applyQuaternion(rotation).toArray().map(String) as Position;
    const camera = { position, quaternion: rotation.multiply(getOrientation(preset.camera)).toArray() };
    if (computeCameraDistance(withCamera(preset, camera)).isInside && preset.marching.side === 'outside')
      throw new InputError('A turntable would take this camera through the solid. Back out, or frame the shape.');
    return { time: (PERIOD_SECONDS * index) / KEY_COUNT, camera, easing: { 'camera.position': 'linear' as const } };
  });
  return { ...getAnimation(preset), loop: true, keyframes };
}
