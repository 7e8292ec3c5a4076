// The environment image as a preset stores it.
import { InputError } from '../../parameters/input-error.ts';
import { memoizeLast } from '../../parameters/memoize.ts';
import { ParameterError } from '../../parameters/parameter-error.ts';
import { withShading } from '../../presets/mandelbox/shading-change.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';
import { decodeEnvironment, MAX_ENVIRONMENT_FILE_BYTES } from './decode.ts';
import { reduceImage, type RadianceImage } from './radiance-image.ts';

/** 2.8 million characters, which the browser's storage and the undo history can hold. */
const STORED_SIZE = { width: 1024, height: 512 };

/** Encodes a Radiance file without run-length encoding. */
function encodeRadianceFile({ width, height, rgb }: RadianceImage): Uint8Array {
  const header = new TextEncoder().encode(`#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y ${height} +X ${width}\n`);
  const bytes = new Uint8Array(header.length + 4 * width * height);
  bytes.set(header);
  for (let index = 0; index < width * height; index++) {
    const colour = rgb.subarray(3 * index, 3 * index + 3);
    const exponent = Math.ceil(Math.log2(Math.max(...colour, 2 ** -100)));
    // three's loader divides by 255.
    const mantissas = colour.map((value) => Math.round(255 * value * 2 ** -exponent));
    bytes.set([...mantissas, exponent + 128], header.length + 4 * index);
  }
  return bytes;
}

/** Converts an .hdr or .exr file to the value of `pathTracing.environment.image`. */
export async function convertEnvironmentFile(file: Blob): Promise<string> {
  if (file.size > MAX_ENVIRONMENT_FILE_BYTES)
    throw new InputError(`an environment image may have at most ${MAX_ENVIRONMENT_FILE_BYTES / 2 ** 20} MB`);
  const image = reduceImage(await decodeEnvironment(await file.bytes()), STORED_SIZE);
  return `data:image/vnd.radiance;base64,${encodeRadianceFile(image).toBase64()}`;
}

/** Lights `preset` with an .hdr or .exr file. That needs path tracing, which it turns on. */
export async function withEnvironmentFile(preset: MandelboxPreset, file: Blob): Promise<MandelboxPreset> {
  const environment = { ...preset.pathTracing.environment, image: await convertEnvironmentFile(file) };
  return { ...withShading(preset, 'path-traced'), pathTracing: { ...preset.pathTracing, environment } };
}

/** Decodes the value of `pathTracing.environment.image`. */
export const loadEnvironmentImage = memoizeLast(async (dataUrl: string): Promise<RadianceImage> => {
  try {
    return await decodeEnvironment(Uint8Array.fromBase64(dataUrl.slice(dataUrl.indexOf(',') + 1)));
  } catch (cause) {
    throw new ParameterError(['pathTracing', 'environment', 'image'], (cause as Error).message, { cause });
  }
});
