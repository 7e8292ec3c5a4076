// Decodes image maps with the same libraries in the page and in Node, so that a preset has one surface everywhere.
import { attempt } from 'es-toolkit';
import { convertIndexedToRgb, decode as decodePng, encode as encodePng, hasPngSignature } from 'fast-png';
import { decode as decodeJpeg } from 'jpeg-js';
import { decodedMaps, type MapImage } from '../../formulas/3d/maps/map-images.ts';
import type { Size } from '../../math/geometry.ts';
import { InputError } from '../../parameters/input-error.ts';
import { ParameterError } from '../../parameters/parameter-error.ts';
import { assertPngIsBounded, readPngSize } from '../png-bounds.ts';
import { MAX_MAP_CHARACTERS, MAX_MAP_SIZE } from './maps.ts';
import { hasBmpSignature, readBmp } from './read-bmp.ts';

interface Raster extends Size {
  data: ArrayLike<number>;
  /** Grey or RGB, with or without alpha. */
  channels: number;
  maxSample: number;
}

const SIZE_LIMIT = `the limit is ${MAX_MAP_SIZE} a side`;

function assertMapSize({ width, height }: Size): void {
  if (width * height === 0) throw new InputError(`the image is ${width} × ${height}, and so has no pixels`);
  if (Math.max(width, height) > MAX_MAP_SIZE) throw new InputError(`the image is ${width} × ${height}; ${SIZE_LIMIT}`);
}

function readPng(bytes: Uint8Array): Raster {
  assertMapSize(readPngSize(bytes));
  assertPngIsBounded(bytes);
  const png = decodePng(bytes);
  const maxSample = 2 ** png.depth - 1;
  if (!png.palette && png.depth >= 8) return { ...png, maxSample };
  // Grey samples of under 8 bits are packed as palette indices are.
  const palette =
    png.palette ?? Array.from({ length: maxSample + 1 }, (_, index) => Array(3).fill((255 * index) / maxSample));
  return { ...png, data: convertIndexedToRgb({ ...png, palette }), channels: palette[0]!.length, maxSample: 255 };
}

function readJpeg(bytes: Uint8Array): Raster {
  const options = { useTArray: true, maxResolutionInMP: MAX_MAP_SIZE ** 2 / 1e6 } as const;
  const [error, jpeg] = attempt(() => decodeJpeg(bytes, options));
  if (String(error).includes('maxResolutionInMP')) throw new InputError(`the image is too large; ${SIZE_LIMIT}`);
  if (!jpeg) throw error;
  assertMapSize(jpeg);
  return { ...jpeg, channels: 4, maxSample: 255 };
}

function toMapImage({ width, height, data, channels, maxSample }: Raster): MapImage {
  const texels = new Float32Array(4 * width * height);
  const channelStride = channels < 3 ? 0 : 1;
  for (let pixel = 0; pixel < width * height; pixel++)
    for (let channel = 0; channel < 3; channel++)
      texels[4 * pixel + channel] = data[pixel * channels + channel * channelStride]! / maxSample;
  return { width, height, texels };
}

/** Returns the result of `read`, or throws an error that names `mapKey` and `formats`. */
function readWithContext<Result>(mapKey: string, formats: string, read: () => Result): Result {
  try {
    return read();
  } catch (cause) {
    const reason = cause instanceof InputError ? cause : `this is not a readable ${formats} image`;
    throw new ParameterError(['maps', mapKey], reason, { cause });
  }
}

/** Adds the image of `dataUrl` to `decodedMaps`, or throws an error that names `mapKey`. */
export function decodeMap(mapKey: string, dataUrl: string): void {
  const raster = readWithContext(mapKey, 'PNG or JPEG', () => {
    if (dataUrl.length > MAX_MAP_CHARACTERS)
      throw new InputError(`the data URL has more than ${MAX_MAP_CHARACTERS} characters`);
    const bytes = Uint8Array.fromBase64(dataUrl.slice(dataUrl.indexOf(',') + 1));
    return hasPngSignature(bytes) ? readPng(bytes) : readJpeg(bytes);
  });
  decodedMaps.set(dataUrl, toMapImage(raster));
}

/** Decodes an image file, and returns the value for the preset's `maps`. A BMP file is stored as a PNG. */
export function importMap(mapName: number | string, file: Uint8Array): string {
  const bytes = hasBmpSignature(file)
    ? readWithContext(String(mapName), 'BMP', () => encodePng({ ...readBmp(file, assertMapSize), channels: 3 }))
    : file;
  const dataUrl = `data:image/${hasPngSignature(bytes) ? 'png' : 'jpeg'};base64,${bytes.toBase64()}`;
  decodeMap(String(mapName), dataUrl);
  return dataUrl;
}
