import { describe, expect, test } from 'vitest';
import { decodePng } from '../../src/formats/image/decode-png.ts';
import { computeMismatchRatio } from '../support/browser.ts';
import { canRunFirefox, useFirefox } from '../support/firefox.ts';
import { renderOnDawn } from '../support/image.ts';
import { corruptShaders } from '../support/shader-faults.ts';

const openStudio = useFirefox();

/** Two compilers and two drivers round differently, which changes a few pixels on the boundary. */
const MAX_MISMATCH_RATIO = 0.02;

const readAlerts = (page) => page.$$eval('[role=alert]', (alerts) => alerts.map(({ textContent }) => textContent));

describe.runIf(canRunFirefox)('in Firefox', () => {
  test.for([
    ['2D', { scene: 'mandelbrot', view: { re: '0', im: '1', radius: '1e-40' } }],
    ['3D', { scene: 'mandelbox', shading: 'headlight' }],
  ])('the %s scene and its export match the images rendered on Dawn', async ([, preset]) => {
    const image = { width: 64, height: 40 };
    const studio = await openStudio({ ...preset, image }, { resolution: 1 / 16 });
    expect(await studio.page.evaluate('studio.getCanvasState().adapter.hasWebGpu')).toBe(true);
    const canvas = await studio.readCanvas();
    const expected = await renderOnDawn(await studio.getPreset(), canvas);
    expect(new Set(expected.data).size).toBeGreaterThan(50);
    expect(computeMismatchRatio(canvas, expected)).toBeLessThan(MAX_MISMATCH_RATIO);

    await studio.page.keyboard.press('f');
    const { rgba, ...size } = decodePng((await studio.waitForDownload()).bytes);
    const expectedExport = await renderOnDawn(await studio.getPreset(), size);
    expect(computeMismatchRatio({ ...size, data: rgba }, expectedExport)).toBeLessThan(MAX_MISMATCH_RATIO);
  });

  test('the editor shows the text of a shader error', async () => {
    const studio = await openStudio({ scene: 'mandelbox', shading: 'headlight' }, { resolution: 1 / 32 });
    const { page } = studio;
    await studio.clickButton('Write a distance function');
    for (const [body, expected] of [
      ['return lenght(p);', /^Line 1: no definition .*lenght/],
      ['return p;', /^Line 1: fn 'estimate' is invalid: .*return type/],
    ]) {
      await page.locator('.cm-content').click();
      await page.evaluate((code) => {
        getSelection().selectAllChildren(document.querySelector('.cm-content'));
        document.execCommand('insertText', false, code);
      }, `fn estimate(p: vec3f) -> f32 { ${body} }`);
      await expect.poll(() => readAlerts(page)).toContainEqual(expect.stringMatching(expected));
    }
  });

  test('the viewport shows the text of a rejected shader', async () => {
    // The script also runs in the initial about:blank, which has no WebGPU.
    const beforeLoad = `if (globalThis.GPUDevice) (${corruptShaders})('@compute')`;
    const { page } = await openStudio({ scene: 'mandelbrot' }, { resolution: 1 / 32, beforeLoad });
    await expect
      .poll(() => readAlerts(page))
      .toContainEqual(expect.stringMatching(/rejected a shader: .*injected_fault/s));
  });
});
