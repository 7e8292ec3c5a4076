import { clamp } from 'es-toolkit';
import { computeBoxFactor } from '../../formulas/3d/estimators/loop-config.ts';
import { getSingleMandelbox } from '../../formulas/3d/shape.ts';
import type { Camera } from '../../presets/mandelbox/camera.ts';
import type { ClipPlane, Marching } from '../../presets/mandelbox/marching.ts';
import { getImagePlaneHeight } from '../../camera/projection.ts';
import { getCameraBasis } from '../../math/orientation.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';
import { toRadians, roundSignificant } from '../../math/scalars.ts';
import type { Float3 } from './binary-struct.ts';
import { marchStruct } from './layout.ts';
import type { CountedShape } from './shape.ts';

type Cut = MandelboxPreset['cut'];
type Rules = NonNullable<Marching['mandelbulb3d']>;

export const AXES = ['x', 'y', 'z'] as const;

export const DEFAULT_RULES: Rules = {
  epsilonGrows: true,
  stepLimiter: 1,
  shortensSteps: false,
  minIterations: 1,
  bisections: 8,
};

/** The studio's dr over Mandelbulb3D's at the surface, approximately: only the studio's recurrence has a "+ 1". */
const DERIVATIVE_RATIO = 1.7;

/** Returns the DE stop and raystep that correspond to a `hitEpsilon` and `stepSize` of 1. */
export function getMarchingRatios(
  shape: CountedShape,
  camera: Camera,
  hasRules: boolean,
  fullDetail = false,
): { deStop: number; raystep: number } {
  // Mandelbulb3D's pixel size is an angle; a pinhole camera's is a length on the image plane.
  const pixelRatio =
    camera.lens === 'pinhole' && !hasRules ? getImagePlaneHeight(camera) / Math.max(0.02, toRadians(camera.fov)) : 1;
  const box = getSingleMandelbox(shape);
  if (!box) return { deStop: pixelRatio, raystep: 1 };
  const stopSlotFactor = (shape.iterations * computeBoxFactor(box.scale) + 1.2) / (shape.iterations + 1);
  const estimateRatio = DERIVATIVE_RATIO * (fullDetail ? computeBoxFactor(box.scale) : stopSlotFactor);
  return { deStop: estimateRatio * pixelRatio, raystep: Math.min(0.5, 0.5 / estimateRatio) };
}

export function readMarching(file: Uint8Array, shape: CountedShape, camera: Camera): Partial<Marching> {
  const {
    deStop,
    raystep,
    isInside,
    isInsideAndOutside,
    cuts: _cuts,
    cutPositions: _positions,
    ...stored
  } = marchStruct.get(file);
  // A file that the studio exported from a single Mandelbox is imported with the studio's marching rules.
  const hasRules = !getSingleMandelbox(shape) || !stored.epsilonGrows;
  const ratios = getMarchingRatios(shape, camera, hasRules);
  return {
    stepSize: clamp(roundSignificant(raystep / ratios.raystep), 0.001, 1),
    hitEpsilon: clamp(roundSignificant(deStop / ratios.deStop), 0.001, 1000),
    side: isInsideAndOutside ? 'both' : isInside ? 'inside' : 'outside',
    mandelbulb3d: hasRules ? { ...stored, stepLimiter: clamp(stored.stepLimiter, 0.0001, 10_000) } : undefined,
  };
}

/** `magnification` is the export's height over that of the frame whose pixels the hit epsilon counts. */
export function writeMarching(
  file: Uint8Array,
  marching: Marching,
  ratios: { deStop: number; raystep: number },
  magnification: number,
): void {
  marchStruct.set(file, {
    ...(marching.mandelbulb3d ?? DEFAULT_RULES),
    deStop: marching.hitEpsilon * ratios.deStop * magnification,
    raystep: clamp(Math.min(1, marching.stepSize) * ratios.raystep, 0.001, 1),
    isInside: marching.side === 'inside',
    isInsideAndOutside: marching.side === 'both',
  });
}

/** Mandelbulb3D always removes the side that the camera looks from. */
export const getClippedSide = ({ quaternion }: Camera, axis: (typeof AXES)[number]): ClipPlane['removes'] =>
  getCameraBasis(quaternion).forward[axis] > 0 ? 'below' : 'above';

export function readCut(file: Uint8Array, camera: Camera): Partial<Cut> {
  const { cuts, cutPositions } = marchStruct.get(file);
  const planes = AXES.map((axis, index) => [
    axis,
    { position: cutPositions[index], removes: getClippedSide(camera, axis) },
  ]);
  return Object.fromEntries(planes.filter((_, index) => cuts[index]));
}

export function writeCut(file: Uint8Array, cut: Cut, unit: number): void {
  marchStruct.set(file, {
    cuts: AXES.map((axis) => cut[axis] !== undefined),
    cutPositions: AXES.map((axis) => (cut[axis]?.position ?? 0) / unit) as Float3,
  });
}
