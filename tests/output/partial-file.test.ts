import { open, readdir } from 'node:fs/promises';
import { expect, test, vi } from 'vitest';
import { writeFileAtomic } from '../../src/platform/node/partial-file.ts';
import { createTempDirectory } from '../support/temp-directory.ts';

test('an error that only the background flush reports fails the write, and leaves no file', async () => {
  const getPath = createTempDirectory();
  await using handle = await open(import.meta.filename);
  using _datasync = vi.spyOn(Object.getPrototypeOf(handle), 'datasync').mockRejectedValueOnce(new Error('EIO'));
  await expect(writeFileAtomic(getPath('mesh.stl'), [new Uint8Array(2 ** 25)])).rejects.toThrow('EIO');
  expect(await readdir(getPath())).toEqual([]);
});
