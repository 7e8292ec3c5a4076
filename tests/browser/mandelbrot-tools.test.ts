import { readFileSync } from 'node:fs';
import { encode } from 'fast-png';
import { expect, test } from 'vitest';
import { complexToScreen } from '../../src/camera/navigation.ts';
import { colouringParameter } from '../../src/presets/mandelbrot/colouring.ts';
import { builtInPalettes } from '../../src/presets/palettes.ts';
import { computeMismatchRatio } from '../support/browser.ts';
import { VIEWPORT } from '../support/browser-profile.ts';
import { useSharedStudio } from '../support/shared-studio.ts';

const loadPreset = useSharedStudio();

/** A viewport pixel is 0.005 wide in the complex plane, and pixel (480, 300) is at the origin. */
const WHOLE_SET = { scene: 'mandelbrot', view: { re: '0', im: '0', radius: '1.5' }, maxIterations: 100 };
const toViewportPixel = (re, im) => [VIEWPORT.width / 2 + 200 * re, VIEWPORT.height / 2 - 200 * im];

const getView = async (studio) => (await studio.preset()).view;
const pickNumbers = (object, ...keys) => keys.map((key) => Number(object[key]));
const closeToAll = (...values) => values.map((value) => expect.closeTo(value, 3));

function readNeedleView() {
  const { centre, radius } = JSON.parse(readFileSync('tests/fixtures/deep-zoom/07-needle-minibrot-3e-41.json'));
  return { ...centre, radius };
}

async function dragMouse({ mouse }, from, to) {
  await mouse.move(...from);
  await mouse.down();
  await mouse.move(...to, { steps: 2 });
  await mouse.up();
}

test('the status line shows the radius and the iteration limit', async () => {
  const { page } = await loadPreset(WHOLE_SET);
  const getStatusText = () => page.locator('.status-line').textContent();
  await expect.poll(getStatusText).toContain('Depth 1.5');
  await expect.poll(getStatusText).toContain('100 iterations');
});

test('the status line describes the pixel under the cursor', async () => {
  const studio = await loadPreset(WHOLE_SET);
  const { page } = studio;
  const getPixelInfo = () => page.locator('.pixel-info').textContent();
  await page.mouse.move(...toViewportPixel(-1, 0.05));
  await expect.poll(getPixelInfo).toBe('Interior, period 2');
  // The orbit of 0.5 + i passes 256 at the sixth step.
  await page.mouse.move(...toViewportPixel(0.51, 1.01));
  await expect.poll(getPixelInfo).toMatch(/^Count 6\.\d\d, distance [\d.]+ px$/);
});

test('a drag with Shift zooms to its box', async () => {
  const studio = await loadPreset(WHOLE_SET);
  const { page } = studio;
  await page.keyboard.down('Shift');
  await dragMouse(page, toViewportPixel(-1, 0.5), toViewportPixel(-0.5, -0.1));
  await page.keyboard.up('Shift');
  expect(pickNumbers(await getView(studio), 're', 'im', 'radius')).toEqual(closeToAll(-0.75, 0.2, 0.3));
});

test('Escape cancels a box zoom', async () => {
  const studio = await loadPreset(WHOLE_SET);
  const { page } = studio;
  await studio.click('Box zoom');
  await page.mouse.move(...toViewportPixel(-1, 0.5));
  await page.mouse.down();
  await page.mouse.move(...toViewportPixel(0, 0));
  await page.locator('.zoom-box').waitFor();
  await page.keyboard.press('Escape');
  await page.mouse.up();
  expect(await getView(studio)).toMatchObject(WHOLE_SET.view);
});

test('auto-zoom keeps the point under the cursor fixed', async () => {
  const studio = await loadPreset(WHOLE_SET);
  const { page } = studio;
  await page.mouse.move(...toViewportPixel(-0.75, 0.3));
  await page.keyboard.press('Space');
  await expect.poll(async () => Number((await getView(studio)).radius)).toBeLessThan(1);
  await page.keyboard.press('Space');
  await studio.waitForRender();
  expect(complexToScreen(await getView(studio), { re: '-0.75', im: '0.3' })).toEqual(closeToAll(-0.5, 0.2));
});

test.each(['Control+z', 'Escape'])('%s stops auto-zoom', async (key) => {
  const studio = await loadPreset(WHOLE_SET);
  const { page } = studio;
  await page.keyboard.press('Space');
  await page.getByRole('button', { name: 'Auto-zoom', pressed: true }).waitFor();
  await expect.poll(async () => Number((await getView(studio)).radius)).toBeLessThan(1.5);
  await page.keyboard.press(key);
  await page.getByRole('button', { name: 'Auto-zoom', pressed: false }).waitFor();
});

test('a drag of the light gizmo sets the light direction, and does not pan', async () => {
  const studio = await loadPreset(WHOLE_SET);
  const { page } = studio;
  const { view } = await studio.preset();
  const before = await studio.readCanvas();
  await studio.click('Drag the light');
  await dragMouse(page, toViewportPixel(0, 0), toViewportPixel(0, -0.8));
  expect(await studio.preset()).toMatchObject({ view, look: { relief: { lightAngle: -90, lightHeight: 30 } } });
  expect(computeMismatchRatio(before, await studio.readCanvas())).toBeGreaterThan(0.05);
});

test('the finder previews a minibrot, and jumps to a fraction of its depth or to all of it', async () => {
  const studio = await loadPreset({
    scene: 'mandelbrot',
    view: { ...readNeedleView(), radius: '1e-25' },
    maxIterations: 3500,
  });
  const { page } = studio;
  await page.mouse.move(490, 294);
  await page.keyboard.press('t');
  await page.getByText(/Period 35, size [\d.]+e-41/).waitFor();
  await page.locator('.inset[aria-busy=false]').waitFor();
  await studio.click('½');
  await studio.click('Jump');
  expect(Math.log10((await getView(studio)).radius)).toBeCloseTo(-32.7, 0);
  await studio.click('All');
  await studio.click('Jump');
  expect(Math.hypot(...complexToScreen(await getView(studio), readNeedleView()))).toBeLessThan(1e-4);
  expect((await studio.readRaw('iterations'))[37 * 120 + 60]).toBe(-1);
});

test('the image verifier reports that every stable pixel matches the exact engine', async () => {
  const studio = await loadPreset({
    scene: 'mandelbrot',
    view: { ...readNeedleView(), radius: '1e-25' },
    maxIterations: 200,
  });
  const { page } = studio;
  await studio.click('Check this image');
  expect(await page.getByText('pixels agree').textContent()).toMatch(
    /^(1[6-9]\d) of \1 pixels agree with the exact engine/,
  );
});

test('Cancel terminates the worker of a minibrot search', async () => {
  // The orbit of −2 neither escapes nor comes near 0, so this search would last for a minute or more.
  const studio = await loadPreset({
    scene: 'mandelbrot',
    view: { re: '-2', im: '0', radius: '1e-100000' },
    maxIterations: 10,
  });
  const { page } = studio;
  await page.keyboard.press('t');
  await page.getByText(/Looking for the period: past [\d,]{3}/).waitFor();
  const workerCount = page.workers().length;
  await studio.click('Cancel');
  await expect.poll(() => page.workers().length).toBe(workerCount - 1);
});

test('the Julia inset follows the cursor', async () => {
  const studio = await loadPreset(WHOLE_SET);
  const { page } = studio;
  const getInsetBlackFraction = () =>
    page.locator('.inset[aria-busy=false]').evaluate((canvas) => {
      const pixels = new Uint32Array(
        canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.buffer,
      );
      return pixels.filter((pixel) => pixel === 0xff000000).length / pixels.length;
    });
  await studio.click('Julia inset');
  await page.mouse.move(...toViewportPixel(-0.1, 0.75));
  await expect.poll(getInsetBlackFraction).toBeGreaterThan(0.05);
  await page.mouse.move(...toViewportPixel(0.5, 1));
  await expect.poll(getInsetBlackFraction).toBe(0);
});

test('the Julia card opens the set of the last clicked point', async () => {
  const studio = await loadPreset(WHOLE_SET);
  const { page } = studio;
  const expected = await studio.preset();
  await studio.click('Julia inset');
  await page.mouse.click(...toViewportPixel(-1, 0.25));
  await page.mouse.move(...toViewportPixel(-1.2, -0.5));
  await studio.click('Open it');
  expect(pickNumbers((await studio.preset()).julia, 're', 'im')).toEqual(closeToAll(-1, 0.25));
  await studio.click('Leave the Julia set');
  expect(await studio.preset()).toEqual(expected);
});

test('J opens the Julia set under the cursor, and returns to the same view after a zoom', async () => {
  const studio = await loadPreset(WHOLE_SET);
  const { page } = studio;
  const expected = await studio.preset();
  await page.mouse.move(...toViewportPixel(0.5, 1));
  await page.keyboard.press('j');
  expect(pickNumbers((await studio.preset()).julia, 're', 'im')).toEqual(closeToAll(0.5, 1));
  await page.mouse.wheel(0, -200);
  await page.keyboard.press('j');
  expect(await studio.preset()).toEqual(expected);
});

test('the finder rejects a Julia set', async () => {
  const studio = await loadPreset({ ...WHOLE_SET, julia: { re: '0.5', im: '1' } });
  await studio.page.keyboard.press('t');
  await studio.waitForNotification('A Julia set has no minibrots');
  expect(await studio.page.getByRole('region', { name: 'Minibrot' }).count()).toBe(0);
});

test.each([
  ['c', 'selects the next palette', { palette: builtInPalettes.sandstone }],
  ['u', 'switches smoothing off', { look: { smooth: false } }],
  ['i', 'switches anti-aliasing on', { samples: 8 }],
  ['ii', 'switches anti-aliasing on and off', { samples: 1 }],
  ['y', 'selects the next formula', { formula: { id: 'burning-ship' } }],
])('pressing %s %s', async (keys, _, expected) => {
  const studio = await loadPreset(WHOLE_SET);
  for (const key of keys) await studio.page.keyboard.press(key);
  expect(await studio.preset()).toMatchObject(expected);
});

test('the Check card closes when the view changes, and not when the palette does', async () => {
  const studio = await loadPreset(WHOLE_SET);
  const card = studio.page.getByRole('region', { name: 'Check' });
  await studio.click('Check this image');
  await card.getByText('pixels agree').waitFor();
  await studio.page.keyboard.press('c');
  await studio.waitForRender();
  expect(await card.count()).toBe(1);
  await studio.page.keyboard.press('h');
  await card.waitFor({ state: 'detached' });
});

test('the Minibrot card lasts through a nearby pan, and closes with its view or formula', async () => {
  const preset = { ...WHOLE_SET, view: { re: '-1.755', im: '0', radius: '0.1' } };
  const studio = await loadPreset(preset);
  const card = studio.page.getByRole('region', { name: 'Minibrot' });
  for (const key of 'hy') {
    await studio.open(preset);
    await studio.page.keyboard.press('t');
    await card.getByText('Period 3,').waitFor();
    await dragMouse(studio.page, [480, 300], [440, 300]);
    await studio.waitForRender();
    expect(await card.count()).toBe(1);
    await studio.page.keyboard.press(key);
    await card.waitFor({ state: 'detached' });
  }
});

test('auto-zoom stops when a dialog opens', async () => {
  const { page } = await loadPreset(WHOLE_SET);
  await page.keyboard.press('Space');
  await page.locator('[aria-label=Auto-zoom][aria-pressed=true]').waitFor();
  await page.keyboard.press('?');
  await page.getByRole('dialog').waitFor();
  await expect.poll(() => page.locator('[aria-label=Auto-zoom]').getAttribute('aria-pressed')).toBe('false');
});

const GRAPHITE_SET = { ...WHOLE_SET, palette: builtInPalettes.graphite };

const getStops = async (studio) => (await studio.preset()).palette.stops;

async function openSection({ page }, name) {
  const header = page.getByRole('button', { name, exact: true });
  if ((await header.getAttribute('aria-expanded')) === 'false') await header.click();
}

async function openPaletteEditor() {
  const studio = await loadPreset(GRAPHITE_SET);
  await openSection(studio, 'Edit the palette');
  return studio;
}

test('a click on a swatch selects its palette, and recolours the image', async () => {
  const studio = await loadPreset(WHOLE_SET);
  const before = await studio.readCanvas();
  await studio.click('Graphite');
  expect((await studio.preset()).palette).toEqual(builtInPalettes.graphite);
  expect(computeMismatchRatio(before, await studio.readCanvas())).toBeGreaterThan(0.5);
});

test('a drag on the gradient adds a stop, which the colour input then edits', async () => {
  const studio = await openPaletteEditor();
  const { page } = studio;
  await page.locator('.gradient-bar').scrollIntoViewIfNeeded();
  const { x, y, width } = await page.locator('.gradient-bar').boundingBox();
  await dragMouse(page, [x + 0.1 * width, y + 10], [x + 0.4 * width, y + 10]);
  await page.getByLabel('Colour of the stop').fill('#ff0000');
  expect((await getStops(studio))[4]).toEqual({ position: expect.closeTo(0.4, 1), colour: '#ff0000' });
});

test('ArrowLeft moves the selected stop, and does not pan', async () => {
  const studio = await openPaletteEditor();
  await studio.page.getByRole('slider', { name: 'Stop 2' }).click();
  await studio.page.keyboard.press('ArrowLeft');
  expect((await getStops(studio))[1].position).toBe(0.24);
  expect(await getView(studio)).toMatchObject(WHOLE_SET.view);
});

test('Delete removes the selected stop', async () => {
  const studio = await openPaletteEditor();
  await studio.page.getByRole('slider', { name: 'Stop 2' }).click();
  await studio.page.keyboard.press('Delete');
  expect((await getStops(studio)).map(({ colour }) => colour)).toEqual(['#08090b', '#f5f5f2', '#6b6f77']);
});

test('a saved palette gets a swatch that restores it', async () => {
  const studio = await openPaletteEditor();
  await studio.page.getByLabel('Blend').selectOption('LCh');
  await studio.page.getByLabel('Palette name').fill('Mine');
  await studio.click('Save palette');
  await studio.waitForNotification('Saved “Mine”');
  const { palette } = await studio.preset();
  expect(palette).toMatchObject({ name: 'Mine', blend: 'lch' });
  await studio.click('Ember');
  await studio.click('Mine');
  expect((await studio.preset()).palette).toEqual(palette);
});

const GREEN_PNG = Buffer.from(encode({ width: 1, height: 1, channels: 3, data: Uint8Array.of(0, 200, 0) }));

async function chooseTextureFile(studio, name, buffer) {
  await openSection(studio, colouringParameter.label);
  await openSection(studio, colouringParameter.fields.picture.label);
  const [chooser] = await Promise.all([studio.page.waitForEvent('filechooser'), studio.click('Use your own image')]);
  await chooser.setFiles({ name, buffer, mimeType: 'image/png' });
}

test('a texture file that is not an image is rejected by name', async () => {
  const studio = await loadPreset(WHOLE_SET);
  const expected = await studio.preset();
  await chooseTextureFile(studio, 'notes.png', Buffer.from('text'));
  await studio.waitForNotification('notes.png is not an image');
  expect(await studio.preset()).toEqual(expected);
});

test('a texture file is embedded in the preset', async () => {
  const studio = await loadPreset(WHOLE_SET);
  await chooseTextureFile(studio, 'green.png', GREEN_PNG);
  await studio.page.getByAltText('Your image').waitFor();
  const saved = await studio.preset();
  await studio.open(WHOLE_SET);
  await studio.open({ ...saved, look: { ...saved.look, relief: { strength: 0 } } });
  expect(Array.from((await studio.readCanvas()).data.subarray(0, 3))).toEqual([0, 200, 0]);
});

test('a bundled colouring keeps the view, the palette and the user’s texture', async () => {
  const source = `data:image/png;base64,${GREEN_PNG.toBase64()}`;
  const studio = await loadPreset({ ...GRAPHITE_SET, look: { picture: { mapping: 'square-tiling', source } } });
  await studio.click('Try a colouring');
  await studio.click('Ribbons');
  await expect.poll(studio.preset).toMatchObject({
    palette: builtInPalettes.graphite,
    view: WHOLE_SET.view,
    look: { picture: { mapping: 'ring', source } },
  });
});

test('palette cycling redraws the canvas continuously', async () => {
  const { page } = await loadPreset(WHOLE_SET);
  await page.evaluate((preset) => studio.open(preset), { ...WHOLE_SET, version: 1, look: { cycling: 0.3 } });
  const readFrame = () => page.evaluate(() => studio.canvas().toDataURL());
  const frames = new Set();
  await expect.poll(async () => frames.add(await readFrame()).size).toBeGreaterThan(4);
});

// Loading this page closes the other, so its tests come last.
const loadPresetWithoutWebGpu = useSharedStudio({ beforeLoad: () => delete Navigator.prototype.gpu });

test('Y, C, U, I and J work without WebGPU', async () => {
  const studio = await loadPresetWithoutWebGpu(WHOLE_SET);
  for (const key of 'ycuij') await studio.page.keyboard.press(key);
  expect(await studio.preset()).toMatchObject({
    formula: { id: 'burning-ship' },
    palette: builtInPalettes.sandstone,
    look: { smooth: false },
    samples: 8,
    julia: { re: expect.any(String) },
  });
});

test('the finder jumps to a minibrot without WebGPU', async () => {
  const studio = await loadPresetWithoutWebGpu({ ...WHOLE_SET, view: { re: '-1.755', im: '0', radius: '0.1' } });
  const { page } = studio;
  await page.keyboard.press('t');
  await studio.click('Jump');
  expect(Number((await getView(studio)).re)).toBeCloseTo(-1.7548776662, 9);
});

test('Jump is disabled for a minibrot that is too deep for WebGL2', async () => {
  const studio = await loadPresetWithoutWebGpu({
    ...WHOLE_SET,
    view: { re: '-1.9990956823', im: '0', radius: '0.0001' },
  });
  const { page } = studio;
  await page.keyboard.press('t');
  await page.getByRole('region', { name: 'Minibrot' }).getByText('needs WebGPU').waitFor();
  expect(await page.getByRole('button', { name: 'Jump' }).isDisabled()).toBe(true);
});

test('auto-zoom without WebGPU stops at the deepest radius that WebGL2 draws', async () => {
  const studio = await loadPresetWithoutWebGpu({ ...WHOLE_SET, view: { re: '0', im: '1', radius: '0.00011' } });
  await studio.page.keyboard.press('Space');
  await studio.waitForNotification('deepest zoom without WebGPU');
  await studio.page.getByRole('button', { name: 'Auto-zoom', pressed: false }).waitFor();
  expect(Number((await getView(studio)).radius)).toBeCloseTo(1e-4, 12);
});
