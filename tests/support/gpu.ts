import { once } from 'es-toolkit';
import { openNodeHost } from '../../src/platform/node/node-host.ts';
import { getDevice } from '../../src/materials/gpu/buffer.ts';

/** Each host replaces `navigator.gpu`, and Dawn crashes if the root object of an earlier device is collected. */
const dawnRoots = [];

/** Dawn reuses a pipeline for a later shader with the same source, for as long as the pipeline is referenced. */
const pipelines = [];

/** Opens a host on Dawn whose worker threads run the TypeScript source. An uncaptured GPU error fails the test run. */
export async function openPrivateHost() {
  const host = await openNodeHost();
  if (!host) throw new Error('No WebGPU adapter: install Chrome or Chromium, or name one in $CHROMIUM.');
  dawnRoots.push(navigator.gpu);
  getDevice(host.gpuRenderer).addEventListener('uncapturederror', ({ error }) => {
    throw new Error(error.message);
  });
  return host;
}

const getSharedHost = once(async () => {
  const host = await openPrivateHost();
  const device = getDevice(host.gpuRenderer);
  for (const method of ['createComputePipeline', 'createComputePipelineAsync']) {
    const createPipeline = device[method].bind(device);
    device[method] = (descriptor) => {
      pipelines.push(createPipeline(descriptor));
      return pipelines.at(-1);
    };
  }
  return host;
});

/** Returns a host on the device that the test files of a process share. A test must restore what it mocks there. */
export const openTestHost = async () => ({ ...(await getSharedHost()) });
