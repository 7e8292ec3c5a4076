import { rmSync, writeFileSync } from 'node:fs';
import { meanBy } from 'es-toolkit';
import { expect, test } from 'vitest';
import { openStudio } from '../support/browser.ts';
import { canRunFirefox, useFirefox } from '../support/firefox.ts';
import { createTempDirectory } from '../support/temp-directory.ts';
import { decodeWithFfmpeg, isInstalled } from '../support/external-tools.ts';

const FORMATS = ['mp4', 'webm'];

const openInFirefox = useFirefox();

const EXPECTED_COLOUR = [200, 60, 30];

/** 8-bit limited-range YCbCr, the codec and ffmpeg's conversion each round. A wrong matrix gives an error of 10. */
const MAX_CHANNEL_ERROR = 4;

/** Two frames of the main cardioid's interior, which has one colour. */
const FLAT_ANIMATION = {
  scene: 'mandelbrot',
  view: { re: '-0.1', im: '0', radius: '0.01' },
  maxIterations: 10,
  look: { interior: { colour: '#c83c1e' } },
  image: { width: 128, height: 72 },
  animation: { fps: 1, keyframes: [{ time: 0 }, { time: 1 }] },
};

function expectFlatColour(path) {
  const rgb = decodeWithFfmpeg(path);
  expect(rgb.length).toBe(2 * 128 * 72 * 3);
  for (const [channel, expected] of EXPECTED_COLOUR.entries()) {
    const meanError = meanBy(
      [...rgb].filter((_, index) => index % 3 === channel),
      (value) => Math.abs(value - expected),
    );
    expect(meanError, `channel ${channel} of ${path}`).toBeLessThan(MAX_CHANNEL_ERROR);
  }
}

test.runIf(isInstalled('ffmpeg'))('videos from Chromium decode to the rendered colour', async () => {
  const studio = await openStudio(FLAT_ANIMATION, { resolution: 1 / 32 });
  await studio.click('Export');
  await studio.click('Video…');
  for (const format of FORMATS) {
    await studio.page.getByLabel('Format').selectOption(format);
    const { name, bytes } = await studio.download(() => studio.click('Save video'));
    const path = createTempDirectory()(name);
    writeFileSync(path, bytes);
    expectFlatColour(path);
  }
});

test.runIf(isInstalled('ffmpeg') && canRunFirefox)('videos from Firefox decode to the rendered colour', async () => {
  const { page, waitForDownload } = await openInFirefox(FLAT_ANIMATION, { resolution: 1 / 32 });
  const clickButton = (label) => page.$eval(`button[aria-label="${label}"]`, (button) => button.click());
  await clickButton('Video…');
  for (const format of FORMATS) {
    await (await page.waitForSelector('select:has([value=webm])')).select(format);
    await clickButton('Save video');
    const { path } = await waitForDownload();
    expectFlatColour(path);
    rmSync(path);
  }
});
