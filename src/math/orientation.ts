// Imports three's maths modules individually: `convert` starts much faster without the rest of three.
import { Matrix4 } from 'three/src/math/Matrix4.js';
import { Quaternion } from 'three/src/math/Quaternion.js';
import { Vector3, type Vector3Tuple } from 'three/src/math/Vector3.js';

type QuaternionTuple = [x: number, y: number, z: number, w: number];

/** The camera's unit axes in world space. */
export interface CameraBasis {
  right: Vector3;
  down: Vector3;
  forward: Vector3;
}

export function getCameraBasis(orientation: QuaternionTuple): CameraBasis {
  const rotation = new Quaternion(...orientation).normalize();
  const rotateAxis = (x: number, y: number, z: number): Vector3 => new Vector3(x, y, z).applyQuaternion(rotation);
  return { right: rotateAxis(1, 0, 0), down: rotateAxis(0, -1, 0), forward: rotateAxis(0, 0, -1) };
}

const matrixToQuaternion = (matrix: Matrix4): QuaternionTuple =>
  new Quaternion().setFromRotationMatrix(matrix).normalize().toArray() as QuaternionTuple;

export const basisToQuaternion = ({ right, down, forward }: CameraBasis): QuaternionTuple =>
  matrixToQuaternion(new Matrix4().makeBasis(right, down.clone().negate(), forward.clone().negate()));

/** The orientation that looks from `eye` at `target` with no roll and Y up. */
export const createLookAt = (eye: Readonly<Vector3Tuple>, target: Readonly<Vector3Tuple>): QuaternionTuple =>
  matrixToQuaternion(new Matrix4().lookAt(new Vector3(...eye), new Vector3(...target), new Vector3(0, 1, 0)));
