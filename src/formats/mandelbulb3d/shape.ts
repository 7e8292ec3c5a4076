import { clamp } from 'es-toolkit';
import {
  getHybridMode,
  getSingleMandelbox,
  getHybridParts,
  isMix,
  type CombineOperator,
  type Shape,
  type FormulaSlot,
} from '../../formulas/3d/shape.ts';
import { computeSphereFold } from '../../formulas/3d/catalogue/boxes/folds.ts';
import { getHybridError } from '../../formulas/3d/hybrid-rules.ts';
import type { FormulaSource } from '../../formulas/3d/m3f/index.ts';
import { InputError } from '../../parameters/input-error.ts';
import { MAX_SLOTS, MAX_3D_ITERATIONS } from '../../presets/mandelbox/shape.ts';
import { toDegrees, toRadians } from '../../math/scalars.ts';
import { float32, struct, uint8, type Float3 } from './binary-struct.ts';
import { hybridStruct, slotsStruct, weightsStruct, type StoredSlot } from './layout.ts';
import { toAmazingBox, EMPTY_SLOT, readSlots, toStoredSlot } from './slots.ts';
import { getUnitLength } from './unit-length.ts';

export const MODES: Shape['hybrid']['mode'][] = ['alternate', 'interpolate', 'combine'];
export const OPERATORS: CombineOperator[] = ['union', 'intersection', 'difference', 'blend', 'smoothBlend', 'mix'];
const MIX_COLOUR_SOURCES = ['both', 'first', 'second'] as const;

const mixStruct = struct({ power: float32(104), colourSource: uint8(422) });

/**
 * Mandelbulb3D treats points that reach its iteration limit as solid. This slot, placed after the Mandelbox, makes
 * every point escape and scales v and dr equally, so the surface is that of the preset's iteration count.
 */
const STOP_SLOT: FormulaSlot = { id: 'amazing-box', count: 1, scale: 1e6, minRadius: 1, fold: 0 };
const ITERATIONS_FOR_STOP = 10;
const FULL_DETAIL_ITERATIONS = 60;

export type CountedShape = Shape & { iterations: number };

const isUsed = ({ count, number }: StoredSlot): boolean => count > 0 && number >= 0;

export function readUsedSlots(file: Uint8Array): StoredSlot[] {
  const stored = slotsStruct.get(file);
  const interpolates = MODES[hybridStruct.get(file).mode] === 'interpolate';
  return interpolates ? stored.slice(0, 2).map((slot) => ({ ...slot, count: 1 })) : stored.filter(isUsed);
}

/** `sources` are the files of the formulas that are not built in. */
export function readShape(file: Uint8Array, sources: FormulaSource[] = []): CountedShape {
  const settings = hybridStruct.get(file);
  const mode = MODES[settings.mode] ?? 'alternate';
  const stored = slotsStruct.get(file);
  const usedSlots = readUsedSlots(file);
  if (usedSlots.length === 0) throw new InputError('this Mandelbulb3D preset has no formula');
  const formulas = readSlots(usedSlots, sources);

  const toSlotNumber = (index: number, min: number): number =>
    clamp(stored.slice(0, index).filter(isUsed).length + 1, min, MAX_SLOTS);
  const clampIterations = (iterations: number): number => clamp(iterations, 1, MAX_3D_ITERATIONS);
  const [first, second] = weightsStruct.get(file) as [number, number];
  const operator = mode === 'combine' ? OPERATORS[settings.operator] : 'union';
  if (!operator) throw new InputError(`this Mandelbulb3D preset has the unknown combine operator ${settings.operator}`);
  const mix = operator === 'mix' ? mixStruct.get(file) : { power: 2, colourSource: 0 };
  const shape: CountedShape = {
    formulas,
    iterations: clampIterations(settings.iterations),
    julia: settings.isJulia ? settings.julia : undefined,
    bailout: settings.bailout,
    numericEstimate: settings.isNumeric,
    fourthDimension: { rotation: settings.rotation4d.map(toDegrees) as Float3, juliaW: settings.juliaW },
    hybrid: {
      mode,
      repeatFrom: toSlotNumber(settings.repeatSlot, 1),
      weight: mode === 'interpolate' && first + second !== 0 ? second / (first + second) : 0.5,
      operator,
      blendDistance: mode === 'combine' ? settings.blendDistance : 0.5,
      secondPart: {
        from: toSlotNumber(settings.secondFirstSlot, 2),
        repeatFrom: toSlotNumber(settings.secondRepeatSlot, 2),
        iterations: clampIterations(settings.secondIterations),
      },
      mix: { power: mix.power, colourSource: MIX_COLOUR_SOURCES[mix.colourSource] ?? 'second' },
    },
  };
  const reason = getHybridError(shape);
  if (reason) throw new InputError(`this Mandelbulb3D preset has an invalid hybrid: ${reason}`);
  return detectMandelboxExport(shape) ?? shape;
}

/** Inverts `toMandelbulb3dShape` for a shape that ends in `STOP_SLOT`. Returns undefined for any other shape. */
function detectMandelboxExport(shape: CountedShape): CountedShape | undefined {
  const { formulas, hybrid, iterations, numericEstimate } = shape;
  const [box, stop] = formulas as [FormulaSlot & Record<'scale' | 'minRadius' | 'fold', number>, FormulaSlot?];
  const hasStop = formulas.length === 2 && Object.entries(STOP_SLOT).every(([key, value]) => stop![key] === value);
  if (
    !hasStop ||
    box.id !== 'amazing-box' ||
    hybrid.mode !== 'alternate' ||
    numericEstimate ||
    iterations <= box.count + 1
  )
    return undefined;
  const mandelbox = {
    scale: box.scale,
    foldingLimit: box.fold,
    minRadius2: computeSphereFold(box).minRadius2,
    fixedRadius2: 1,
  };
  return {
    ...shape,
    formulas: [{ id: 'mandelbox', count: 1, ...mandelbox }],
    iterations: box.count,
    hybrid: { ...hybrid, repeatFrom: 1 },
  };
}

/** Returns the shape that gives the same surface in Mandelbulb3D's iteration loop. */
export function toMandelbulb3dShape(shape: CountedShape, fullDetail: boolean): CountedShape {
  const box = getSingleMandelbox(shape);
  if (!box) return shape;
  const { iterations, julia, hybrid } = shape;
  return {
    ...shape,
    formulas: fullDetail ? [toAmazingBox(box, 1)] : [toAmazingBox(box, iterations), STOP_SLOT],
    iterations: fullDetail ? Math.max(iterations, FULL_DETAIL_ITERATIONS) : iterations + ITERATIONS_FOR_STOP,
    julia: julia?.map((part) => part / getUnitLength(shape)) as Float3 | undefined,
    bailout: 1024,
    hybrid: { ...hybrid, mode: 'alternate', repeatFrom: fullDetail ? 1 : 2 },
  };
}

export function writeFormulas(file: Uint8Array, shape: Shape): void {
  const reason = getHybridError(shape);
  if (reason) throw new InputError(`cannot export: ${reason}`);
  const parts = getHybridParts(shape);
  const [first, second] = [parts[0]!, parts[1]];
  const usedSlots = parts.flatMap((part) => part.slots.map(toStoredSlot));
  const mode = getHybridMode(shape);
  slotsStruct.set(
    file,
    Array.from({ length: MAX_SLOTS }, (_, index) => usedSlots[index] ?? EMPTY_SLOT),
  );
  if (mode === 'interpolate') weightsStruct.set(file, [1 - shape.hybrid.weight, shape.hybrid.weight]);
  const { power, colourSource } = shape.hybrid.mix;
  if (isMix(shape)) mixStruct.set(file, { power, colourSource: MIX_COLOUR_SOURCES.indexOf(colourSource) });
  const firstPartLength = first.slots.length;
  hybridStruct.set(file, {
    layoutVersion: 16,
    mode: MODES.indexOf(mode),
    operator: second ? OPERATORS.indexOf(shape.hybrid.operator) : 0,
    slotsInText: usedSlots.length,
    lastSlot: firstPartLength - 1,
    repeatSlot: first.repeatFrom,
    secondFirstSlot: second ? firstPartLength : 1,
    secondLastSlot: second ? usedSlots.length - 1 : 1,
    secondRepeatSlot: second ? firstPartLength + second.repeatFrom : 1,
  });
}

export function writeLoop(file: Uint8Array, { iterations, bailout, numericEstimate, hybrid }: CountedShape): void {
  const { blendDistance, secondPart } = hybrid;
  hybridStruct.set(file, {
    iterations,
    bailout,
    isNumeric: numericEstimate,
    blendDistance,
    secondIterations: secondPart.iterations,
  });
}

export function writeJulia(file: Uint8Array, { julia }: Shape): void {
  hybridStruct.set(file, { isJulia: julia !== undefined, ...(julia && { julia: [...julia] }) });
}

export function writeFourthDimension(file: Uint8Array, { fourthDimension: { rotation, juliaW } }: Shape): void {
  hybridStruct.set(file, { rotation4d: rotation.map(toRadians) as Float3, juliaW });
}
