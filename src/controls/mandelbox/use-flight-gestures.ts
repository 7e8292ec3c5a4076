import { useRef, useState } from 'react';
import { MathUtils, Quaternion, Vector3 } from 'three';
import type { Vector2 } from '../../math/matrix2.ts';
import { getImagePlaneHeight } from '../../camera/projection.ts';
import {
  getRayDirection,
  getForward,
  getNearPlaneCentre,
  computeYawPitch,
  createYawPitchRoll,
  toVector3,
  transformCameraToWorld,
} from '../../camera/pose.ts';
import { runAndReportErrors } from '../../state/notifications.ts';
import { useFrameCallback } from '../../state/frame-callbacks.ts';
import { toFrameHeights, useCanvasGestures } from '../canvas-gestures.ts';
import {
  getCamera,
  getUp,
  flyInDirection,
  applyTranslation,
  pickTarget,
  applyRotation,
  useFlightStore,
} from './camera-controller.ts';

const ORBIT_RADIANS_PER_FRAME_HEIGHT = 3;
/** A zoom gesture with a factor of 2 moves the camera as far as a key held for this duration. */
const FLIGHT_SECONDS_PER_DOUBLING = 0.6;
const WHEEL_EASING_SECONDS = 0.08;
const MIN_REMAINING_SECONDS = 0.005;
const APPROACH_SECONDS = 0.8;
/** The fraction of the distance to the target that a double click covers. */
const APPROACH_FRACTION = 0.65;

/** Advances a camera transition by `seconds`. Returns false once it has finished. */
type TransitionStep = (seconds: number) => boolean;

/** A drag rotates or orbits the camera, a right-button or two-finger drag pans it, and the wheel or a pinch flies it. */
export function useFlightGestures(): void {
  /** The vector from the near plane's centre to the pressed point. Undefined until the asynchronous pick resolves. */
  const pivotRef = useRef<Vector3>(undefined);
  const remainingSecondsRef = useRef(0);
  const [transition, setTransition] = useState<{ step: TransitionStep }>();
  useFrameCallback(transition !== undefined, (seconds) => transition?.step(seconds) || setTransition(undefined));

  useCanvasGestures({
    press(screenPoint) {
      setTransition(undefined);
      remainingSecondsRef.current = 0;
      pivotRef.current = undefined;
      void runAndReportErrors(
        async () => (pivotRef.current = (await pickTarget(toFrameHeights(screenPoint))) ?? getVectorToOrigin()),
      );
    },
    drag(from, to, event, pointerCount) {
      const delta = toFrameHeights([to[0] - from[0], to[1] - from[1]]);
      if (pointerCount > 1 || event.buttons > 1 || event.shiftKey)
        return pivotRef.current && panCamera(pivotRef.current, delta);
      if (useFlightStore.getState().isOrbiting) return pivotRef.current && orbitCamera(pivotRef.current, delta);
      const height = Math.min(3, getImagePlaneHeight(getCamera()));
      applyRotation(createYawPitchRoll(getCamera(), getUp(), delta[0] * height, -delta[1] * height));
    },
    zoom(factor, screenPoint) {
      const direction = getRayDirection(getCamera(), toFrameHeights(screenPoint));
      remainingSecondsRef.current += Math.log2(factor) * FLIGHT_SECONDS_PER_DOUBLING;
      setTransition({
        step(seconds) {
          const stepSeconds = remainingSecondsRef.current * -Math.expm1(-seconds / WHEEL_EASING_SECONDS);
          remainingSecondsRef.current -= stepSeconds;
          flyInDirection(direction.clone().multiplyScalar(Math.sign(stepSeconds)), Math.abs(stepSeconds));
          return Math.abs(remainingSecondsRef.current) > MIN_REMAINING_SECONDS;
        },
      });
    },
    doubleClick(screenPoint) {
      void runAndReportErrors(async () => {
        const target = await pickTarget(toFrameHeights(screenPoint));
        if (target) setTransition({ step: createApproachTransition(target) });
      });
    },
  });
}

const getVectorToOrigin = (): Vector3 => toVector3(getNearPlaneCentre(getCamera())).negate();

/** Translates the camera so that `pivot` follows the pointer, and updates `pivot` in place. */
function panCamera(pivot: Vector3, [x, y]: Vector2): void {
  const camera = getCamera();
  const height = getImagePlaneHeight(camera) * Math.abs(pivot.dot(getForward(camera)) + camera.near);
  const offset = transformCameraToWorld(camera, -x * height, -y * height, 0);
  pivot.addScaledVector(offset, -applyTranslation(offset));
}

/** Rotates the camera about `pivot`, which keeps its screen position. A collision shortens the rotation. */
function orbitCamera(pivot: Vector3, [x, y]: Vector2): void {
  const rotation = createYawPitchRoll(
    getCamera(),
    getUp(),
    -x * ORBIT_RADIANS_PER_FRAME_HEIGHT,
    y * ORBIT_RADIANS_PER_FRAME_HEIGHT,
  );
  const offset = pivot.clone().sub(pivot.clone().applyQuaternion(rotation));
  const fraction = applyTranslation(offset);
  pivot.addScaledVector(offset, -fraction);
  applyRotation(new Quaternion().slerp(rotation, fraction));
}

/** Moves `APPROACH_FRACTION` of the way to `target` and turns to face it, without changing the roll. */
function createApproachTransition(target: Vector3): TransitionStep {
  const up = getUp();
  const { yaw, pitch } = computeYawPitch(getCamera(), up, target.clone().divideScalar(Math.hypot(...target)));
  let [elapsedSeconds, progress] = [0, 0];
  return (seconds) => {
    elapsedSeconds += seconds;
    const fraction = MathUtils.smoothstep(elapsedSeconds, 0, APPROACH_SECONDS) - progress;
    progress += fraction;
    applyTranslation(target.clone().multiplyScalar(APPROACH_FRACTION * fraction));
    applyRotation(createYawPitchRoll(getCamera(), up, yaw * fraction, pitch * fraction));
    return elapsedSeconds < APPROACH_SECONDS;
  };
}
