import { expect, test } from 'vitest';
import { importPreset } from '../../src/formats/files.ts';
import { readGoldenFile } from '../formats/samples.ts';
import { VIEWPORT } from '../support/browser-profile.ts';
import { useSharedStudio } from '../support/shared-studio.ts';

const loadPreset = useSharedStudio({ resolution: 1 / 32 });

async function exportFromMenu(studio, label) {
  await studio.click('Export');
  return studio.download(() => studio.click(label));
}

async function openWithFilePicker({ page, click }, name, contents) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), click('Open')]);
  await chooser.setFiles({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(contents) });
}

async function pasteText({ page }, text) {
  if (text) await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  await page.keyboard.press('ControlOrMeta+v');
}

function dropFile({ page }, name, text) {
  return page.evaluate(
    (file) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([file.text], file.name));
      document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
    },
    { name, text },
  );
}

const view = { re: `-0.5${'0'.repeat(60)}123456789`, im: '0.6', radius: '0.3' };

test('an exported preset reopens with every digit', async () => {
  const studio = await loadPreset({ scene: 'mandelbrot', title: '../<b>Deep</b> sea', view });
  const original = await studio.preset();

  const { name, bytes } = await exportFromMenu(studio, 'Export preset');
  expect(name).toBe('b-Deep-b-sea.json');
  await studio.open({ scene: 'mandelbrot' });
  await openWithFilePicker(studio, 'whatever.dat', bytes);
  await studio.waitForNotification('Opened whatever.dat');
  expect(await studio.preset()).toEqual(original);
});

test('an invalid file or pasted text is reported, and leaves the preset unchanged', async () => {
  const studio = await loadPreset({ scene: 'mandelbrot', view });
  const original = await studio.preset();
  await dropFile(studio, '<i>broken.json', '{"version": 1, "scene": "mandelbrot", "view": {"radius": "wide"}}');
  await studio.waitForNotification('Cannot open <i>broken.json: view.radius: expected a decimal number');
  await pasteText(studio, '{"version": 1, "scene": "mandelbox", "iteratoins": 3}');
  await studio.waitForNotification('unknown key "iteratoins"');
  expect(await studio.preset()).toEqual(original);
});

test('a file of several gradients offers each, and the chosen one keeps the view', async () => {
  const studio = await loadPreset({ scene: 'mandelbrot', view });
  const createGradient = (title, colour) =>
    `${title} {\ngradient:\ntitle="${title}"\nindex=0 color=${colour}\nindex=200 color=0\n}\n`;
  await dropFile(studio, 'two.ugr', createGradient('Red', 255) + createGradient('Green', 65280));
  await studio.click('Green');
  expect(await studio.preset()).toMatchObject({ view, palette: { name: 'Green' } });
});

test('a file of several views offers each, and gives the reason for one that does not open', async () => {
  const studio = await loadPreset({ scene: 'mandelbrot', view });
  await dropFile(studio, 'three.par', 'One { type=mandel }\nTwo { type=julia }\nThree { type=newton }');
  await studio.page.getByText('1 more cannot be opened').click();
  await studio.page.getByText('a formula that Fractal Studio lacks: "newton"').waitFor();
  expect(await studio.preset()).toMatchObject({ view });
  await studio.click('Two');
  expect(await studio.preset()).toMatchObject({ title: 'Two', julia: { re: '0.3', im: '0.6' } });
});

test('a .kfr export carries the automatic limit in use', async () => {
  const studio = await loadPreset({ scene: 'mandelbrot', view: { re: '0', im: '1', radius: '1e-2000' } });
  const expected = await studio.page.evaluate(() => globalThis.studio.getCanvasState().status.iterationLimit);
  const { bytes } = await exportFromMenu(studio, 'Export for Kalles Fraktaler');
  expect((await importPreset(bytes)).preset.maxIterations).toBe(expected);
  await studio.waitForNotification(`Automatic iterations are written as ${expected}.`);
});

const box = { scene: 'mandelbox', shading: 'headlight', formulas: [{ id: 'mandelbox', scale: -1.75 }], iterations: 6 };

// This must be the first export of the shared 3D page.
test('the note on the second slot is shown at the first export only', async () => {
  const studio = await loadPreset(box);
  await exportFromMenu(studio, 'Export for Mandelbulb3D');
  await studio.waitForNotification('The second slot');
  await studio.click('Export');
  await studio.click('Copy for Mandelbulb3D');
  expect(await studio.waitForNotification('Copied')).not.toContain('second slot');
});

test('text that was copied for Mandelbulb3D opens when it is pasted', async () => {
  const studio = await loadPreset(box);
  await studio.click('Export');
  await studio.click('Copy for Mandelbulb3D');
  await studio.waitForNotification('Copied');
  expect(await studio.page.evaluate(() => navigator.clipboard.readText())).toMatch(/^Mandelbulb3Dv\d+\{/);
  await studio.open({ ...box, formulas: undefined });
  await pasteText(studio);
  await studio.waitForNotification('Opened the pasted text');
  expect((await studio.preset()).formulas[0].scale).toBe(-1.75);
});

test('the status line reports a preset that Mandelbulb3D cannot draw', async () => {
  const { page } = await loadPreset({ ...box, image: { width: 60_000, height: 100 } });
  await expect
    .poll(() => page.locator('.status-line').textContent())
    .toContain('Not exportable: Mandelbulb3D draws at most');
});

test('an opened .m3p names its exports, and copied lighting lasts for one export', async () => {
  const studio = await loadPreset({ scene: 'mandelbox', shading: 'headlight' });
  const original = Buffer.from(readGoldenFile('low-iterations.m3p'));
  await openWithFilePicker(studio, 'Cathedral.m3p', original);
  await studio.waitForNotification('Opened Cathedral.m3p');

  await studio.click('Export');
  await studio.click('Mandelbulb3D options…');
  const [chooser] = await Promise.all([studio.page.waitForEvent('filechooser'), studio.click('Take it from a file…')]);
  const buffer = Buffer.from(original).fill(7, 492, 495);
  await chooser.setFiles({ name: 'night.m3p', mimeType: 'application/octet-stream', buffer });
  await studio.page.getByText('The copied lighting replaces').waitFor();
  expect((await studio.download(() => studio.click('Export .m3p'))).bytes[492]).toBe(7);

  const { name, bytes } = await exportFromMenu(studio, 'Export for Mandelbulb3D');
  expect(name).toBe('Cathedral.m3p');
  expect(bytes.equals(original)).toBe(true);
});

test('a preset exports to a Mandelbulb3D file, as on screen or in full detail', async () => {
  const studio = await loadPreset(box, { closeAfterTest: true });

  const { name, bytes } = await exportFromMenu(studio, 'Export for Mandelbulb3D');
  expect(name).toBe('mandelbox.m3p');
  const { preset } = await importPreset(bytes);
  expect(preset.formulas[0].scale).toBe(-1.75);
  // With no frame set, the default hit epsilon is half a pixel of the canvas.
  expect(preset.marching.hitEpsilon).toBeCloseTo((0.5 * preset.image.height) / VIEWPORT.height);
  expect(preset.camera.position.map(Number)).toEqual([11, 8, 13].map((value) => expect.closeTo(value, 2)));

  await studio.click('Export');
  await studio.click('Mandelbulb3D options…');
  await studio.page.getByRole('radio', { name: 'Full detail' }).check();
  const fullDetail = await studio.download(() => studio.click('Export .m3p'));
  expect(fullDetail.bytes.equals(bytes)).toBe(false);
});
