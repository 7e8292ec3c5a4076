// Shared by the kaleidoscopic IFS formulas: reflections fold space into a fundamental domain, which is then scaled
// about a centre.
import type { NumberParameter, FieldValues } from '../../../../parameters/parameter.ts';
import type { BoundConstants, Operations, Real, Vec3Tuple, Vector } from '../../operations.ts';
import {
  defineAnglesOption,
  defineFloatOption,
  defineRotationOption,
  defineScaleOption,
  defineVec3Option,
  type Vec3Parameter,
} from '../../parameters.ts';
import { composeRotations, createEulerMatrix, getWRotations, type Matrix, type Matrix4 } from '../../rotation.ts';

/** Orders the components so that x ≥ y ≥ z. */
export function sortComponents({ vector }: Operations, { x, y, z }: Vector): Vector {
  const [high, low] = [x.max(y), x.min(y)];
  return vector(high.max(z), high.min(z).max(low), low.min(z));
}

/** Reflects in the plane a + b = 0, onto its positive side. */
export const foldPair = (a: Real, b: Real): [Real, Real] => [a.max(b.negate()), b.max(a.negate())];

export function foldTetrahedron({ vector }: Operations, { x, y, z }: Vector): Vector {
  [x, y] = foldPair(x, y);
  [x, z] = foldPair(x, z);
  [y, z] = foldPair(y, z);
  return vector(x, y, z);
}

const PHI = (1 + Math.sqrt(5)) / 2;

/**
 * With the three coordinate planes, this many reflections in the oblique plane map all 120 fundamental domains to one.
 */
const FOLD_PASS_COUNT = 3;

/** The normal of an oblique mirror plane of the icosahedron and the dodecahedron. */
export const ICOSAHEDRAL_NORMAL: Vec3Tuple = [-1 / 2, -PHI / 2, (PHI - 1) / 2];

/** `normal` is a cyclic permutation of `ICOSAHEDRAL_NORMAL`. */
export function foldIcosahedral(v: Vector, normal: Vector): Vector {
  let folded = v.abs();
  for (let pass = 0; pass < FOLD_PASS_COUNT; pass++)
    folded = folded.sub(normal.mul(folded.dot(normal).min(0).mul(2))).abs();
  return folded;
}

export const defineCentreOption = (defaultValue: [number, number, number]): Vec3Parameter =>
  defineVec3Option('Centre', 'The fixed point of the scaling.', defaultValue);

type ScaleOffset = { scale: number; offset: Vec3Tuple };

export function computeScaleOffset({ scale, centre: [x, y, z] }: { scale: number; centre: Vec3Tuple }): ScaleOffset {
  return { scale, offset: [(scale - 1) * x, (scale - 1) * y, (scale - 1) * z] };
}

export const scaleAboutCentre = (v: Vector, { scale, offset }: BoundConstants<ScaleOffset>): Vector =>
  v.mul(scale).sub(offset);

/** `scaleAboutCentre` with a tent fold of z at the centre, which keeps the middle of each edge solid. */
export function scaleWithTentFold({ vector }: Operations, v: Vector, scaling: BoundConstants<ScaleOffset>): Vector {
  const { x, y, z } = scaleAboutCentre(v, scaling);
  return vector(x, y, scaling.offset.z.sub(z.abs().mul(scaling.scale.sign())));
}

type KifsFields = {
  scale: NumberParameter;
  centre: Vec3Parameter;
  rotationBefore: Vec3Parameter;
  rotationAfter: Vec3Parameter;
};

export const defineKifsFields = (defaultScale: number, defaultCentre: [number, number, number]): KifsFields => ({
  scale: defineScaleOption(defaultScale),
  centre: defineCentreOption(defaultCentre),
  rotationBefore: defineRotationOption('Rotation before'),
  rotationAfter: defineRotationOption('Rotation after'),
});

export const computeKifsConstants = (
  values: FieldValues<KifsFields>,
): { scaling: ScaleOffset; before: Matrix; after: Matrix } => ({
  scaling: computeScaleOffset(values),
  before: createEulerMatrix(values.rotationBefore),
  after: createEulerMatrix(values.rotationAfter),
});

/** `foldTetrahedron` in four dimensions. */
export function foldSimplex4(operations: Operations, v: Vector, w: Real): { v: Vector; w: Real } {
  let { x, y, z } = foldTetrahedron(operations, v);
  [x, w] = foldPair(x, w);
  [y, w] = foldPair(y, w);
  [z, w] = foldPair(z, w);
  return { v: operations.vector(x, y, z), w };
}

type Kifs4Fields = {
  scale: NumberParameter;
  centre: Vec3Parameter;
  centreW: NumberParameter;
  rotation: Vec3Parameter;
  rotationW: Vec3Parameter;
};

export const defineKifs4Fields = (defaultCentre: [number, number, number], defaultCentreW: number): Kifs4Fields => ({
  scale: defineScaleOption(2),
  centre: defineCentreOption(defaultCentre),
  centreW: defineFloatOption('Centre W', 'The w component of the centre.', defaultCentreW, [-2, 2]),
  rotation: defineAnglesOption('Rotation', 'Degrees in the planes YZ, XZ and XY.'),
  rotationW: defineAnglesOption('Rotation W', 'Degrees in the planes XW, YW and ZW.'),
});

export const computeKifs4Constants = ({
  rotation: [yz, xz, xy],
  rotationW,
  ...values
}: FieldValues<Kifs4Fields>): { scaling: ScaleOffset; offsetW: number; rotation: Matrix4 } => ({
  scaling: computeScaleOffset(values),
  offsetW: (values.scale - 1) * values.centreW,
  rotation: composeRotations([[1, 2, yz], [0, 2, xz], [0, 1, xy], ...getWRotations(rotationW)]),
});
