// Four 16-bit values in two words.
import { uint, uvec2, vec2, vec4 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { MAX_HALF } from '../../math/scalars.ts';
import { bitsToFloat, floatToBits, packHalfPair, packUnormPair, unpackHalfPair, unpackUnormPair } from './bits.ts';

/** The low bits of an f32 mantissa, which a half float lacks. */
const EXCESS_BITS = 0x1fff;

/** WGSL leaves the rounding of `pack2x16float` open, and truncation would bias a running mean. */
const roundToHalf = (value: Node<'float'>): Node<'float'> =>
  bitsToFloat(
    floatToBits(value)
      .add(uint((EXCESS_BITS + 1) / 2))
      .bitAnd(uint(~EXCESS_BITS >>> 0)),
  );

/** Clamps to the finite range of half floats, and rounds to nearest. */
export function packHalfVector(vector: Node<'vec4'>): Node<'uvec2'> {
  const { x, y, z, w } = vector.clamp(-MAX_HALF, MAX_HALF).toConst();
  return uvec2(packHalfPair(vec2(roundToHalf(x), roundToHalf(y))), packHalfPair(vec2(roundToHalf(z), roundToHalf(w))));
}

export const unpackHalfVector = (words: Node<'uvec2'>): Node<'vec4'> =>
  vec4(unpackHalfPair(words.x), unpackHalfPair(words.y)).toConst();

export function packUnormVector(vector: Node<'vec4'>): Node<'uvec2'> {
  const { xy, zw } = vector.toConst();
  return uvec2(packUnormPair(xy), packUnormPair(zw));
}

export const unpackUnormVector = (words: Node<'uvec2'>): Node<'vec4'> =>
  vec4(unpackUnormPair(words.x), unpackUnormPair(words.y)).toConst();
