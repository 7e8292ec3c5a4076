import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { importPreset } from '../../src/formats/files.ts';
import { galleryTitles, WEBGPU_ONLY_SLUGS } from '../../src/presets/gallery.ts';
import { parsePreset } from '../../src/presets/preset.ts';
import { fallbackScenes } from '../../src/renderers/webgl/fallback-scenes.ts';
import { getCurrentPreset, setPreset as openInStore, setParameter, undo } from '../../src/state/store.ts';

const items = Object.entries(galleryTitles).flatMap(([scene, titles]) =>
  Object.keys(titles).map((name) => ({ scene, name })),
);

test.each(items)(
  'the gallery preset $name imports without warnings and has a WebP thumbnail',
  async ({ scene, name }) => {
    const { preset, warnings } = await importPreset(readFileSync(`public/gallery/${name}.json`));
    expect([preset.scene, warnings]).toEqual([scene, []]);
    expect(readFileSync(`public/gallery/${name}.webp`).toString('latin1', 8, 12)).toBe('WEBP');
  },
);

test('galleryTitles lists every file in public/gallery', () => {
  const listed = items.flatMap(({ name }) => [`${name}.json`, `${name}.webp`]);
  expect(readdirSync('public/gallery').toSorted()).toEqual(listed.toSorted());
});

const readGalleryPreset = (slug) => parsePreset(JSON.parse(readFileSync(`public/gallery/${slug}.json`, 'utf8')));

test.each(items)('WEBGPU_ONLY_SLUGS contains $name if and only if WebGL2 rejects it', ({ scene, name }) => {
  for (const size of [
    { width: 390, height: 720 },
    { width: 3840, height: 2160 },
  ]) {
    const { rejectionReason } = fallbackScenes[scene].checkSupport(readGalleryPreset(name), size);
    expect(WEBGPU_ONLY_SLUGS.has(name)).toBe(rejectionReason !== undefined);
  }
});

test.each(items)('removeStaleGalleryTitle keeps the title of $name until the location changes', ({ scene, name }) => {
  const title = galleryTitles[scene][name];
  openInStore(readGalleryPreset(name));
  setParameter(['samples'], 3);
  expect(getCurrentPreset().title).toBe(title);
  setParameter(scene === 'mandelbrot' ? ['view', 'radius'] : ['camera', 'position', 0], '7');
  expect(getCurrentPreset().title).toBeUndefined();
  undo();
  expect(getCurrentPreset().title).toBe(title);
});

test('removeStaleGalleryTitle keeps a user’s title when the location changes', () => {
  openInStore(readGalleryPreset('celtic-cross'));
  setParameter(['title'], 'My cross');
  setParameter(['view', 'radius'], '7');
  expect(getCurrentPreset().title).toBe('My cross');
});
