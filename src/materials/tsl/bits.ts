// three's bit casts, packing functions and integer texture loads, with the result types that its declarations omit.
import {
  bitcast,
  floatBitsToInt,
  floatBitsToUint,
  intBitsToFloat,
  packHalf2x16,
  packUnorm2x16,
  textureLoad,
  uint,
  uintBitsToFloat,
  unpackHalf2x16,
  unpackUnorm2x16,
} from 'three/tsl';
import type { Node, Texture } from 'three/webgpu';

export const floatToBits = (value: Node<'float'>): Node<'uint'> => bitcast(value, 'uint') as unknown as Node<'uint'>;
export const bitsToFloat = (bits: Node<'uint'>): Node<'float'> => bitcast(bits, 'float') as unknown as Node<'float'>;

export const loadUintTexel = (texture: Texture, position: Node<'ivec2'>): Node<'uvec4'> =>
  textureLoad(texture, position).toVar() as unknown as Node<'uvec4'>;

export const vec2ToBits = (value: Node<'vec2'>): Node<'uvec2'> => floatBitsToUint(value) as unknown as Node<'uvec2'>;
export const bitsToVec2 = (bits: Node<'uvec2'>): Node<'vec2'> => uintBitsToFloat(bits) as unknown as Node<'vec2'>;
export const vec4ToIntBits = (value: Node<'vec4'>): Node<'ivec4'> => floatBitsToInt(value) as unknown as Node<'ivec4'>;
export const intBitsToVec4 = (bits: Node<'ivec4'>): Node<'vec4'> => intBitsToFloat(bits) as unknown as Node<'vec4'>;

export const packUnormPair = (pair: Node<'vec2'>): Node<'uint'> => packUnorm2x16(pair) as unknown as Node<'uint'>;
export const unpackUnormPair = (bits: Node<'uint'>): Node<'vec2'> => unpackUnorm2x16(bits) as unknown as Node<'vec2'>;

/** Packing a value above `MAX_HALF` is indeterminate. */
export const packHalfPair = (pair: Node<'vec2'>): Node<'uint'> => packHalf2x16(pair) as unknown as Node<'uint'>;
export const unpackHalfPair = (bits: Node<'uint'>): Node<'vec2'> => unpackHalf2x16(bits) as unknown as Node<'vec2'>;

const F32_EXPONENT_MASK = 0x7f80_0000;

/** Tests the bits, because a shader compiler may assume that a float comparison never sees NaN. */
export const isNonFinite = (value: Node<'float'>): Node<'bool'> =>
  floatToBits(value).bitAnd(uint(F32_EXPONENT_MASK)).equal(uint(F32_EXPONENT_MASK));
