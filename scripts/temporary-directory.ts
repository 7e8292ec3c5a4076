import { mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Disposal deletes the directory and its contents. */
export function createTemporaryDirectory(): Disposable & { path: string } {
  return mkdtempDisposableSync(join(tmpdir(), 'fractal-studio-'));
}
