import { createPixelReader } from '../../src/output/pixel-reader.ts';
import { createRenderer } from '../../src/renderers/create-renderer.ts';
import { createFullViewport } from '../../src/renderers/scene-renderer.ts';
import { openTestHost } from './gpu.ts';

/** Renders `preset` in Node, and returns `{ width, height, data }` in 8-bit RGBA. */
export async function renderOnDawn(preset, { width, height }) {
  const host = await openTestHost();
  const renderer = createRenderer(preset.scene, host);
  const reader = createPixelReader(host.gpuRenderer, renderer.framebuffer);
  renderer.setPreset(preset, createFullViewport({ width, height }, preset.samples));
  await renderer.renderToCompletion();
  const { rgba } = await reader.read(8);
  for (const resource of [reader, renderer]) resource.dispose();
  return { width, height, data: rgba };
}
