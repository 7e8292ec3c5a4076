import { z } from 'zod';
import { memoizeLast } from '../../parameters/memoize.ts';

/** The built-in textures, and the mapping that each is designed for. Presets store these names. */
export const BUILT_IN_TEXTURES = {
  fish: 'square-tiling',
  fans: 'square-tiling',
  braid: 'ring',
  garland: 'ring',
} as const;
export type TextureName = keyof typeof BUILT_IN_TEXTURES;

export const isBuiltInTexture = (source: string): source is TextureName => Object.hasOwn(BUILT_IN_TEXTURES, source);

const DATA_URL_PREFIX = 'data:image/png;base64,';
const PNG_DATA_URL = /^data:image\/png;base64,iVBORw0KGgo[A-Za-z0-9+/]{21}[A-Za-z0-9+/]*={0,2}$/;
export const MAX_TEXTURE_CHARACTERS = 8_000_000;
export const MAX_TEXTURE_SIZE = 2048;

/** The PNG file in a data URL. */
export const decodeDataUrl = (source: string): Uint8Array =>
  Uint8Array.fromBase64(source.slice(DATA_URL_PREFIX.length));

function getSourceError(source: string): string | undefined {
  if (isBuiltInTexture(source)) return undefined;
  if (source.length > MAX_TEXTURE_CHARACTERS) return `has more than ${MAX_TEXTURE_CHARACTERS} characters`;
  if (!PNG_DATA_URL.test(source))
    return `expected one of ${Object.keys(BUILT_IN_TEXTURES).join(', ')}, or a PNG as "${DATA_URL_PREFIX}…"`;
  const header = new DataView(decodeDataUrl(source.slice(0, DATA_URL_PREFIX.length + 32)).buffer);
  const [width, height] = [header.getUint32(16), header.getUint32(20)];
  return Math.max(width, height) > MAX_TEXTURE_SIZE
    ? `is ${width} × ${height}; the limit is ${MAX_TEXTURE_SIZE} a side`
    : undefined;
}

const getCachedSourceError = memoizeLast(getSourceError);

export const textureSourceParameter = z.string().superRefine((source, context) => {
  const message = getCachedSourceError(source);
  if (message) context.addIssue({ code: 'custom', message, input: source });
});
