import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { encode } from 'fast-png';
import { expect, test } from 'vitest';
import { FIXTURE_DIRECTORY } from '../m3f/formula-files.ts';
import { computeMismatchRatio } from '../support/browser.ts';
import { useSharedStudio } from '../support/shared-studio.ts';
import { createTempDirectory } from '../support/temp-directory.ts';

const loadPreset = useSharedStudio({ resolution: 1 / 16 });

const MANDELBOX = { scene: 'mandelbox', shading: 'headlight', iterations: 6 };

const png = Buffer.from(encode({ width: 2, height: 1, channels: 1, data: Uint8Array.of(0, 255) }));
const pngUrl = `data:image/png;base64,${png.toBase64()}`;

const getTileNames = ({ page }) => page.locator('.formula-list .tile > span').allInnerTexts();

async function searchAndSelect({ page, click }, buttonName, query) {
  await click(buttonName);
  await page.getByRole('dialog').waitFor();
  await page.getByLabel('Find a formula').fill(query);
  await page.keyboard.press('Enter');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  expect(await page.locator(':focus').count()).toBe(0);
}

test('the search matches Mandelbulb3D’s names, and a family button filters the matches', async () => {
  const studio = await loadPreset(MANDELBOX);
  await studio.click('Add a formula');
  await studio.page.getByLabel('Find a formula').fill('polyfold SYM');
  expect(await getTileNames(studio)).toHaveLength(2);
  await studio.click('dIFS');
  expect(await getTileNames(studio)).toEqual([expect.stringMatching(/^dIFS/)]);
  await studio.click('Close');
});

test('bypassing an added slot restores the image', async () => {
  const studio = await loadPreset(MANDELBOX);
  const original = await studio.readCanvas();
  await searchAndSelect(studio, 'Add a formula', 'menger sponge');
  expect(computeMismatchRatio(await studio.readCanvas(), original)).toBeGreaterThan(0.05);
  await studio.page.getByRole('region', { name: 'Slot 2' }).getByRole('button', { name: 'Bypass' }).click();
  expect(computeMismatchRatio(await studio.readCanvas(), original)).toBe(0);
});

test('a chosen image replaces the height map’s, and undo restores it', async () => {
  const studio = await loadPreset(MANDELBOX);
  await searchAndSelect(studio, 'Formula: Mandelbox', 'height map');
  const hills = await studio.readCanvas();
  const [chooser] = await Promise.all([studio.page.waitForEvent('filechooser'), studio.click('Choose an image…')]);
  await chooser.setFiles({ name: 'stripes.png', mimeType: 'image/png', buffer: png });
  await expect.poll(async () => (await studio.preset()).maps).toEqual({ 10: pngUrl });
  expect(computeMismatchRatio(await studio.readCanvas(), hills)).toBeGreaterThan(0.1);
  await studio.click('Undo');
  expect(computeMismatchRatio(await studio.readCanvas(), hills)).toBe(0);
});

/** Opens the page, and adds a directory with the test formula files and map 11. The browser stays open. */
async function openWithDirectory(query) {
  const resolvePath = createTempDirectory();
  cpSync(FIXTURE_DIRECTORY, resolvePath(), { recursive: true });
  mkdirSync(resolvePath('M3Maps'));
  writeFileSync(resolvePath('M3Maps/11.png'), png);
  const studio = await loadPreset(MANDELBOX, { closeAfterTest: true });
  await studio.click('Formula: Mandelbox');
  await studio.page.getByLabel('Find a formula').fill(query);
  const chooser = studio.page.waitForEvent('filechooser');
  await studio.click('Add your Mandelbulb3D directory…');
  await (await chooser).setFiles(resolvePath());
  await studio.waitForNotification('and 1 map');
  return studio;
}

test('a formula file gets a thumbnail, and opens in one undo step', async () => {
  const studio = await openWithDirectory('testball');
  await studio.page.locator('.file-thumbnail canvas').waitFor();
  await studio.click('TestBall');
  await studio.page.getByRole('dialog').waitFor({ state: 'detached' });
  expect((await studio.preset()).formulas).toMatchObject([{ id: 'm3f', name: 'TestBall' }]);
  await studio.click('Undo');
  expect((await studio.preset()).formulas).toMatchObject([{ id: 'mandelbox' }]);
});

test('a new map number embeds the directory’s image, in the same undo step', async () => {
  const studio = await openWithDirectory('height map');
  await studio.click('dIFS height map');
  const mapField = studio.page.getByRole('textbox', { name: 'Map', exact: true });
  await mapField.fill('11');
  await mapField.press('Enter');
  await expect.poll(async () => (await studio.preset()).maps).toEqual({ 11: pngUrl });
  await studio.click('Undo');
  expect(await studio.preset()).toMatchObject({ formulas: [{ map: 10 }], maps: { 10: expect.any(String) } });
});
