import { expect, test } from 'vitest';
import { computeMismatchRatio, openStudio } from '../support/browser.ts';
import { useSharedStudio } from '../support/shared-studio.ts';

const loadPreset = useSharedStudio();

const CENTRE_INDEX = 37 * 120 + 60;
const PRESET = {
  scene: 'mandelbox',
  shading: 'headlight',
  camera: { position: ['0', '0', '10'], quaternion: [0, 0, 0, 1] },
};
const SPHERE_CODE =
  'const girth = 3.0; // slider 1 to 5\nfn estimate(p: vec3f) -> f32 {\n  return length(p) - girth;\n}';

const readCentreDepth = async (studio) => (await studio.readRaw('depth'))[CENTRE_INDEX];
const getEditor = ({ page }) => page.getByRole('textbox', { name: 'WGSL code' });

async function replaceCode(studio, text) {
  await getEditor(studio).click();
  await studio.page.keyboard.press('ControlOrMeta+a');
  await studio.page.keyboard.insertText(text);
}

const BROKEN_CODE = SPHERE_CODE.replace('length(p)', 'lenght(p)');

const getGirthField = ({ page }) => page.getByRole('textbox', { name: 'girth' });

async function openEditor(preset = PRESET) {
  const studio = await loadPreset(preset);
  const button = studio.page.getByRole('button', { name: 'Write a distance function' });
  if ((await button.getAttribute('aria-pressed')) !== 'true') await button.click();
  return studio;
}

/** Types `SPHERE_CODE`, and sets its slider if `girth` is given. */
async function runSphere(girth) {
  const studio = await openEditor();
  // The editor can still hold `SPHERE_CODE` as a draft, and typing the same text again is not an edit.
  await replaceCode(studio, ' ');
  await replaceCode(studio, SPHERE_CODE);
  await getGirthField(studio).waitFor();
  if (girth !== undefined) {
    await getGirthField(studio).fill(String(girth));
    await getGirthField(studio).press('Enter');
  }
  return studio;
}

async function typeBrokenCode(studio) {
  await replaceCode(studio, BROKEN_CODE);
  await studio.page
    .getByRole('alert')
    .filter({ hasText: /^Line 3: .*lenght/ })
    .waitFor();
}

test('the editor opens with a template of the current Mandelbox', async () => {
  expect(await getEditor(await openEditor()).innerText()).toContain('const foldingLimit = 1;');
});

test('typed code is rendered', async () => {
  expect(await readCentreDepth(await runSphere())).toBeCloseTo(7, 0.8);
});

test('a slider that the code declares changes the shape', async () => {
  expect(await readCentreDepth(await runSphere(4))).toBeCloseTo(6, 0.8);
});

test('a compile error is marked, and leaves the image and the preset unchanged', async () => {
  const studio = await runSphere(4);
  const validImage = await studio.readCanvas();
  await typeBrokenCode(studio);
  expect(await studio.page.locator('.cm-lintRange-error').first().innerText()).toBeTruthy();
  expect(computeMismatchRatio(validImage, await studio.readCanvas(), 0)).toBe(0);
  expect((await studio.preset()).distanceFunction).toEqual({ code: SPHERE_CODE, values: { girth: 4 } });
});

test('a reload keeps a draft that does not compile, and runs the last valid code', async () => {
  const studio = await runSphere(4);
  await studio.waitForRender();
  await typeBrokenCode(studio);
  await studio.page.reload();
  expect(await getEditor(studio).innerText()).toContain('lenght');
  expect(await readCentreDepth(studio)).toBeCloseTo(6, 0.8);
});

const STEP_CODE =
  'const girth = 3.0; // slider 1 to 5\nfn iterate(z: vec3f, c: vec3f) -> vec3f { return z * length(z) / girth; }';

test('an opened WGSL step runs after a click on Run, and an edit keeps its slider’s value', async () => {
  const studio = await openEditor({ ...PRESET, formulas: [{ id: 'wgsl', code: STEP_CODE, girth: 4 }] });
  await studio.page.getByText('only when you click Run').waitFor();
  await studio.click('Run');
  await expect.poll(() => readCentreDepth(studio)).toBeCloseTo(6, 0.2);
  const code = STEP_CODE.replace('/ girth', '/ girth * 2');
  await replaceCode(studio, code);
  await expect.poll(async () => (await studio.preset()).formulas).toEqual([{ id: 'wgsl', count: 1, code, girth: 4 }]);
  expect(await readCentreDepth(studio)).toBeCloseTo(8, 0.2);
});

test('the permission to run opened code starts with a click on Run, and ends with a device loss', async () => {
  const beforeLoad = () => {
    if (!navigator.gpu) return;
    globalThis.compiledSources = '';
    const { createComputePipelineAsync, createShaderModule } = GPUDevice.prototype;
    const sources = new WeakMap();
    GPUDevice.prototype.createShaderModule = function (descriptor) {
      const module = createShaderModule.call(this, descriptor);
      sources.set(module, descriptor.code);
      return module;
    };
    GPUDevice.prototype.createComputePipelineAsync = function (descriptor) {
      globalThis.compiledSources += sources.get(descriptor.compute.module);
      return createComputePipelineAsync.call(this, descriptor);
    };
  };
  const studio = await openStudio({ ...PRESET, distanceFunction: { code: SPHERE_CODE } }, { beforeLoad });
  const { page } = studio;
  const hasCompiled = () => page.evaluate(() => compiledSources.includes('girth'));
  const permissionPrompt = page.getByText('only when you click Run');
  await permissionPrompt.waitFor();
  expect(await getEditor(studio).innerText()).toContain('length(p) - girth');
  expect(await hasCompiled()).toBe(false);

  await studio.click('Run');
  await expect.poll(hasCompiled).toBe(true);
  expect(await readCentreDepth(studio)).toBeCloseTo(7, 0.8);

  await page.evaluate(() => studio.getCanvasState().host.gpuRenderer.backend.device.destroy());
  await permissionPrompt.waitFor();
  await page.reload();
  await permissionPrompt.waitFor();
  await studio.waitForRender();
  expect(await hasCompiled()).toBe(false);
});
