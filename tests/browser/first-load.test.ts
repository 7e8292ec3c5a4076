import { readdirSync, readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { openStudio } from '../support/browser.ts';

test('the gallery shows its thumbnails, and opens a view as one undo step', async () => {
  const studio = await openStudio({ scene: 'mandelbrot' }, { resolution: 1 / 32 });
  await studio.click('Gallery');
  await studio.page.waitForFunction(() => document.querySelector('.tile img')?.naturalWidth > 0);
  await studio.click('Gilded wreath');
  await studio.page.getByRole('dialog').waitFor({ state: 'detached' });
  expect(await studio.preset()).toMatchObject(JSON.parse(readFileSync('public/gallery/gilded-wreath.json')));
  await studio.click('Undo');
  expect((await studio.preset()).view.radius).toBe('1.25');

  await studio.page.setViewportSize({ width: 400, height: 800 });
  await studio.click('Gallery');
  await studio.click('Gilded wreath');
  await studio.page.getByRole('dialog').waitFor({ state: 'detached' });
  expect((await studio.preset()).view.radius).toBe('7.2e-7');
});

test('a first visit renders after loading under 750 kB, without the editor, the video writer or an importer', async () => {
  const studio = await openStudio(undefined, { privateProfile: {}, resolution: 1 / 32 });
  expect(new Set((await studio.readCanvas()).data).size).toBeGreaterThan(100);

  const urls = await studio.page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
  const files = ['index.html', ...new Set(urls.map((url) => url.slice(studio.url.length)))];
  const contents = files.map((file) => readFileSync(`dist/page/${file}`));
  expect(contents.reduce((sum, content) => sum + gzipSync(content).length, 0)).toBeLessThan(750_000);

  const containsMarker = (texts, marker) => texts.some((text) => text.includes(marker));
  const allAssets = readdirSync('dist/page/assets').map((file) => readFileSync(`dist/page/assets/${file}`));
  for (const marker of ['cm-scroller', 'VideoEncoder', 'Invalid TOML', 'Menger sponge']) {
    expect([marker, containsMarker(allAssets, marker), containsMarker(contents, marker)]).toEqual([
      marker,
      true,
      false,
    ]);
  }
});
