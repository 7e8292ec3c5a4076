// An iteration result packs into four words: the count; the fraction, flags and status; the distance; two angles.
import { exp2, int, log2, uint, uvec4, vec2 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { computePolarAngle } from '../tsl/safe-math.ts';
import { floatToBits, bitsToFloat, packUnormPair, unpackUnormPair } from '../tsl/bits.ts';
import { normaliseFloatExp, rescaleToExponent, type FloatExp } from './floatexp.ts';

export const PixelStatus = { pending: 0, escaped: 1, interior: 2, outOfIterations: 3 } as const;

/** Marks a result that was resampled from a previous view. It can be displayed, but must be recomputed. */
export const PLACEHOLDER_FLAG = 4;

/** Marks, during the copy pass, a pixel that is active in the work queue's pool. */
export const ACTIVE_FLAG = 8;

/** Marks, in the supersample buffer, a pixel that needs no more samples. */
export const CONVERGED_FLAG = 16;

const STATUS_MASK = 3;
const FLAG_BITS = 8;
const FRACTION_STEPS = 2 ** 24;

export interface IterationResult {
  status: Node<'uint'>;
  /** The escape iteration. For an interior point it is the period, and for `outOfIterations` the limit. */
  count: Node<'uint'>;
  /**
   * 1 − f. The smooth count is `count + fraction`, stored separately because f32 cannot represent the sum in the
   * millions.
   */
  fraction: Node<'float'>;
  /** The distance estimate, in pixels of the frame. */
  distance: Node<'float'>;
  /** arg z at escape, in turns from 0 to 1. */
  escapeAngle: Node<'float'>;
  /** The screen direction away from the set, in turns anticlockwise from the right. */
  normalAngle: Node<'float'>;
}

export interface Escape {
  count: Node<'uint'>;
  z: FloatExp;
  /** The two columns of J, the Jacobian of z by screen position: per pixel to the right, and per pixel up. */
  derivatives: FloatExp;
  /** Of the step that escaped. */
  log2Power: Node<'float'>;
  escapeRadius: Node<'float'>;
}

/** The fractional part of the smooth count, where `log2Z` is log₂|z| at escape. */
export const computeFraction = (
  log2Z: Node<'float'>,
  log2Power: Node<'float'>,
  escapeRadius: Node<'float'>,
): Node<'float'> =>
  log2(log2Z.div(log2(escapeRadius)))
    .div(log2Power)
    .oneMinus();

/** Packs the smooth count, the distance estimate |z|·ln|z| / |g| with gradient g = Jᵀz / |z|, and the angles of z and g. */
export function packEscape({ count, z: escapedZ, derivatives, log2Power, escapeRadius }: Escape): Node<'uvec4'> {
  const z = rescaleToExponent(escapedZ, int(0))[0]!;
  const direction = normaliseFloatExp(escapedZ).parts[0]!.normalize().toVar();
  const gradient = vec2(derivatives.parts[0]!.dot(direction), derivatives.parts[1]!.dot(direction)).toVar();
  const log2Z = computeLog2Length(z);
  const fraction = computeFraction(log2Z, log2Power, escapeRadius)
    .mul(FRACTION_STEPS)
    .clamp(0, FRACTION_STEPS - 1);
  const log2Distance = log2Z
    .add(log2(log2Z.mul(Math.LN2)))
    .sub(computeLog2Length(gradient))
    .sub(derivatives.exponent.toFloat());
  return uvec4(
    count,
    fraction.toUint().shiftLeft(FLAG_BITS).bitOr(PixelStatus.escaped),
    floatToBits(exp2(log2Distance.clamp(-100, 100))),
    packUnormPair(vec2(computeAngleInTurns(z), computeAngleInTurns(gradient))),
  );
}

/** `count` is the iteration at which the point was classified as interior. */
export const packInterior = (period: Node<'uint'>, count: Node<'uint'>): Node<'uvec4'> =>
  uvec4(period, uint(PixelStatus.interior), uint(0), count);

export const packOutOfIterations = (limit: Node<'uint'>): Node<'uvec4'> =>
  uvec4(limit, uint(PixelStatus.outOfIterations), uint(0), uint(0));

export const getPixelStatus = (packed: Node<'uvec4'>): Node<'uint'> => packed.y.bitAnd(STATUS_MASK);

/** Returns the iteration at which the point was classified. A lower limit would leave it unclassified. */
export const getIterationCount = (packed: Node<'uvec4'>): Node<'uint'> =>
  getPixelStatus(packed).equal(PixelStatus.interior).select(packed.w, packed.x);

export function unpackResult(packed: Node<'uvec4'>): IterationResult {
  const angles = unpackUnormPair(packed.w).toVar();
  return {
    status: getPixelStatus(packed),
    count: packed.x,
    fraction: packed.y.shiftRight(FLAG_BITS).toFloat().div(FRACTION_STEPS),
    distance: bitsToFloat(packed.z),
    escapeAngle: angles.x,
    normalAngle: angles.y,
  };
}

/** `unpackResult` on the CPU, for words read back from the GPU. */
export function readResult(words: Uint32Array, index: number): Record<keyof IterationResult, number> {
  const flags = words[4 * index + 1]!;
  const angles = words[4 * index + 3]!;
  floatBits.setUint32(0, words[4 * index + 2]!);
  return {
    status: flags & STATUS_MASK,
    count: words[4 * index]!,
    fraction: (flags >>> FLAG_BITS) / FRACTION_STEPS,
    distance: floatBits.getFloat32(0),
    escapeAngle: (angles & 0xffff) / 0xffff,
    normalAngle: (angles >>> 16) / 0xffff,
  };
}

/** Whether the result is neither pending nor a placeholder. */
export function isFinalResult(words: Uint32Array, index: number): boolean {
  const flags = words[4 * index + 1]!;
  return (flags & STATUS_MASK) !== PixelStatus.pending && (flags & PLACEHOLDER_FLAG) === 0;
}

/** `getIterationCount` on the CPU. */
export const readIterationCount = (words: Uint32Array, index: number): number =>
  words[4 * index + ((words[4 * index + 1]! & STATUS_MASK) === PixelStatus.interior ? 3 : 0)]!;

const floatBits = new DataView(new ArrayBuffer(4));

const computeAngleInTurns = (v: Node<'vec2'>): Node<'float'> =>
  computePolarAngle(v.x, v.y)
    .div(2 * Math.PI)
    .fract();

// Scaled first, because at high powers |z|² overflows.
export function computeLog2Length(v: Node<'vec2'>): Node<'float'> {
  const largest = v.x.abs().max(v.y.abs()).max(1e-37).toVar();
  return log2(largest)
    .add(log2(v.div(largest).length().max(1)))
    .toVar();
}
