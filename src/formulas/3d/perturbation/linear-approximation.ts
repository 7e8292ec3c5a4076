// While a perturbation is too small to cross a fold boundary, the steps are linear in it, and one Jacobian replaces
// them.
import { Matrix3, Vector3 } from 'three';
import type { Mandelbox } from '../catalogue/boxes/mandelbox.ts';
import type { CameraOrbit, OrbitStep } from './camera-orbit.ts';

/** After `count` steps, an offset δ from the camera has become `jacobian`·δ. */
export interface LinearApproximation {
  count: number;
  jacobian: Matrix3;
  dr: number;
}

/**
 * The longest valid approximation for offsets up to each of `radii`, which must be in descending order. `tolerance` is
 * the maximum relative error.
 */
export function findLinearApproximations(
  box: Mandelbox,
  isJulia: boolean,
  { steps, dr: finalDr }: CameraOrbit,
  radii: number[],
  tolerance: number,
): LinearApproximation[] {
  const jacobian = new Matrix3();
  let count = 0;
  return radii.map((radius) => {
    // dr is at least the matrix's norm.
    for (let step; (step = steps[count]) && step.dr * radius < computeValidityRadius(step, tolerance); count++) {
      jacobian.premultiply(computeJacobian(box, step));
      if (!isJulia) for (const diagonal of [0, 4, 8]) jacobian.elements[diagonal]! += 1;
    }
    return { count, jacobian: jacobian.clone(), dr: steps[count]?.dr ?? finalDr };
  });
}

const isInverted = ({ toMin, toFixed }: OrbitStep): boolean => toMin <= 0 && toFixed > 0;

function computeValidityRadius(step: OrbitStep, tolerance: number): number {
  const radius = Math.hypot(...step.folded);
  const toPlane = Math.min(...[...step.toLow, ...step.toHigh].map(Math.abs));
  const toSphere2 = Math.min(Math.abs(step.toMin), Math.abs(step.toFixed));
  const toSphere = toSphere2 / (radius + Math.sqrt(radius ** 2 + toSphere2));
  // `tolerance` also limits exactly linear steps, so that the last few are iterated and contribute to the orbit trap.
  return Math.min(toPlane, toSphere, tolerance * (isInverted(step) ? radius : Math.sqrt(step.divisor)));
}

function computeJacobian({ scale, fixedRadius2 }: Mandelbox, step: OrbitStep): Matrix3 {
  const normal = new Vector3(...step.folded).normalize();
  const columns = [0, 1, 2].flatMap((axis) => {
    const isFolded = step.toLow[axis]! > 0 || step.toHigh[axis]! < 0;
    const column = new Vector3().setComponent(axis, isFolded ? -1 : 1);
    return (isInverted(step) ? column.reflect(normal) : column).toArray();
  });
  return new Matrix3().fromArray(columns).multiplyScalar((scale * fixedRadius2) / step.divisor);
}
