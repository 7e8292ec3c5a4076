// Reference sphere tracing of the Mandelbox in 400-bit fixed point. It shares no code with the renderer.
import { memoize } from 'es-toolkit';
import { Quaternion, Vector3 } from 'three';
import { decimalToFixed } from '../../src/bignum/decimal.ts';

export const BITS = 400;
const SHIFT = BigInt(BITS);
const SCALE = 2 ** BITS;
const toFixedPoint = memoize((value) => decimalToFixed(value, BITS));
const toDouble = (value) => Number(value) / SCALE;

export function computeExactDistance({ formulas: [box], julia }, point, iterations) {
  const [scale, fold, minRadius2, fixedRadius2] = [box.scale, box.foldingLimit, box.minRadius2, box.fixedRadius2].map(
    toFixedPoint,
  );
  const c = julia?.map(toFixedPoint) ?? point;
  let [z, dr] = [point, 1];
  for (let n = 0; n < iterations && Math.hypot(...z.map(toDouble)) < 1e3; n++) {
    z = z.map((x) => 2n * (x > fold ? fold : x < -fold ? -fold : x) - x);
    const radius2 = (z[0] * z[0] + z[1] * z[1] + z[2] * z[2]) >> SHIFT;
    const factor =
      (scale * fixedRadius2) / (radius2 < minRadius2 ? minRadius2 : radius2 < fixedRadius2 ? radius2 : fixedRadius2);
    z = z.map((x, axis) => ((factor * x) >> SHIFT) + c[axis]);
    dr = Math.abs(toDouble(factor)) * dr + 1;
  }
  return Math.hypot(...z.map(toDouble)) / dr;
}

export const getExactEye = ({ camera }) => camera.position.map(toFixedPoint);

function computeExactRayPoint(preset, direction, depth) {
  return getExactEye(preset).map((x, axis) => x + BigInt(Math.round(direction.getComponent(axis) * depth * SCALE)));
}

export function createPinholeRay({ camera }, { width, height }, x, y) {
  const pixelSize = (2 * Math.tan((camera.fov * Math.PI) / 360)) / height;
  const direction = new Vector3((x + 0.5 - width / 2) * pixelSize, (height / 2 - y - 0.5) * pixelSize, -1);
  return {
    pixelSize,
    direction: direction.normalize().applyQuaternion(new Quaternion(...camera.quaternion).normalize()),
  };
}

/** Returns the ray's hit depths for epsilons of 1, ½ and ¼ pixel. `null` means no hit before `far`. */
function computeExactDepths(preset, iterations, frame, x, y, far) {
  const { pixelSize, direction } = createPinholeRay(preset, frame, x, y);
  let depth = 0;
  return [1, 0.5, 0.25].map((threshold) => {
    while (depth < far) {
      const distance = computeExactDistance(preset, computeExactRayPoint(preset, direction, depth), iterations);
      if (distance < threshold * pixelSize * depth) return depth;
      depth += distance;
    }
    return null;
  });
}

/** Returns the fraction of `samples` whose rendered depth is within 2% of the range of their exact `depths`. */
export function computeDepthMatchRatio(depth, width, samples, far) {
  const isMatch = ({ x, y, depths }) => {
    const rendered = depth[y * width + x];
    const actual = rendered < 0 || rendered > far ? Infinity : rendered;
    const expectedDepths = depths.map((expected) => expected ?? Infinity);
    return actual >= 0.98 * Math.min(...expectedDepths) && actual <= 1.02 * Math.max(...expectedDepths);
  };
  return samples.filter(isMatch).length / samples.length;
}

/** Returns the exact depths of a grid of pixels. */
export function computeExactSamples(preset, iterations, frame, far, [columns, rows] = [6, 5]) {
  return Array.from({ length: columns * rows }, (_, index) => {
    const [x, y] = [((index % columns) + 0.5) / columns, (Math.floor(index / columns) + 0.5) / rows];
    const position = { x: Math.floor(x * frame.width), y: Math.floor(y * frame.height) };
    return { ...position, depths: computeExactDepths(preset, iterations, frame, position.x, position.y, far) };
  });
}
