import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

/** Creates a directory that is deleted when the test ends. Returns a function that resolves paths in it. */
export function createTempDirectory() {
  const directory = mkdtempSync(join(tmpdir(), 'fractal-studio-'));
  onTestFinished(() => rmSync(directory, { recursive: true, maxRetries: 3 }));
  return (...names) => join(directory, ...names);
}
