import { float, int, log2, uint, uvec4, vec2 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { ZERO_EXPONENT } from '../../../bignum/floatexp.ts';
import { floatToBits, bitsToFloat } from '../../tsl/bits.ts';
import { assignFloatExp, normaliseFloatExp, declareFloatExp, type Complex, type FloatExp } from '../floatexp.ts';
import type { ReferenceBuffers } from './reference-buffers.ts';
import type { KernelVariant } from './variant.ts';

/** The shader variables of one pixel being iterated. */
export interface PixelState {
  /** Its index in the results buffer. */
  index: Node<'uint'>;
  /** Its index in the reference orbit. */
  referenceIndex: Node<'uint'>;
  count: Node<'uint'>;
  /** log₂|dz/dz₁|, which tends to −∞ in the interior. */
  log2Derivative: Node<'float'>;
  /** The offset from the reference orbit. The exponent is 0 once the offset is within the range of f32. */
  z: FloatExp;
  /** The normalised derivatives of z per pixel: to the right, and up unless the map is holomorphic. */
  derivatives: FloatExp;
}

/** The terms that each iteration adds to z and its derivatives. A Julia set adds none. */
export interface DeltaC {
  /** δc */
  offset: FloatExp;
  derivatives: FloatExp;
}

/** The number of `uvec4` rows in a packed `PixelState`. */
export const PIXEL_ROWS = 3;

export function declarePixel({ isHolomorphic }: KernelVariant): PixelState {
  const declareZero = (parts: number): FloatExp =>
    declareFloatExp({ parts: Array<Complex>(parts).fill(vec2(0)), exponent: int(ZERO_EXPONENT) });
  return {
    index: uint(0).toVar(),
    referenceIndex: uint(0).toVar(),
    count: uint(0).toVar(),
    log2Derivative: float(0).toVar(),
    z: declareZero(1),
    derivatives: declareZero(isHolomorphic ? 1 : 2),
  };
}

/** Returns the pixel's offset from the reference point, and the derivatives of that offset per pixel. */
export function computeDeltaC(
  screenPosition: Node<'vec2'>,
  reference: ReferenceBuffers,
  { isHolomorphic }: KernelVariant,
): DeltaC {
  const { right, up, centre, exponent } = reference;
  return {
    offset: normaliseFloatExp({
      parts: [right.mul(screenPosition.x).add(up.mul(screenPosition.y)).add(centre).toVar()],
      exponent,
    }),
    derivatives: { parts: isHolomorphic ? [right] : [right, up], exponent },
  };
}

/** A Julia pixel starts at its offset from the orbit of the view's centre. */
export function startJuliaPixel(pixel: PixelState, deltaC: DeltaC, { phaseCount }: KernelVariant): void {
  pixel.referenceIndex.assign(phaseCount);
  assignFloatExp(pixel.z, deltaC.offset);
  assignFloatExp(pixel.derivatives, normaliseFloatExp(deltaC.derivatives));
}

/** Returns log₂ of the smallest singular value of the pixel Jacobian, to within about 2 bits. */
export function computeLog2MinDerivative({ parts: [right, up], exponent }: FloatExp): Node<'float'> {
  if (!up) return exponent.toFloat();
  const area = right!.x.mul(up.y).sub(right!.y.mul(up.x)).abs();
  return log2(area.max(2 ** -60))
    .sub(1)
    .add(exponent.toFloat());
}

export function packPixel({
  index,
  referenceIndex,
  count,
  log2Derivative,
  z,
  derivatives,
}: PixelState): Node<'uvec4'>[] {
  const [offset, right, up = vec2(0)] = [...z.parts, ...derivatives.parts] as [Complex, Complex, Complex?];
  return [
    uvec4(index, referenceIndex, count, floatToBits(log2Derivative)),
    uvec4(floatToBits(offset.x), floatToBits(offset.y), z.exponent.toUint(), derivatives.exponent.toUint()),
    uvec4(floatToBits(right.x), floatToBits(right.y), floatToBits(up.x), floatToBits(up.y)),
  ];
}

export function unpackPixel(pixel: PixelState, rows: Node<'uvec4'>[]): void {
  const [header, offset, derivatives] = [rows[0]!.toVar(), rows[1]!.toVar(), rows[2]!.toVar()];
  const unpackComplex = (x: Node<'uint'>, y: Node<'uint'>): Complex => vec2(bitsToFloat(x), bitsToFloat(y));
  pixel.index.assign(header.x);
  pixel.referenceIndex.assign(header.y);
  pixel.count.assign(header.z);
  pixel.log2Derivative.assign(bitsToFloat(header.w));
  assignFloatExp(pixel.z, { parts: [unpackComplex(offset.x, offset.y)], exponent: offset.z.toInt() });
  assignFloatExp(pixel.derivatives, {
    parts: [unpackComplex(derivatives.x, derivatives.y), unpackComplex(derivatives.z, derivatives.w)],
    exponent: offset.w.toInt(),
  });
}
