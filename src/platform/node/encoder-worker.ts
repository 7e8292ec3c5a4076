import { parentPort } from 'node:worker_threads';
import { constants, deflateRawSync } from 'node:zlib';
import { expose } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter.mjs';
import { createEncoderTasks } from '../../output/encoders/strip-encoder.ts';

function deflate(bytes: Uint8Array): Uint8Array {
  // Without an explicit collection, each thread accumulates 40 MB of dead strips.
  globalThis.gc?.({ type: 'minor' });
  // Filtered rows are close to noise, so a search for long matches gains little over RLE.
  return deflateRawSync(bytes, { strategy: constants.Z_RLE, finishFlush: constants.Z_SYNC_FLUSH, chunkSize: 2 ** 18 });
}

expose(createEncoderTasks(deflate), nodeEndpoint(parentPort!));
