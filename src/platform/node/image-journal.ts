// The resume state of an unfinished image, rewritten after each strip.
import { createReadStream } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { crc32 } from 'node:zlib';
import { attempt } from 'es-toolkit';
import type { Checkpoint } from '../../output/image-writer.ts';
import { InputError } from '../../parameters/input-error.ts';
import { getFileSize, getJournalPath, getPartialPath, writeFileAtomic } from './partial-file.ts';

export interface Journal {
  fingerprint: string;
  checkpoint: Checkpoint;
  /** How many bytes of each file belong to the checkpoint, by `IMAGE_KEY` or array name: paths are not unique. */
  lengths: Record<string, number>;
  /** The CRC-32 of those bytes, by array name: a run on another image may since have used the same raw directory. */
  rawChecksums: Record<string, number>;
}

export const IMAGE_KEY = 'image';

const computeChecksum = (journal: Journal): number => crc32(JSON.stringify(journal));

export const writeJournal = (imagePath: string, journal: Journal): Promise<void> =>
  writeFileAtomic(getJournalPath(imagePath), [JSON.stringify({ ...journal, checksum: computeChecksum(journal) })]);

/** Returns undefined unless `text` is what `writeJournal` wrote. A wrong number would resume into a corrupt image. */
function parseJournal(text: string): Journal | undefined {
  const { checksum, ...journal } = attempt(() => JSON.parse(text))[1] ?? {};
  return checksum === computeChecksum(journal) ? journal : undefined;
}

/** `paths` are the outputs, by the keys of `lengths`. Deletes a journal whose partial files are missing, too short or replaced. */
export async function readJournal(paths: Record<string, string>, fingerprint: string): Promise<Journal | undefined> {
  const [journalPath, partialPath] = [getJournalPath(paths[IMAGE_KEY]!), getPartialPath(paths[IMAGE_KEY]!)];
  if (!(await getFileSize(journalPath))) return undefined;
  const journal = parseJournal(await readFile(journalPath, 'utf8'));
  if (journal?.fingerprint !== fingerprint && (await getFileSize(partialPath))) {
    throw new InputError(
      journal
        ? `${partialPath} holds strips of another preset, size, setting or version: finish that image, delete the file, or choose another name`
        : `${journalPath} is damaged or from another version: delete it to start the image again, or choose another name`,
    );
  }
  for (const [key, path] of Object.entries(paths)) {
    if (journal && (await isPartialFileIntact(getPartialPath(path), key, journal))) continue;
    await rm(journalPath);
    return undefined;
  }
  return journal;
}

async function isPartialFileIntact(partialPath: string, key: string, journal: Journal): Promise<boolean> {
  const expectedLength = journal.lengths[key];
  if (!expectedLength || ((await getFileSize(partialPath)) ?? 0) < expectedLength) return false;
  if (key === IMAGE_KEY) return true;
  let checksum = 0;
  for await (const chunk of createReadStream(partialPath, { end: expectedLength - 1 }))
    checksum = crc32(chunk, checksum);
  return checksum === journal.rawChecksums[key];
}
