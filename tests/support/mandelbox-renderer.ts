import { readFileSync } from 'node:fs';
import { FloatType, QuadMesh, RenderTarget } from 'three/webgpu';
import { afterAll, beforeAll } from 'vitest';
import { createPreset } from '../../src/presets/preset.ts';
import { createMandelboxRenderer } from '../../src/renderers/mandelbox/renderer.ts';
import { createFullViewport } from '../../src/renderers/scene-renderer.ts';
import { openTestHost } from './gpu.ts';

export const loadMandelboxFixture = (file) => JSON.parse(readFileSync(`tests/fixtures/mandelbox/${file}`, 'utf8'));

export const createMandelboxPreset = (parameters = {}) => createPreset('mandelbox', parameters);

/** Opens one 3D renderer that the tests of a file share. */
export function openMandelboxRenderer() {
  const harness = {
    async renderDepths(preset, frame) {
      harness.renderer.setPreset(preset, createFullViewport(frame));
      return (await harness.renderer.readRaw()).depth;
    },
    /** Returns linear red, green, blue and the sample count, for each pixel of the viewport's tile. */
    async renderPixels(preset, viewport) {
      harness.renderer.setPreset(preset, viewport);
      await harness.renderer.renderToCompletion();
      return harness.renderer.framebuffer.read();
    },
    /** Returns the linear RGBA that a screen material draws. */
    async drawMaterial(material, { width, height }) {
      const { gpuRenderer } = harness.host;
      const target = new RenderTarget(width, height, { type: FloatType, depthBuffer: false });
      gpuRenderer.setRenderTarget(target);
      new QuadMesh(material).render(gpuRenderer);
      gpuRenderer.setRenderTarget(null);
      const pixels = await gpuRenderer.readRenderTargetPixelsAsync(target, 0, 0, width, height);
      return pixels.map((value) => (value < 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
    },
  };
  beforeAll(async () => {
    harness.host = await openTestHost();
    harness.renderer = createMandelboxRenderer(harness.host);
  });
  afterAll(() => harness.renderer.dispose());
  return harness;
}
