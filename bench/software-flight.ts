import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { SOFTWARE_WEBGPU_FLAGS } from '../scripts/chromium-flags.ts';
import { readMandelboxPreset } from './fixtures.ts';
import { isCanvasFinished, openPageWithFlags } from './open-page.ts';
import { selectMedian } from './statistics.ts';
import { printTable } from './table.ts';

interface FlightLog {
  keyTime: number;
  /** When the GPU completed each frame that was rendered while the key was held. */
  frameTimes: number[];
  /** The canvas when the key was released. */
  lastFrame: OffscreenCanvas;
  copyCanvas(): OffscreenCanvas;
}

/** Exists only in functions that run in the page. */
declare const flightLog: FlightLog;

const FLIGHT_MILLISECONDS = 1000;
const FLIGHTS = [
  { view: 'outside', motion: 'forward', key: 'KeyW' },
  { view: 'face', motion: 'sideways', key: 'KeyA' },
  { view: 'face', motion: 'turn', key: 'ArrowRight' },
];

/** Runs in the page, and fills `flightLog`. A draw with no compute pass before it repeats a frame, and is not counted. */
function recordFlight(): void {
  function copyCanvas(): OffscreenCanvas {
    const canvas = studio.canvas()!;
    const copy = new OffscreenCanvas(canvas.width, canvas.height);
    copy.getContext('2d')!.drawImage(canvas, 0, 0);
    return copy;
  }

  Object.assign(globalThis, { flightLog: { copyCanvas } });
  let [isKeyHeld, hasComputed] = [false, false];
  addEventListener('keydown', ({ timeStamp }) => {
    [isKeyHeld, hasComputed] = [true, false];
    Object.assign(flightLog, { keyTime: timeStamp, frameTimes: [] });
  });
  addEventListener('keyup', () => {
    isKeyHeld = false;
    flightLog.lastFrame = copyCanvas();
  });
  const { beginComputePass } = GPUCommandEncoder.prototype;
  GPUCommandEncoder.prototype.beginComputePass = function (descriptor) {
    hasComputed = true;
    return beginComputePass.call(this, descriptor);
  };
  const { getCurrentTexture } = GPUCanvasContext.prototype;
  GPUCanvasContext.prototype.getCurrentTexture = function () {
    const { queue } = this.getConfiguration()!.device;
    const recordCompletion = (): void =>
      void queue.onSubmittedWorkDone().then(() => flightLog.frameTimes.push(performance.now()));
    if (isKeyHeld && hasComputed) queueMicrotask(recordCompletion);
    hasComputed = false;
    return getCurrentTexture.call(this);
  };
}

/** Runs in the page. Returns the RMS error of the last frame in flight, its lag included, in levels of 255. */
function measureLastFrameError(): number {
  const [actual, expected] = [flightLog.lastFrame, flightLog.copyCanvas()].map((canvas) =>
    canvas
      .getContext('2d')!
      .getImageData(0, 0, canvas.width, canvas.height)
      .data.filter((_, index) => index % 4 < 3),
  );
  return Math.sqrt(actual!.reduce((sum, level, index) => sum + (level - expected![index]!) ** 2, 0) / actual!.length);
}

async function encodeLastFrame(): Promise<number[]> {
  return [...(await (await flightLog.lastFrame.convertToBlob()).bytes())];
}

/** Flight on SwiftShader, which stands for a slow GPU. Saves the last frame of each flight in `outputDirectory`. */
export async function benchSoftwareFlight(size = '400x224', outputDirectory?: string): Promise<void> {
  const [width = 0, height = 0] = size.split('x').map(Number);
  await using session = await openPageWithFlags(SOFTWARE_WEBGPU_FLAGS, [recordFlight]);
  const { page } = session;
  if (!session.adapterName?.includes('swiftshader'))
    throw new Error(`the browser has no SwiftShader: its adapter is ${session.adapterName}`);
  await page.setViewportSize({ width, height });
  // The first flight loads and compiles the reprojection pass.
  await session.openPreset({ ...readMandelboxPreset('outside'), samples: 1 });
  await page.keyboard.press('KeyS', { delay: FLIGHT_MILLISECONDS });
  const rows = [];
  for (const { view, motion, key } of FLIGHTS) {
    await session.openPreset({ ...readMandelboxPreset(view), samples: 2 });
    await page.keyboard.press(key, { delay: FLIGHT_MILLISECONDS });
    await page.waitForFunction(isCanvasFinished);
    const { keyTime, frameTimes } = await page.evaluate(() => ({ ...flightLog, lastFrame: undefined }));
    const intervals = frameTimes.slice(1).map((time, index) => time - frameTimes[index]!);
    const times = [selectMedian(intervals, Number) ?? NaN, Math.max(...intervals), frameTimes[0]! - keyTime];
    const error = await page.evaluate(measureLastFrameError);
    rows.push([`${view}, ${motion}`, ...times.map((time) => `${time.toFixed(0)} ms`), error.toFixed(1)]);
    if (outputDirectory)
      await writeFile(join(outputDirectory, `${motion}.png`), Buffer.from(await page.evaluate(encodeLastFrame)));
  }
  console.log(`Flight at ${size} on ${session.adapterName}:\n`);
  printTable(['flight', 'median frame interval', 'longest', 'key to frame', 'RMS error in flight'], rows);
}
