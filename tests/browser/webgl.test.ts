import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { createFormulaPreview } from '../../src/presets/mandelbox/formula-preview.ts';
import { computeMismatchRatio, openStudio } from '../support/browser.ts';
import { readImagePreset } from '../support/image-files.ts';
import { renderOnDawn } from '../support/image.ts';
import { useSharedStudio } from '../support/shared-studio.ts';

const withoutWebGpu = { beforeLoad: () => delete Navigator.prototype.gpu, resolution: 1 / 10 };
const loadPreset = useSharedStudio(withoutWebGpu);

async function expectMatchesWebGpu(studio, preset, maxMismatchRatio) {
  await studio.open(preset);
  const canvas = await studio.readCanvas();
  expect(computeMismatchRatio(canvas, await renderOnDawn(await studio.preset(), canvas))).toBeLessThan(
    maxMismatchRatio,
  );
}

test('with no WebGPU, both scenes on WebGL2 match the images rendered on Dawn', async () => {
  const studio = await loadPreset({ scene: 'mandelbrot' });
  expect(await studio.page.getByRole('alert').textContent()).toMatch(/no WebGPU.*WebGL2.*missing.*chrome:\/\//);

  const rotatedView = { re: '-0.3', im: '0.7', radius: '0.6', rotation: 30, stretch: 0.3 };
  const tiled = { picture: { mapping: 'square-tiling' }, distance: { lines: 1 }, interior: { byPeriod: true } };
  await expectMatchesWebGpu(studio, { scene: 'mandelbrot', view: rotatedView, samples: 3 }, 0.02);
  const ship = { formula: { id: 'burning-ship', power: 3 }, julia: { re: '0.4', im: '0.3' }, maxIterations: 200 };
  await expectMatchesWebGpu(studio, { scene: 'mandelbrot', ...ship, look: tiled }, 0.02);
  // The cone prepass shifts hits within the surface tolerance, and WebGL2 has none. Depth of field disables it.
  await expectMatchesWebGpu(studio, { scene: 'mandelbox', lighting: { depthOfField: { enabled: true } } }, 0.02);
});

const createView = (radius) => ({ scene: 'mandelbrot', view: { re: '0', im: '1', radius } });

test('on WebGL2 the zoom stops at the f32 limit', async () => {
  const studio = await loadPreset(createView('0.00015'));
  const { page } = studio;
  await page.mouse.move(500, 200);
  await page.mouse.wheel(0, -240);
  await studio.waitForNotification('deepest zoom without WebGPU');
  expect(Number((await studio.preset()).view.radius)).toBeCloseTo(1e-4, 12);
});

test('on WebGL2 F saves the canvas with its preset', async () => {
  const studio = await loadPreset(createView('0.5'));
  const canvas = await studio.readCanvas();
  const { bytes } = await studio.download(() => studio.page.keyboard.press('f'));
  expect(computeMismatchRatio(decode(bytes, { checkCrc: true }), canvas, 0)).toBe(0);
  expect(await readImagePreset(bytes)).toEqual({ ...(await studio.preset()), image: { width: 96, height: 60 } });
});

test('after a lost WebGL2 context the same view is drawn again', async () => {
  const studio = await loadPreset(createView('0.5'));
  const canvas = await studio.readCanvas();
  await studio.page.evaluate(() =>
    studio.canvas().getContext('webgl2').getExtension('WEBGL_lose_context').loseContext(),
  );
  await studio.waitForNotification('The GPU was reset');
  expect(computeMismatchRatio(await studio.readCanvas(), canvas, 0)).toBe(0);
});

test('on WebGL2 a view below the f32 limit is black, with the reason', async () => {
  const studio = await loadPreset(createView('0.5'));
  await studio.open(createView('1e-20'));
  await studio.page.getByText('A view this deep needs WebGPU').waitFor();
  expect(new Set((await studio.readCanvas()).data)).toEqual(new Set([0, 255]));
});

test('on WebGL2 Export video and the deep gallery views are disabled, with the reason', async () => {
  const animation = { keyframes: [{ time: 0 }, { time: 1 }] };
  const studio = await loadPreset({ scene: 'mandelbrot', maxIterations: 20, animation });
  const isDisabled = (name) => studio.page.getByRole('button', { name }).isDisabled();
  await studio.click('Timeline');
  expect(await isDisabled('Export video (needs WebGPU)')).toBe(true);
  await studio.click('Gallery');
  expect(await isDisabled(/Gilded wreath.*Too deep without WebGPU/)).toBe(true);
  expect(await isDisabled(/^Celtic cross$/)).toBe(false);
});

// Loading this page closes the other, so its tests come after the other's.
const loadSmallPreset = useSharedStudio({ ...withoutWebGpu, resolution: 1 / 20 });

test('on WebGL2 a height map matches the image rendered on Dawn', async () => {
  const preview = await createFormulaPreview({ id: 'difs-height-map' });
  const preset = { ...preview, samples: 1, shading: 'headlight', lighting: { depthOfField: { enabled: true } } };
  await expectMatchesWebGpu(await loadSmallPreset(preset), preset, 0.02);
});

test('on WebGL2 a double-click flies towards the surface', async () => {
  const studio = await loadSmallPreset({ scene: 'mandelbox', shading: 'headlight', iterations: 8 });
  const getDistance = async () => Math.hypot(...(await studio.preset()).camera.position.map(Number));
  const initialDistance = await getDistance();
  await studio.page.mouse.dblclick(480, 300);
  await expect.poll(getDistance).toBeLessThan(0.9 * initialDistance);
});

test('with neither WebGPU nor WebGL2, the page shows a notice and no canvas', async () => {
  function beforeLoad() {
    delete Navigator.prototype.gpu;
    HTMLCanvasElement.prototype.getContext = () => null;
  }
  const { page } = await openStudio(undefined, { beforeLoad });
  expect(await page.getByRole('alert').textContent()).toMatch(/neither WebGPU nor WebGL2.*chrome:\/\//);
  expect(await page.locator('canvas').count()).toBe(0);
});
