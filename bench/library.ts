import { openPage } from './open-page.ts';

const THUMBNAIL_OPTIONS = { type: 'jpeg', clip: { x: 400, y: 300, width: 320, height: 180 } } as const;

/** The time to import a library and to display it, for `entryCount` entries and for 10 times as many. */
export async function benchLibrary(entryCount = '200'): Promise<void> {
  for (const factor of [1, 10]) await measureLibrary(factor * Number(entryCount));
}

async function measureLibrary(entryCount: number): Promise<void> {
  await using session = await openPage();
  const { page } = session;
  await session.openPreset({ scene: 'mandelbrot', view: { radius: '4' }, maxIterations: 20, samples: 1 });
  const value = await page.evaluate(() => studio.preset());
  const thumbnail = `data:image/jpeg;base64,${(await page.screenshot(THUMBNAIL_OPTIONS)).toBase64()}`;
  const savedAt = new Date().toISOString();
  const entries = Array.from({ length: entryCount }, (_, index) => ({
    kind: 'preset',
    name: `${index}`,
    savedAt,
    thumbnail,
    value,
  }));
  const dataTransfer = await page.evaluateHandle(
    (text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], 'library.json'));
      return transfer;
    },
    JSON.stringify({ fractalStudioLibrary: 1, entries }),
  );

  const startTime = performance.now();
  await page.dispatchEvent('body', 'drop', { dataTransfer });
  await page.getByText('The library now holds').waitFor();
  const importEndTime = performance.now();
  await page.getByRole('button', { name: 'Library' }).click();
  await page.waitForFunction((expected) => document.querySelectorAll('.library-entry').length === expected, entryCount);
  const [importTime, displayTime] = [importEndTime - startTime, performance.now() - importEndTime].map(Math.round);
  console.log(`${entryCount} saved presets: imported in ${importTime} ms, displayed in ${displayTime} ms`);
}
