import { measureGpuMemory, trackGpuResources } from './gpu-memory.ts';
import { openPage } from './open-page.ts';

/** Just outside the cusp, an orbit escapes after π / √(c − ¼) iterations: 200 million here. */
const LONG_ORBIT = { view: { re: '0.25000000000000024674', im: '0', radius: '1e-40' }, maxIterations: 250_000_000 };

/** The GPU memory of a 3840 × 2160 viewport with both halves of its double buffer in use, and of a long reference orbit. */
export async function benchMandelbrotMemory(): Promise<void> {
  await measureViewportMemory();
  await measureOrbitMemory();
}

async function measureViewportMemory(): Promise<void> {
  await using session = await openPage(trackGpuResources);
  await session.page.setViewportSize({ width: 3840, height: 2160 });
  for (const radius of ['50', '40']) await session.openPreset({ scene: 'mandelbrot', view: { radius }, samples: 2 });
  const { megabytes } = await measureGpuMemory(session.page);
  console.log(`A 3840×2160 viewport: ${megabytes.toFixed(0)} MB, excluding the browser's own canvas`);
}

async function measureOrbitMemory(): Promise<void> {
  await using session = await openPage(trackGpuResources);
  await session.page.setViewportSize({ width: 320, height: 180 });
  await session.openPreset({ scene: 'mandelbrot', samples: 1 });
  const before = await measureGpuMemory(session.page);
  await session.openPreset({ scene: 'mandelbrot', ...LONG_ORBIT, samples: 1 });
  const after = await measureGpuMemory(session.page);
  console.log(
    `An orbit of 200 million iterations, with its BLA table: ${(after.megabytes - before.megabytes).toFixed(0)} MB`,
  );
}
