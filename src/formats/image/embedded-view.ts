// The view stored in an image: the studio's preset, or the parameters of Fraktaler 3 or Kalles Fraktaler.
import { InputError } from '../../parameters/input-error.ts';
import { decodeInput, type ImportResult } from '../format.ts';
import { isFraktalerText, isKallesText } from '../locations/detect.ts';
import { joinText, readExrAttributes } from './exr-attributes.ts';
import { readJpegComment } from './jpeg-comment.ts';
import { PRESET_KEYWORD, readPresetMetadata } from './png-preset.ts';
import { readPngText } from './png-text.ts';

async function readParameters(imageType: string, comment: Uint8Array = new Uint8Array()): Promise<ImportResult> {
  const source = await decodeInput(comment);
  if (isFraktalerText(source.text)) return (await import('../locations/fraktaler.ts')).readFraktaler(source.text);
  if (isKallesText(source.text)) return (await import('../locations/kalles-fraktaler.ts')).readKallesFraktaler(source);
  throw new InputError(
    `this ${imageType} holds no preset or location: it is not from Fractal Studio, Fraktaler 3 or Kalles Fraktaler, or another program has saved it since`,
  );
}

export async function importPng(png: Uint8Array): Promise<ImportResult> {
  const view = await readPresetMetadata((keyword) => readPngText(png, keyword));
  return view ?? readParameters('PNG', readPngText(png, 'Comment'));
}

export const importJpeg = async (jpeg: Uint8Array): Promise<ImportResult> =>
  readParameters('JPEG', readJpegComment(jpeg));

const EXR_LOCATION_ATTRIBUTES = ['Fraktaler3', 'KallesFraktaler2+'];

export function hasExrView(exr: Uint8Array): boolean {
  const attributes = readExrAttributes(exr);
  return [PRESET_KEYWORD, ...EXR_LOCATION_ATTRIBUTES].some((name) => attributes.has(name));
}

export async function importExr(exr: Uint8Array): Promise<ImportResult> {
  const attributes = readExrAttributes(exr);
  const view = await readPresetMetadata((keyword) => joinText(attributes, keyword));
  return view ?? readParameters('EXR', EXR_LOCATION_ATTRIBUTES.map((name) => attributes.get(name)).find(Boolean));
}
