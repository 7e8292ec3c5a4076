import { Worker } from 'node:worker_threads';

/** The timer keeps the thread alive, and with it the adapter. */
const WARM_UP_SOURCE = `
  import(process.argv[2]).then(async ({ create }) => {
    globalThis.dawn = create([]);
    globalThis.adapter = await dawn.requestAdapter();
    setInterval(() => {}, 2 ** 30);
  });`;

/**
 * Loads the GPU's driver on another thread. Dawn's first `requestAdapter` in a process blocks its thread for about
 * 100 ms, and later ones for 5. A failure is ignored, because the main thread's own request reports it.
 */
export function startDriverWarmUp(): void {
  new Worker(WARM_UP_SOURCE, { eval: true, execArgv: [], argv: [import.meta.resolve('webgpu')] })
    .on('error', () => {})
    .unref();
}
