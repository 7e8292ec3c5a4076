import { importFile } from '../../src/formats/files.ts';

export const readImagePreset = async (bytes) => (await importFile(bytes)).preset;

/** Decodes an EXR with the Rust crate `exr`. Returns its size, and each channel as a Float32Array. */
export async function decodeExrChannels(bytes) {
  const { decodeExr, init } = await import('exrs');
  await init();
  const { width, height, layers } = decodeExr(bytes);
  const [layer] = layers;
  const channels = layer.channelNamesAlphabetical.map((name) => [name, layer.getInterleavedPixels([name])]);
  return { width, height, channels: Object.fromEntries(channels) };
}
