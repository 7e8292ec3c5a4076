// Owen-scrambled Sobol points, padded in pairs of dimensions (Burley 2020, "Practical Hash-based Owen Scrambling").
import { Fn, uint, uvec2, vec2, wgslFn } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { createFunctionLayout } from '../../tsl/function-layout.ts';

const reverseBitsIntrinsic = wgslFn('fn reverseUintBits(bits: u32) -> u32 { return reverseBits(bits); }');
const reverseBits = (bits: Node<'uint'>): Node<'uint'> => reverseBitsIntrinsic(bits) as Node<'uint'>;

/** An avalanche hash: each input bit changes about half of the output bits. */
function hashBits(input: Node<'uint'>): Node<'uint'> {
  const foldHighBits = (bits: Node<'uint'>, shift: number): Node<'uint'> => bits.bitXor(bits.shiftRight(uint(shift)));
  const first = foldHighBits(input.toConst(), 16).mul(uint(0x21f0_aaad)).toConst();
  return foldHighBits(foldHighBits(first, 15).mul(uint(0x735a_2d97)).toConst(), 15).toConst();
}

/** A permutation in which each bit depends only on lower bits. Of reversed bits, that is an Owen scramble. */
function permuteBits(input: Node<'uint'>, seed: Node<'uint'>): Node<'uint'> {
  const mixBits = (bits: Node<'uint'>, factor: number): Node<'uint'> => bits.bitXor(bits.mul(uint(factor))).toConst();
  const seeded = mixBits(input.toConst(), 0x3d20_adea)
    .add(seed)
    .mul(seed.shiftRight(uint(16)).bitOr(uint(1)));
  return mixBits(mixBits(seeded.toConst(), 0x0552_6c56), 0x53a2_2864);
}

const PASCAL_MASKS = [0x5555_5555, 0x3333_3333, 0x0f0f_0f0f, 0x00ff_00ff, 0x0000_ffff];

/** The generator of Sobol's second dimension: Pascal's triangle modulo 2. */
const applyPascalMatrix = (index: Node<'uint'>): Node<'uint'> =>
  PASCAL_MASKS.reduce(
    (bits, mask, level) => bits.bitXor(bits.shiftRight(uint(2 ** level)).bitAnd(uint(mask))).toConst(),
    index,
  );

const sampleSobol = Fn(
  ([index, key]: [Node<'uint'>, Node<'uint'>]) => {
    const seed = hashBits(key);
    const shuffled = reverseBits(permuteBits(reverseBits(index), seed)).toConst();
    const x = reverseBits(permuteBits(shuffled, seed.mul(uint(0x9e37_79b9)).toConst()));
    const y = reverseBits(permuteBits(applyPascalMatrix(shuffled), seed.mul(uint(0x85eb_ca6b)).toConst()));
    return vec2(uvec2(x.shiftRight(uint(8)), y.shiftRight(uint(8)))).mul(2 ** -24);
  },
  createFunctionLayout('sampleSobol', { index: 'uint', key: 'uint' }, 'vec2'),
);

/** The pairs of dimensions at each vertex of a path. */
const DIMENSIONS = { bsdf: 0, light: 1, choice: 2 };
const DIMENSION_COUNT = Object.keys(DIMENSIONS).length;

/** Returns a point in [0, 1)². */
export type Sampler = (dimension: keyof typeof DIMENSIONS) => Node<'vec2'>;

/** `pixel` is in the frame. Vertex 0 is in the fog, and vertex 1 is the first hit. */
export function createSampler(pixel: Node<'uvec2'>, sampleIndex: Node<'float'>, vertexIndex: Node<'uint'>): Sampler {
  const key = hashBits(pixel.y.mul(65_536).add(pixel.x)).add(vertexIndex.mul(DIMENSION_COUNT)).toConst();
  return (dimension) => sampleSobol(sampleIndex.toUint(), key.add(DIMENSIONS[dimension])).toConst();
}
