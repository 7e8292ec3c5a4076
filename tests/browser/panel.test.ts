import { expect, test } from 'vitest';
import { formulas3D } from '../../src/formulas/3d/index.ts';
import { LIGHT_NAMES } from '../../src/presets/mandelbox/lighting.ts';
import { getStepFields } from '../../src/presets/mandelbrot/hybrid.ts';
import { sceneFields } from '../../src/presets/preset.ts';
import { computeMismatchRatio } from '../support/browser.ts';
import { useSharedStudio } from '../support/shared-studio.ts';

async function dragSlider(page, name, endFraction) {
  const { x, y, width, height } = await page.getByRole('slider', { name, exact: true }).boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width * endFraction, y + height / 2, { steps: 4 });
  await page.mouse.up();
}

/** Runs in the page. */
function recordKernels() {
  globalThis.kernelNames = [];
  for (const method of ['createComputePipeline', 'createComputePipelineAsync']) {
    const createPipeline = GPUDevice.prototype[method];
    GPUDevice.prototype[method] = function (descriptor) {
      kernelNames.push(descriptor.label);
      return createPipeline.call(this, descriptor);
    };
  }
}

const loadPreset = useSharedStudio({ resolution: 1 / 32, beforeLoad: recordKernels });
const MANDELBOX = { scene: 'mandelbox', shading: 'headlight' };

const getField = (page, name) => page.getByRole('textbox', { name, exact: true });

async function typeText(page, name, text, key = 'Enter') {
  await getField(page, name).fill(text);
  await page.keyboard.press(key);
}

test('a slider changes the image with no new shader, as one undo step', async () => {
  const studio = await loadPreset(MANDELBOX);
  const { page } = studio;
  const before = await studio.readCanvas();
  // The upscaler compiles on the first slow frame, and the screen material on the first fast one: neither is a rebuild.
  const listKernels = async () => (await page.evaluate('kernelNames')).filter((name) => !name.includes('upscale'));
  const expectedKernels = await listKernels();
  expect(expectedKernels).not.toEqual([]);

  await dragSlider(page, 'Scale', 0.25);
  expect((await studio.preset()).formulas[0].scale).toBeLessThan(0);
  expect(computeMismatchRatio(await studio.readCanvas(), before)).toBeGreaterThan(0.2);
  expect(await listKernels()).toEqual(expectedKernels);

  await page.keyboard.press('Control+z');
  expect(computeMismatchRatio(await studio.readCanvas(), before)).toBe(0);
});

async function selectFormula(studio, buttonName, formulaName) {
  await studio.click(buttonName);
  await studio.click(formulaName);
  await studio.page.getByRole('dialog').waitFor({ state: 'detached' });
}

const getSlotIds = async (studio) => (await studio.preset()).formulas.map(({ id }) => id);

test('a slot keeps its values when it is added, moved and removed', async () => {
  const studio = await loadPreset(MANDELBOX);
  const { page } = studio;
  const clickInSlot = (slot, name) => page.getByRole('region', { name: slot }).getByRole('button', { name }).click();
  await selectFormula(studio, 'Add a formula', 'Menger sponge');
  await clickInSlot('Slot 2', 'Move up');
  expect(await getSlotIds(studio)).toEqual(['menger', 'mandelbox']);
  await expect
    .poll(() => getField(page, 'Scale').evaluateAll((fields) => fields.map(({ value }) => value)))
    .toEqual(['3', '2']);
  await clickInSlot('Slot 1', 'Remove');
  expect(await getSlotIds(studio)).toEqual(['mandelbox']);
});

test('selecting another formula resets the camera', async () => {
  const studio = await loadPreset(MANDELBOX);
  const { camera } = await studio.preset();
  await selectFormula(studio, 'Formula: Mandelbox', 'Mandelbulb');
  expect(await getSlotIds(studio)).toEqual(['mandelbulb']);
  expect((await studio.preset()).camera.position).not.toEqual(camera.position);
});

const setLevaValue = (page, path, value) =>
  page.evaluate((values) => studio.leva().set(values, true), { [path]: value });
const getLevaValue = (page, path) => page.evaluate((key) => studio.leva().get(key), path);

test('a value set in the Leva store reaches the preset, and undo reverts it in the store', async () => {
  const studio = await loadPreset({ scene: 'mandelbrot' });
  await setLevaValue(studio.page, 'view.view-rotation', 12.3456789);
  expect((await studio.preset()).view.rotation).toBe(12.3456789);
  await studio.page.keyboard.press('Control+z');
  expect(await getLevaValue(studio.page, 'view.view-rotation')).toBe(0);
});

test('an opened preset reaches the Leva store with every digit', async () => {
  const studio = await loadPreset({ scene: 'mandelbrot' });
  await studio.open({ scene: 'mandelbrot', view: { im: '0.1000000000000000000000000000001' } });
  expect(await getLevaValue(studio.page, 'view.view-im')).toBe('0.1000000000000000000000000000001');
});

test('a value that the preset rejects is reverted in the Leva store', async () => {
  const { page } = await loadPreset({ scene: 'mandelbrot' });
  // Leva's colour input accepts an alpha channel, and the preset does not.
  await setLevaValue(page, 'look.interior.look-interior-colour', '#ff000080');
  expect(await getLevaValue(page, 'look.interior.look-interior-colour')).toBe('#000000');
});

/** Keyframes, imported file data, an export's record, WGSL code and a lamp's origin are edited elsewhere, or not at all. */
const UNBOUND_NAMES = new Set([
  'animation',
  'mandelbulb3d',
  'referenceSize',
  'beforeHybrid',
  'maps',
  'distanceFunction',
]);

/** The expected `[key, value]` of the Leva input of every declared parameter. */
function listExpectedInputs(fields, values, path = []) {
  return Object.entries(fields).flatMap(([name, declaration]) => {
    const [key, value] = [[...path, name].join('-'), values[name]];
    const parameter = declaration.kind === 'optional' ? declaration.inner : declaration;
    if (UNBOUND_NAMES.has(key) || key.endsWith('-point-origin')) return [];
    if (key === 'camera-position') return value.map((coordinate, axis) => [`${key}-${axis}`, coordinate]);
    if (key === 'formulas') {
      return value.flatMap((slot, index) => [
        [`${key}-${index}`, slot.id],
        ...listExpectedInputs(formulas3D[slot.id].fields, slot, [key, index, slot.id]),
      ]);
    }
    if (key === 'hybrid' && Array.isArray(value))
      return value.flatMap((step, index) => listExpectedInputs(getStepFields(step), step, [key, index]));
    return parameter.kind === 'group' ? listExpectedInputs(parameter.fields, value, [...path, name]) : [[key, value]];
  });
}

/** Every optional parameter is present. */
const COMPLETE_PRESETS = [
  { scene: 'mandelbrot', title: 'A', image: {}, julia: {}, hybrid: [{}, { id: 'custom' }], orbitStatistic: {} },
  {
    ...MANDELBOX,
    title: 'A',
    image: {},
    julia: [1, 2, 3],
    cut: { x: {}, y: {}, z: {} },
    marching: { mandelbulb3d: {} },
    lighting: Object.fromEntries(LIGHT_NAMES.map((name) => [name, { point: {} }])),
  },
];

test.each(COMPLETE_PRESETS)('every declared parameter of $scene has its value in the Leva store', async (preset) => {
  const studio = await loadPreset(preset.scene === 'mandelbox' ? MANDELBOX : { scene: preset.scene });
  await studio.page.evaluate((value) => studio.open({ version: 1, samples: 1, ...value }), preset);
  const readValues = () =>
    studio.page.evaluate(() =>
      Object.fromEntries(Object.values(studio.leva().getData()).map(({ key, value }) => [key, value])),
    );
  const expected = listExpectedInputs(sceneFields[preset.scene], await studio.preset());
  expect(expected.length).toBeGreaterThan(40);
  expect(expected.filter(([, value]) => value === undefined)).toEqual([]);
  await expect.poll(readValues).toMatchObject(Object.fromEntries(expected));
});

/** Runs in the page. */
function listInaccessibleControls() {
  const hasName = (control) =>
    control.ariaLabel ||
    [...(control.labels ?? [])].some((label) => label.textContent) ||
    (control.matches('button') && control.textContent);
  return [...document.querySelectorAll('input, select, button, [role=slider]:not([aria-disabled=true])')]
    .filter((control) => control.checkVisibility() && (!hasName(control) || control.tabIndex < 0))
    .map((control) => control.outerHTML);
}

test('a number field keeps every digit after a blur, invalid text and Escape', async () => {
  const studio = await loadPreset({ scene: 'mandelbrot', view: { rotation: -0.000123456789 } });
  const { page } = studio;
  await page.getByText('-1.2e-4').waitFor();
  await getField(page, 'Rotation').focus();
  await typeText(page, 'Rotation', '1,5');
  await studio.waitForNotification('Rotation: “1,5” is not a number');
  await typeText(page, 'Rotation', '7', 'Escape');
  expect(await getField(page, 'Rotation').inputValue()).toBe('-0.000123456789');
  expect((await studio.preset()).view.rotation).toBe(-0.000123456789);
});

test('a decimal field stores and copies every digit', async () => {
  const studio = await loadPreset({ scene: 'mandelbrot' });
  const { page } = studio;
  const digits = '-0.750000000000000000000000000000000000000000000000001';
  await typeText(page, 'Re', digits);
  await studio.click('Copy Re');
  await studio.waitForNotification('Re copied');
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(digits);
  expect((await studio.preset()).view.re).toBe(digits);
});

test('a decimal field rejects an out-of-range value, and the message names its label', async () => {
  const studio = await loadPreset({ scene: 'mandelbrot' });
  const { page } = studio;
  await typeText(page, 'Radius', '-3');
  await studio.waitForNotification('View › Radius: expected a number from');
  expect((await studio.preset()).view.radius).toBe('1.25');
});

test('an outside change does not overwrite text that is being typed', async () => {
  const studio = await loadPreset({ scene: 'mandelbrot' });
  await getField(studio.page, 'Im').fill('0.12');
  await studio.open({ scene: 'mandelbrot', view: { im: '0.5' } });
  await studio.page.keyboard.type('3\n');
  expect((await studio.preset()).view.im).toBe('0.123');
});

const julia = [0.1234567890123456, -1e-7, 1.4];

test('a vector field keeps every digit after a blur, Escape and invalid text', async () => {
  const studio = await loadPreset({ ...MANDELBOX, julia });
  const { page } = studio;
  await getField(page, 'Julia constant x').focus();
  await typeText(page, 'Julia constant y', '9', 'Escape');
  await typeText(page, 'Julia constant z', '1,5');
  await studio.waitForNotification('“1,5” is not a number');
  expect((await studio.preset()).julia).toEqual(julia);
  expect(await getField(page, 'Julia constant z').inputValue()).toBe('1.4');
});

test('a vector field stores and displays every typed digit', async () => {
  const studio = await loadPreset({ ...MANDELBOX, julia });
  const { page } = studio;
  await typeText(page, 'Julia constant z', '0.30000000000000004');
  expect((await studio.preset()).julia).toEqual(julia.with(2, 0.1 + 0.2));
  expect(await getField(page, 'Julia constant z').inputValue()).toBe('0.30000000000000004');
});

test('ArrowUp adds one step to a vector coordinate without losing digits', async () => {
  const studio = await loadPreset({ ...MANDELBOX, julia });
  const { page } = studio;
  await getField(page, 'Julia constant y').press('ArrowUp');
  await page.keyboard.press('Tab');
  expect((await studio.preset()).julia[1]).toBe(0.9999999);
});

test('a search finds a colour in a closed section, and Leva’s colour field edits it', async () => {
  const studio = await loadPreset({ scene: 'mandelbrot' });
  const { page } = studio;
  await page.getByRole('searchbox').fill('interior colour');
  await typeText(page, 'Colour', 'nonsense');
  await studio.waitForNotification('Colour: "#nonsense" is invalid');
  await typeText(page, 'Colour', 'ff8800');
  expect((await studio.preset()).look.interior.colour).toBe('#ff8800');
  expect(await page.getByRole('textbox').count()).toBe(1);
});

test('the Formula select is disabled while a hybrid is on', async () => {
  const studio = await loadPreset({ scene: 'mandelbrot' });
  const isDisabled = () => studio.page.getByLabel('Formula', { exact: true }).first().isDisabled();
  expect(await isDisabled()).toBe(false);
  await studio.open({ scene: 'mandelbrot', hybrid: [{ id: 'mandelbrot' }, { id: 'tricorn' }] });
  await expect.poll(isDisabled).toBe(true);
  await studio.open({ scene: 'mandelbrot' });
  await expect.poll(isDisabled).toBe(false);
});

test('Iterations rejects invalid text and 0 with a message', async () => {
  const studio = await loadPreset({ scene: 'mandelbrot' });
  await typeText(studio.page, 'Iterations', 'abc');
  await studio.waitForNotification('Iterations: “abc” is not a number');
  await typeText(studio.page, 'Iterations', '0');
  await studio.waitForNotification('Iterations: expected');
  expect((await studio.preset()).maxIterations).toBe('auto');
});

test('Iterations accepts a thousands separator', async () => {
  const studio = await loadPreset({ scene: 'mandelbrot' });
  await typeText(studio.page, 'Iterations', '50,000');
  expect((await studio.preset()).maxIterations).toBe(50_000);
});

test('switching auto off sets the iteration limit in use', async () => {
  const studio = await loadPreset({ scene: 'mandelbrot' });
  const limit = await studio.page.evaluate(() => studio.getCanvasState().status.iterationLimit);
  await studio.click('Automatic Iterations');
  expect((await studio.preset()).maxIterations).toBe(limit);
  await studio.click('Automatic Iterations');
  expect((await studio.preset()).maxIterations).toBe('auto');
});

test('dragging a label is coarse with Shift and fine with Alt, and the reset button resets the value', async () => {
  const studio = await loadPreset({ scene: 'mandelbrot' });
  const { page } = studio;
  const resetButton = page.getByRole('button', { name: 'Reset Rotation' });
  const rotations = [];
  for (const modifier of ['Shift', 'Control', 'Alt']) {
    const { x, y } = await page.getByText('Rotation', { exact: true }).boundingBox();
    await page.mouse.move(x + 5, y + 5);
    await page.mouse.down();
    await page.keyboard.down(modifier);
    await page.mouse.move(x + 25, y + 5, { steps: 2 });
    await page.keyboard.up(modifier);
    await page.mouse.up();
    rotations.push((await studio.preset()).view.rotation);
    await resetButton.click();
    await resetButton.waitFor({ state: 'detached' });
  }
  expect(rotations).toEqual([180, 18, 1.8]);
  expect((await studio.preset()).view.rotation).toBe(0);
});

test('a closed effect shows whether it is on, and its checkbox switches it', async () => {
  const studio = await loadPreset({ scene: 'mandelbox' });
  const getCheckbox = (name) => studio.page.getByRole('checkbox', { name });
  await studio.click('Lighting');
  expect([await getCheckbox('Fog').isChecked(), await getCheckbox('Glow').isChecked()]).toEqual([true, false]);
  await getCheckbox('Glow').click();
  expect((await studio.preset()).lighting.glow.enabled).toBe(true);
  await studio.click('Lighting');
});

test('the Julia checkbox returns to the view that it left, as J does', async () => {
  const studio = await loadPreset({ scene: 'mandelbrot', view: { re: '-0.8', im: '0.2', radius: '0.01' } });
  const before = await studio.preset();
  await studio.page.getByRole('checkbox', { name: 'Julia' }).click();
  expect((await studio.preset()).view.radius).not.toBe('0.01');
  await studio.page.getByRole('checkbox', { name: 'Julia' }).click();
  expect(await studio.preset()).toEqual(before);
});

test('the Formula select also sets the home view of the 2D formula', async () => {
  const studio = await loadPreset({ scene: 'mandelbrot' });
  const { page } = studio;
  await page.getByLabel('Formula', { exact: true }).selectOption({ label: 'Burning Ship' });
  expect(await studio.preset()).toMatchObject({ formula: { id: 'burning-ship' }, view: { im: '-0.55' } });
});

test('adding a dIFS shape sets Combine mode, and the panel rejects Alternate with the reason', async () => {
  const studio = await loadPreset(MANDELBOX);
  await selectFormula(studio, 'Add a formula', 'dIFS sphere');
  expect((await studio.preset()).hybrid.mode).toBe('combine');
  const paths = await studio.page.evaluate(() => Object.keys(window.studio.leva().getData()));
  const modePath = paths.find((path) => path.endsWith('hybrid-mode'));
  await expect.poll(() => getLevaValue(studio.page, modePath)).toBe('combine');
  await setLevaValue(studio.page, modePath, 'alternate');
  await studio.waitForNotification('dIFS sphere cannot share a loop with Mandelbox');
  expect((await studio.preset()).hybrid.mode).toBe('combine');
  await expect.poll(() => getLevaValue(studio.page, modePath)).toBe('combine');
});

test.each(COMPLETE_PRESETS)(
  'every section of $scene opens by keyboard, and every control has a name',
  async (preset) => {
    const { page } = await loadPreset(preset, { closeAfterTest: true });
    await page.getByRole('button', { name: 'Edit the palette', includeHidden: true }).waitFor({ state: 'attached' });
    const closedHeaders = page.locator('.panel [aria-expanded=false]:visible');
    for (let count; (count = await page.locator('.panel [aria-expanded=true]').count()), await closedHeaders.count();) {
      await closedHeaders.first().press('Enter');
      await page.locator('.panel [aria-expanded=true]').nth(count).waitFor({ state: 'attached' });
    }
    await getField(page, 'Height').waitFor();
    expect(await page.evaluate(listInaccessibleControls)).toEqual([]);
    const titles = await page.locator('.panel [aria-expanded]').allTextContents();
    expect(titles).toEqual([...new Set(titles)]);
  },
);
