import { readdirSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { acquireLock, tryAcquireLock } from '../../src/platform/node/file-lock.ts';
import { createTempDirectory } from '../support/temp-directory.ts';

test('acquireLock admits one holder at a time, although each holder deletes the lock file', async () => {
  const resolvePath = createTempDirectory();
  let holderCount = 0;
  const holderCounts = new Set();

  async function contendForLock() {
    for (let iteration = 0; iteration < 30; iteration++) {
      await using _lock = await acquireLock(resolvePath('lock'));
      holderCounts.add(++holderCount);
      expect(await tryAcquireLock(resolvePath('lock'))).toBeUndefined();
      await setImmediate();
      holderCount--;
    }
  }

  await Promise.all([contendForLock(), contendForLock(), contendForLock()]);
  expect([...holderCounts]).toEqual([1]);
  expect(readdirSync(resolvePath())).toEqual([]);
});
