import type { Page } from 'playwright-core';
import { readDeepZoomPreset, readMandelboxPreset, type PresetInput } from './fixtures.ts';
import { openPage } from './open-page.ts';
import { selectMedian } from './statistics.ts';

type Gesture = (page: Page) => Promise<void>;

/** All in milliseconds. */
declare const timingLog: Record<'drawTimes' | 'drawLatencies' | 'inputLatencies' | 'longTasks', number[]>;

const GESTURE_MILLISECONDS = 800;

/** Runs in the page. Records each draw, the latencies of each input event, and the tasks over 50 ms in `timingLog`. */
function recordTimings(): void {
  Object.assign(globalThis, { timingLog: { drawTimes: [], drawLatencies: [], inputLatencies: [], longTasks: [] } });
  const pendingInputTimes: number[] = [];
  function recordInput(event: Event): void {
    if (event instanceof PointerEvent && !event.buttons) return;
    pendingInputTimes.push(performance.now());
    timingLog.inputLatencies.push(performance.now() - event.timeStamp);
  }
  for (const type of ['pointermove', 'wheel', 'keydown']) addEventListener(type, recordInput, true);
  const { getCurrentTexture } = GPUCanvasContext.prototype;
  GPUCanvasContext.prototype.getCurrentTexture = function () {
    const now = performance.now();
    timingLog.drawTimes.push(now);
    timingLog.drawLatencies.push(...pendingInputTimes.splice(0).map((time) => now - time));
    return getCurrentTexture.call(this);
  };
  const observer = new PerformanceObserver((list) =>
    timingLog.longTasks.push(...list.getEntries().map((task) => task.duration)),
  );
  observer.observe({ type: 'longtask' });
}

async function repeatStep(runStep: (stepIndex: number) => Promise<void>): Promise<void> {
  const deadline = performance.now() + GESTURE_MILLISECONDS;
  for (let stepIndex = 1; performance.now() < deadline; stepIndex++) await runStep(stepIndex);
}

async function dragPointer({ mouse }: Page, x: number, y: number, amplitude: number): Promise<void> {
  await mouse.move(x, y);
  await mouse.down();
  await repeatStep((stepIndex) => mouse.move(x + amplitude * Math.sin(stepIndex / 15), y));
  await mouse.up();
}

const dragCanvas: Gesture = (page) => dragPointer(page, 500, 360, 200);

async function scrollWheel({ mouse }: Page): Promise<void> {
  await mouse.move(640, 360);
  await repeatStep(() => mouse.wheel(0, -20));
}

async function flyForward(page: Page): Promise<void> {
  await page.keyboard.press('KeyW', { delay: GESTURE_MILLISECONDS });
}

function createSliderGesture(name: string): Gesture {
  return async (page) => {
    const slider = page.getByRole('slider', { name, exact: true });
    await slider.scrollIntoViewIfNeeded();
    const { x, y, width, height } = (await slider.boundingBox())!;
    await dragPointer(page, x + 0.8 * width, y + height / 2, 0.15 * width);
  };
}

function createCases(): [label: string, preset: PresetInput, gestures: Record<string, Gesture>][] {
  const gestures2D = { drag: dragCanvas, wheel: scrollWheel, slider: createSliderGesture('Rotation') };
  const gestures3D = { drag: dragCanvas, fly: flyForward };
  return [
    ['2D at 1e-5', readDeepZoomPreset('02-seahorse-1e-5'), gestures2D],
    ['2D at 1e-100', readDeepZoomPreset('08-rings-1e-100'), gestures2D],
    ['2D at 1e-5000', readDeepZoomPreset('12-misiurewicz-1e-5000'), gestures2D],
    ['3D', readMandelboxPreset('face'), { ...gestures3D, slider: createSliderGesture('Scale') }],
    ['3D at 1e-26', readMandelboxPreset('deep-1e-26'), gestures3D],
  ];
}

function formatTimes(times: number[]): string {
  if (times.length === 0) return 'not recorded';
  return `${selectMedian(times, (time) => time)!.toFixed(1)} ms (max ${Math.max(...times).toFixed(1)})`;
}

/** The latency of a 1280 × 720 viewport under a drag, the wheel, a slider and flight: medians, and the longest task. */
export async function benchPage(): Promise<void> {
  await using session = await openPage(recordTimings);
  const { page } = session;
  console.log(`The page, on ${session.adapterName}:`);
  for (const [label, preset, gestures] of createCases()) {
    for (const [name, runGesture] of Object.entries(gestures)) {
      await session.openPreset({ ...preset, samples: 2 });
      await page.evaluate(() => Object.values(timingLog).forEach((times) => times.splice(0)));
      await runGesture(page);
      const { drawTimes, drawLatencies, inputLatencies, longTasks } = await page.evaluate(() => timingLog);
      const frameTimes = drawTimes.slice(1).map((time, index) => time - drawTimes[index]!);
      const tasks = longTasks.length > 0 ? `a task of ${Math.max(...longTasks)} ms` : 'no task over 50 ms';
      const latencies = `input to page ${formatTimes(inputLatencies)}, page to draw ${formatTimes(drawLatencies)}`;
      console.log(`${label}, ${name}: frame time ${formatTimes(frameTimes)}, ${latencies}, ${tasks}`);
    }
  }
}
