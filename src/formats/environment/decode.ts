// Decodes Radiance and OpenEXR files with three's loaders. They accept a truncated file and allocate whatever a header
// declares, so the header and the length are checked here.
import { FloatType } from 'three/src/constants.js';
import { MAX_HALF } from '../../math/scalars.ts';
import type { Size } from '../../math/geometry.ts';
import { InputError } from '../../parameters/input-error.ts';
import { readExrHeader } from '../image/exr-attributes.ts';
import { isExr } from '../image/signatures.ts';
import { assertExrDecodable, readDataWindow } from './exr-validation.ts';
import { MAX_ENVIRONMENT_SIZE, reduceImage, type RadianceImage } from './radiance-image.ts';

/** The loaders return 16 bytes per texel. */
const MAX_SOURCE_SIZE: Size = { width: 8192, height: 4096 };
export const MAX_ENVIRONMENT_FILE_BYTES = 2 ** 29;
const MAX_HEADER_BYTES = 2 ** 16;
/** Keeps the sums over an image finite in f32. */
const MAX_RADIANCE = 1e12;

interface Decoder {
  readSize(header: string, bytes: Uint8Array): Size;
  /** Returns RGBA. */
  decode(bytes: Uint8Array<ArrayBuffer>, size: Size): Promise<Float32Array>;
  isBottomUp: boolean;
}

const radianceDecoder: Decoder = {
  isBottomUp: false,
  readSize(header) {
    if (/^FORMAT=32-bit_rle_xyze/m.test(header)) throw new InputError('it is in XYZ colours; save it as RGB');
    const [otherOrder] = /^(?:\+Y\s+\d+\s+\+X|[-+]Y\s+\d+\s+-X|[-+]X\s+\d+\s+[-+]Y)\s+\d+/m.exec(header) ?? [];
    if (otherOrder) throw new InputError(`its pixel order is "${otherOrder}"; save it as "-Y height +X width"`);
    const [, height, width] = /^-Y\s+(\d+)\s+\+X\s+(\d+)\s*$/m.exec(header) ?? [];
    if (!width) throw new InputError('it is damaged: its header has no size of the form "-Y height +X width"');
    return { width: Number(width), height: Number(height) };
  },
  async decode(bytes, { width, height }) {
    const { HDRLoader } = await import('three/addons/loaders/HDRLoader.js');
    const texels = new HDRLoader().setDataType(FloatType).parse(bytes.buffer).data as Float32Array;
    if (texels.length < 4 * width * height || isRunLengthDataTruncated(bytes, { width, height }))
      throw new Error('it is truncated');
    return texels;
  },
};

/** Whether the file is run-length encoded and ends before its last scanline does. */
function isRunLengthDataTruncated(bytes: Uint8Array, { width, height }: Size): boolean {
  const sizeLine = /^-Y.*\n/m.exec(decodeHeader(bytes))!;
  let offset = sizeLine.index + sizeLine[0].length;
  if (width < 8 || bytes[offset] !== 2 || bytes[offset + 1] !== 2) return false;
  for (let row = 0; row < height; row++) {
    offset += 4;
    for (let byteCount = 0; byteCount < 4 * width;) {
      const code = bytes[offset];
      if (!code) return true;
      byteCount += code > 128 ? code - 128 : code;
      offset += code > 128 ? 2 : 1 + code;
    }
  }
  return offset > bytes.length;
}

const exrDecoder: Decoder = {
  isBottomUp: true,
  readSize: (_, bytes) => readDataWindow(readExrHeader(bytes)),
  async decode(bytes) {
    assertExrDecodable(bytes);
    const { EXRLoader } = await import('three/addons/loaders/EXRLoader.js');
    return new EXRLoader().setDataType(FloatType).parse(bytes.buffer).data as Float32Array;
  },
};

/** A `TypeError`, or a message about `undefined`, comes from a loader's use of a missing field and explains nothing. */
function describeLoaderError(error: Error): string {
  if (error instanceof RangeError) return ': it is truncated';
  return error instanceof TypeError || error.message.includes('undefined')
    ? ''
    : `: ${error.message.replace(/^THREE\.\w+: /, '')}`;
}

/** One character per byte. */
const decodeHeader = (bytes: Uint8Array): string =>
  new TextDecoder('latin1').decode(bytes.subarray(0, MAX_HEADER_BYTES));

/** Returns at most `MAX_ENVIRONMENT_SIZE` texels, or throws an `InputError` that names the cause. */
export async function decodeEnvironment(file: Uint8Array): Promise<RadianceImage> {
  // The loaders take a whole `ArrayBuffer`.
  const bytes = new Uint8Array(file);
  const header = decodeHeader(bytes);
  const decoder = header.startsWith('#?') ? radianceDecoder : isExr(bytes) ? exrDecoder : undefined;
  if (!decoder) throw new InputError('it is not a Radiance (.hdr) or OpenEXR (.exr) image');
  const { width, height } = decoder.readSize(header, bytes);
  if (width < 1 || height < 1) throw new InputError(`it is damaged: its header gives a size of ${width} × ${height}`);
  if (width > MAX_SOURCE_SIZE.width || height > MAX_SOURCE_SIZE.height)
    throw new InputError(
      `it is ${width} × ${height}; the limit is ${MAX_SOURCE_SIZE.width} × ${MAX_SOURCE_SIZE.height}`,
    );
  const texels = await decoder.decode(bytes, { width, height }).catch((cause: Error) => {
    if (cause instanceof InputError) throw cause;
    throw new InputError(`it is damaged or unsupported${describeLoaderError(cause)}`, { cause });
  });
  const rgb = new Float32Array(3 * width * height);
  for (let y = 0; y < height; y++) {
    const rowStart = 4 * width * (decoder.isBottomUp ? height - 1 - y : y);
    for (let x = 0; x < width; x++) {
      for (let channel = 0; channel < 3; channel++) {
        // Half floats overflow in the sun, and filters leave negative values.
        const value = texels[rowStart + 4 * x + channel]!;
        rgb[3 * (y * width + x) + channel] =
          value === Infinity ? MAX_HALF : value > 0 ? Math.min(value, MAX_RADIANCE) : 0;
      }
    }
  }
  return reduceImage({ width, height, rgb }, MAX_ENVIRONMENT_SIZE);
}
