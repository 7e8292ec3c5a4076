// The files of a frame sequence. This module loads no renderer, so the parent process can validate a directory.
import { open, opendir } from 'node:fs/promises';
import { join } from 'node:path';
import { LENGTH_ATTRIBUTE, LENGTH_VALUE_OFFSET } from '../../formats/image/exr-attributes.ts';
import { encodePngFooter } from '../../formats/image/png.ts';
import { isExr } from '../../formats/image/signatures.ts';
import { InputError } from '../../parameters/input-error.ts';
import { getFrameCount, type Animation } from '../../presets/animation.ts';
import { assertNotInput, assertReplaceable, getFileStats } from './output-path.ts';

/** Selects part `number` (from 1) of `count` equal ranges of frames. */
export interface Shard {
  number: number;
  count: number;
}

/** Frame indices in [start, end). */
export interface FrameRange {
  start: number;
  end: number;
}

const HEADER_BYTES = 256;
const END_CHUNK = encodePngFooter(0).at(-1)!;

export function getFrameRange(animation: Animation, { number, count }: Shard = { number: 1, count: 1 }): FrameRange {
  const frameCount = getFrameCount(animation);
  return { start: Math.floor(((number - 1) * frameCount) / count), end: Math.floor((number * frameCount) / count) };
}

/** False for a missing or truncated file. Throws for a complete image with another fingerprint. */
export async function isFrameComplete(path: string, fingerprint: string): Promise<boolean> {
  const stats = await getFileStats(path);
  if (!stats?.isFile()) return false;
  await using file = await open(path);
  const [header, footer] = [Buffer.alloc(HEADER_BYTES), Buffer.alloc(END_CHUNK.length)];
  await file.read(header);
  await file.read(footer, { position: Math.max(0, Number(stats.size) - footer.length) });
  const isComplete = isExr(header)
    ? header.readDoubleLE(LENGTH_VALUE_OFFSET) === Number(stats.size)
    : footer.equals(END_CHUNK);
  // Another program's EXR has no stored length, and is not replaced as if it were a truncated frame.
  if (!isComplete && (!isExr(header) || header.includes(LENGTH_ATTRIBUTE))) return false;
  if (header.includes(fingerprint)) return true;
  throw new InputError(`${path} is a frame of another preset, size, setting or version: choose another directory`);
}

/** Throws if `directory` holds a frame of another animation, or a file in `range` that must not be replaced. */
export async function assertFramesWritable(
  directory: string,
  fingerprint: string,
  { start, end }: FrameRange,
  inputPaths: string[],
): Promise<void> {
  for await (const { name } of await opendir(directory)) {
    if (!/^\d{5,}\.(png|exr)(\.partial)?$/.test(name)) continue;
    const [path, index] = [join(directory, name), Number.parseInt(name)];
    const isFrame = !name.endsWith('.partial');
    if ((isFrame && (await isFrameComplete(path, fingerprint))) || index < start || index >= end) continue;
    await assertNotInput(path, inputPaths);
    if (isFrame) await assertReplaceable(path);
  }
}
