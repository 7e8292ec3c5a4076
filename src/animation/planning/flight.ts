import { sumBy } from 'es-toolkit';
import { placeCameraAtNearPlane } from '../../camera/pose.ts';
import { lerp } from '../../math/scalars.ts';
import type { Camera } from '../../presets/mandelbox/camera.ts';
import { interpolateQuaternion } from '../camera-interpolation.ts';
import { createTimingFunction, type Segment } from '../easing.ts';
import type { Track } from '../track.ts';
import type { Waypoint } from './clearance.ts';
import { createPathSegments } from './smooth-path.ts';

export interface Flight {
  duration: number;
  sampleCamera: Track<Camera>;
}

/** A path's length is in clearances. */
const DURATION = { base: 1.2, perLength: 0.15, max: 8 };
const EASE_SECONDS = 0.6;

/** The time of each waypoint, at a constant speed along `segments`. */
export function computeWaypointTimes(segments: Segment[], duration: number): number[] {
  const sums = [0];
  for (const { length } of segments) sums.push(sums.at(-1)! + length);
  return sums.map((length, index) => duration * (length / sums.at(-1)! || index / segments.length));
}

/** Moves the centre of the near plane along `path`, while the camera turns from `from` to `to`. */
export function createFlight(from: Camera, to: Camera, path: Waypoint[]): Flight {
  const segments = createPathSegments(path);
  const duration = Math.min(DURATION.max, DURATION.base + DURATION.perLength * sumBy(segments, ({ length }) => length));
  const getPathPosition = createTimingFunction(computeWaypointTimes(segments, duration), (index) => segments[index]!, {
    ease: EASE_SECONDS,
  });
  const rotation = interpolateQuaternion(from.quaternion, to.quaternion);
  const getRotationPosition = createTimingFunction([0, duration], () => rotation, { ease: EASE_SECONDS });
  return {
    duration,
    sampleCamera(time) {
      const { segmentIndex, t } = getPathPosition(time);
      const position = t > 0 && t < 1 ? segments[segmentIndex]!.evaluate(t) : path[segmentIndex + t]!.position;
      const progress = getRotationPosition(time).t;
      return placeCameraAtNearPlane(position, {
        ...to,
        quaternion: rotation.evaluate(progress),
        fov: lerp(from.fov, to.fov, progress),
        near: lerp(from.near, to.near, progress),
        far: from.far === 'auto' || to.far === 'auto' ? 'auto' : lerp(from.far, to.far, progress),
      });
    },
  };
}
