import { create } from 'zustand';
import { InputError } from '../parameters/input-error.ts';
import { loadDependencies } from '../presets/dependencies.ts';
import type { Preset } from '../presets/preset.ts';
import { showNotification } from './notifications.ts';
import { replacePreset } from './replace-preset.ts';
import { parseStoredPreset } from './stored-preset.ts';

const LINK_PREFIX = '#preset=';

/** With this query, the page shows its link with no controls, and neither reads nor writes the stored session. */
export const EMBED_QUERY = '?embed';

export const isEmbedded = (): boolean => new URLSearchParams(location.search).has(EMBED_QUERY.slice(1));

/** Bounds decompression, since a short link could expand to gigabytes. */
export const MAX_DECOMPRESSED_LINK_BYTES = 2 ** 24;
const MAX_LINKED_IMAGE_LENGTH = 16_000;

/** The keys of the 2D texture and of the 3D environment. */
const IMAGE_KEYS = ['source', 'image'];

/** Replaces a data URL that is longer than `MAX_LINKED_IMAGE_LENGTH`. */
const OMITTED_IMAGE_MARKER = 'left-out';

const isLargeImage = (value: unknown): boolean =>
  typeof value === 'string' && value.startsWith('data:') && value.length > MAX_LINKED_IMAGE_LENGTH;

export const isLink = (fragment: string): boolean => fragment.startsWith(LINK_PREFIX);

/** Matches a link in surrounding text, also when hard-wrapped into lines of 40 or more characters and a shorter last line. */
const PASTED_LINK_PATTERN = new RegExp(String.raw`${LINK_PREFIX}[\w-]*(?:(?:\n[\w-]{40,})+(?:\n[\w-]+(?!.*\w))?)?`);

/** Returns the fragment of the first link in `text`. Text with `{` is a preset, whose title or code may contain a link. */
export function extractLink(text: string): string | undefined {
  if (text.includes('{')) return undefined;
  return PASTED_LINK_PATTERN.exec(text.replaceAll(/\r?\n[> ]*/g, '\n'))?.[0].replaceAll('\n', '');
}

/** Encodes `preset` as a URL fragment. `isImageOmitted` is true if its texture or environment was too large to include. */
export async function writeLink(preset: Preset): Promise<{ fragment: string; isImageOmitted: boolean }> {
  const json = JSON.stringify(preset, (key, value: unknown) =>
    IMAGE_KEYS.includes(key) && isLargeImage(value) ? OMITTED_IMAGE_MARKER : value,
  );
  const uncompressed = new Blob([json]);
  if (uncompressed.size > MAX_DECOMPRESSED_LINK_BYTES) {
    throw new InputError(
      `A link holds at most ${MAX_DECOMPRESSED_LINK_BYTES / 2 ** 20} MB. Export a preset file instead.`,
    );
  }
  const compressed = await new Response(
    uncompressed.stream().pipeThrough(new CompressionStream('deflate')),
  ).arrayBuffer();

  const fragment = LINK_PREFIX + new Uint8Array(compressed).toBase64({ alphabet: 'base64url', omitPadding: true });
  return { fragment, isImageOmitted: IMAGE_KEYS.some((key) => json.includes(`"${key}":"${OMITTED_IMAGE_MARKER}"`)) };
}

/** The end of the compressed stream, which has the Adler-32 checksum of the preset. */
export const getLinkChecksum = (fragment: string): string => fragment.slice(-12);

/** The fragment of the last link that was opened. */
export const useOpenedLink = create<{ fragment?: string }>(() => ({}));

export async function openLink(fragment: string): Promise<void> {
  const { preset, isImageOmitted } = await readLink(fragment);
  replacePreset(preset);
  useOpenedLink.setState({ fragment });
  if (isImageOmitted)
    showNotification('This view had an image that was too large for a link. A built-in one replaces it.');
}

export async function readLink(fragment: string): Promise<{ preset: Preset; isImageOmitted: boolean }> {
  let isImageOmitted = false;
  function removeMarker(key: string, value: unknown): unknown {
    if (!IMAGE_KEYS.includes(key) || value !== OMITTED_IMAGE_MARKER) return value;
    isImageOmitted = true;
    return undefined;
  }
  const value = await decompressPayload(fragment.slice(LINK_PREFIX.length))
    .then((json): unknown => JSON.parse(json, removeMarker))
    .catch((error: unknown) => {
      throw error instanceof InputError ? error : new InputError('this link is truncated or damaged');
    });
  await loadDependencies(value);
  return { preset: parseStoredPreset(value).preset, isImageOmitted };
}

async function decompressPayload(base64url: string): Promise<string> {
  // Standard base64 is accepted too, since scripts can write links.
  const compressed = new Blob([Uint8Array.fromBase64(base64url.replaceAll('-', '+').replaceAll('_', '/'))]);
  const reader = compressed.stream().pipeThrough(new DecompressionStream('deflate')).getReader();
  const chunks: BlobPart[] = [];
  let length = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    chunks.push(next.value);
    length += next.value.length;
    if (length > MAX_DECOMPRESSED_LINK_BYTES) {
      await reader.cancel();
      throw new InputError(`this link decompresses to more than ${MAX_DECOMPRESSED_LINK_BYTES / 2 ** 20} MB`);
    }
  }
  return new Blob(chunks).text();
}
