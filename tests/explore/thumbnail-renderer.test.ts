import { expect, onTestFinished, test } from 'vitest';
import { ThumbnailRenderer } from '../../src/output/thumbnail-renderer.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { createFullViewport } from '../../src/renderers/scene-renderer.ts';
import { openExporter } from '../support/exporter.ts';
import { openTestHost } from '../support/gpu.ts';

test('ThumbnailRenderer gives concurrent calls the images that an export gives', async () => {
  const host = await openTestHost();
  const thumbnails = new ThumbnailRenderer(host);
  onTestFinished(() => thumbnails.dispose());
  const size = { width: 16, height: 9 };
  const presets = [2, -1.7].map((scale) => createPreset('mandelbox', { formulas: [{ scale }], image: size }));
  const images = await Promise.all(presets.map((preset) => thumbnails.render(preset, size, undefined, 1)));
  const exporter = openExporter(host, 'mandelbox');
  for (const [index, preset] of presets.entries())
    expect(images[index]).toEqual(await exporter.renderTile(preset, createFullViewport(size)));
});
