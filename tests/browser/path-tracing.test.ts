import { expect, test } from 'vitest';
import { encodeRunLengthHdr } from '../support/environment-files.ts';
import { useSharedStudio } from '../support/shared-studio.ts';

const loadPreset = useSharedStudio({ resolution: 1 / 32 });
const PRESET = { scene: 'mandelbox', iterations: 3, samples: 2 };

async function openEnvironment(studio, buffer) {
  await studio.page.getByRole('searchbox').fill('environment image');
  const [chooser] = await Promise.all([studio.page.waitForEvent('filechooser'), studio.click('Open .hdr or .exr')]);
  await chooser.setFiles({ name: 'studio.hdr', mimeType: 'image/vnd.radiance', buffer });
}

test('an environment image becomes the background, and a damaged one leaves it', async () => {
  const studio = await loadPreset({ ...PRESET, shading: 'path-traced', lighting: { fog: { enabled: false } } });
  const file = encodeRunLengthHdr(16, 8, () => [0, 0.5, 0]);
  await openEnvironment(studio, file);
  await studio.waitForNotification('Opened studio.hdr as the environment.');
  const [red, green] = (await studio.readCanvas()).data;
  expect([red, green > 150]).toEqual([0, true]);

  const preset = await studio.preset();
  await openEnvironment(studio, file.subarray(0, -9));
  await studio.waitForNotification('Cannot open studio.hdr: it is damaged or unsupported: it is truncated');
  expect(await studio.preset()).toEqual(preset);
});

test('Escape closes a card, unless it closes a field, a menu or a dialog', async () => {
  const studio = await loadPreset(PRESET);
  const { page } = studio;
  await studio.click('Try a lighting');
  const card = page.locator('.tool-card');
  await card.waitFor();
  for (const open of [
    () => page.getByRole('searchbox').focus(),
    () => studio.click('Export'),
    () => studio.click('Keys'),
  ]) {
    await open();
    await page.keyboard.press('Escape');
    expect(await card.count()).toBe(1);
  }
  await page.keyboard.press('Escape');
  await card.waitFor({ state: 'detached' });
});

test('a lighting preset path-traces the view, as one undo step', async () => {
  const studio = await loadPreset(PRESET);
  const preset = await studio.preset();
  await studio.click('Try a lighting');
  await studio.page.waitForFunction(() => document.querySelector('.lighting-presets img')?.naturalWidth > 0);
  await studio.click('Clay');
  await studio.page.waitForFunction(() => globalThis.studio.preset().shading === 'path-traced');
  await studio.waitForRender();
  expect(await studio.preset()).toMatchObject({ camera: preset.camera, palette: { name: 'Clay' } });
  await studio.click('Undo');
  expect(await studio.preset()).toEqual(preset);
});

test('the canvas adds no samples during an export, until the export ends or the view changes', async () => {
  const studio = await loadPreset(PRESET, { closeAfterTest: true });
  const { page } = studio;
  const waitForActivity = (text) => page.locator('.status-line .activity', { hasText: text }).waitFor();
  const getProgress = () => page.evaluate(() => globalThis.studio.getCanvasState().status.progress);
  const openView = (fov) =>
    page.evaluate((preset) => globalThis.studio.open(preset), {
      ...PRESET,
      version: 1,
      shading: 'path-traced',
      samples: 4096,
      camera: { fov },
    });
  // The export waits for this lock, as for that of another tab.
  await page.evaluate(() => void navigator.locks.request('fractal-studio.export', () => new Promise(() => {})));
  await openView(50);
  await studio.click('Export');
  await studio.click('Image…');
  await studio.click('Save image');
  await waitForActivity('Paused for the export');
  await studio.waitForFrames(2);
  const pausedProgress = await getProgress();
  await studio.waitForFrames(20);
  expect(await getProgress()).toBe(pausedProgress);
  await studio.click('Cancel export');
  await expect.poll(getProgress, { timeout: 60_000 }).toBeGreaterThan(pausedProgress);

  await studio.click('Save image');
  await waitForActivity('Paused for the export');
  await openView(60);
  await waitForActivity(/Path tracing: [1-9]/);
  await studio.click('Cancel export');
});
