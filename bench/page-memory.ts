import { measureGpuMemory, trackGpuResources } from './gpu-memory.ts';
import { openPage, type PageSession } from './open-page.ts';

const REPORT_COUNT = 10;

async function runCycle({ page, openPreset }: PageSession): Promise<void> {
  await openPreset({ scene: 'mandelbox', samples: 1 });
  await page.setViewportSize({ width: 1000, height: 600 });
  await openPreset({ scene: 'mandelbox', samples: 1, formulas: [{ id: 'mandelbulb' }] });
  await openPreset({ scene: 'mandelbrot', samples: 1, formula: { id: 'tricorn' } });
  await page.setViewportSize({ width: 1280, height: 720 });
  await openPreset({ scene: 'mandelbrot', samples: 1 });
}

/** The page's memory over cycles of scene switches, resizes and formula changes. A software GPU needs a lower `resolution`. */
export async function benchPageMemory(seconds = '600', resolution = '1'): Promise<void> {
  const duration = Number(seconds);
  const settings = JSON.stringify({ state: { resolution: Number(resolution) }, version: 0 });
  await using session = await openPage(
    trackGpuResources,
    `localStorage.setItem('fractal-studio.settings', '${settings}')`,
  );
  const devTools = await session.page.context().newCDPSession(session.page);
  const startTime = performance.now();
  const getElapsedSeconds = (): number => (performance.now() - startTime) / 1000;
  for (let cycleCount = 0; getElapsedSeconds() < duration;) {
    const reportTime = getElapsedSeconds() + duration / REPORT_COUNT;
    for (; getElapsedSeconds() < reportTime; cycleCount++) await runCycle(session);
    await devTools.send('HeapProfiler.collectGarbage');
    const { usedSize } = await devTools.send('Runtime.getHeapUsage');
    const { resourceCount, megabytes } = await measureGpuMemory(session.page);
    const memory = `${(usedSize / 1e6).toFixed(1)} MB of JavaScript heap, ${megabytes.toFixed(1)} MB in ${resourceCount} GPU resources`;
    console.log(`${getElapsedSeconds().toFixed(0)} s, ${cycleCount} cycles: ${memory}`);
  }
}
