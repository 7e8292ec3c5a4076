import { gzipSync } from 'node:zlib';
import { median, sum } from 'es-toolkit';
import type { Page } from 'playwright-core';
import { openPage } from './open-page.ts';

declare global {
  /** Exists only in the page: resolves to the time of its first finished image. */
  var firstImageTime: Promise<number>;
}

const RUN_COUNT = 5;

/** The time from the start of navigation to the finished home view, in a new browser and then on a reload. */
export async function benchFirstImage(): Promise<void> {
  const [firstVisits, reloads, byteCounts]: [number[], number[], number[]] = [[], [], []];
  while (firstVisits.length < RUN_COUNT) {
    await using session = await openPage(recordFirstImageTime);
    const { page } = session;
    firstVisits.push(await page.evaluate(() => firstImageTime));
    byteCounts.push(await countCompressedBytes(page));
    await page.reload();
    reloads.push(await page.evaluate(() => firstImageTime));
  }
  console.log(
    `first visit: ${median(firstVisits).toFixed(0)} ms, ${(median(byteCounts) / 1000).toFixed(0)} kB in gzip`,
  );
  console.log(`reload: ${median(reloads).toFixed(0)} ms`);
}

/** Runs in the page. */
function recordFirstImageTime(): void {
  globalThis.firstImageTime = new Promise((resolve) => {
    const interval = setInterval(() => {
      if (!globalThis.studio?.getCanvasState().status.isFinished) return;
      clearInterval(interval);
      resolve(performance.now());
    });
  });
}

async function countCompressedBytes(page: Page): Promise<number> {
  const urls = await page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
  const files = await Promise.all([page.url(), ...new Set(urls)].map(async (url) => (await fetch(url)).bytes()));
  return sum(files.map((file) => gzipSync(file).length));
}
