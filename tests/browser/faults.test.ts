import { expect, test } from 'vitest';
import { decodePng } from '../../src/formats/image/decode-png.ts';
import { computeMismatchRatio, openStudio } from '../support/browser.ts';
import { renderOnDawn } from '../support/image.ts';
import { corruptShaders } from '../support/shader-faults.ts';

const IMAGE = { width: 32, height: 20 };
const SHALLOW_VIEW = { scene: 'mandelbrot', image: IMAGE };
const createDeepView = (radius) => ({ ...SHALLOW_VIEW, view: { re: '0', im: '1', radius } });
const FAILURE_NOTICE = 'This view could not be drawn.';

/** Options for a page whose console errors must all match `pattern`. */
const allowErrors = (pattern) => ({
  resolution: 1 / 32,
  expectedErrors: expect.toSatisfy((errors) => errors.every((error) => pattern.test(error))),
});

const getNotice = ({ page }) => page.evaluate('studio.getCanvasState().status.notice');

async function expectCorrectCanvas(studio) {
  const canvas = await studio.readCanvas();
  expect(await getNotice(studio)).toBeUndefined();
  expect(computeMismatchRatio(canvas, await renderOnDawn(await studio.preset(), canvas))).toBeLessThan(0.02);
}

async function expectCorrectExport(studio) {
  const { rgba, ...size } = decodePng((await studio.download(() => studio.page.keyboard.press('f'))).bytes);
  expect(computeMismatchRatio({ ...size, data: rgba }, await renderOnDawn(await studio.preset(), IMAGE))).toBe(0);
}

/** Presses F, and expects an error with `message` and no file. */
async function expectFailedExport(studio, message) {
  const { page } = studio;
  const downloads = [];
  page.on('download', (download) => downloads.push(download));
  await studio.clearNotifications();
  expect(await page.locator('.notification').filter({ hasText: message }).count()).toBe(0);
  await page.keyboard.press('f');
  await studio.waitForNotification(message);
  // The viewport can report the same error while the export is still running.
  await page.locator('.export-progress').waitFor({ state: 'detached' });
  expect(downloads).toEqual([]);
}

/** Runs in the page: the driver rejects compute pipelines while `isDriverRejecting` is set. */
function installRejectingDriver() {
  const { createComputePipelineAsync } = GPUDevice.prototype;
  GPUDevice.prototype.createComputePipelineAsync = function (descriptor) {
    if (!globalThis.isDriverRejecting) return createComputePipelineAsync.call(this, descriptor);
    return Promise.reject(new GPUPipelineError('out of registers', { reason: 'internal' }));
  };
}

const REJECTING_OPTIONS = { ...allowErrors(/out of reg/), beforeLoad: installRejectingDriver };

test('a rejected compute pipeline fails the viewport and the export, each time that its view is shown', async () => {
  const studio = await openStudio(SHALLOW_VIEW, REJECTING_OPTIONS);
  const message = 'the GPU driver rejected a shader: out of registers';
  const view = { scene: 'mandelbox', shading: 'headlight', image: IMAGE };
  await studio.page.evaluate('isDriverRejecting = true');
  await studio.open(view);
  await studio.waitForNotification(message);
  expect(await getNotice(studio)).toBe(FAILURE_NOTICE);
  await expectFailedExport(studio, message);

  await studio.open({ ...view, samples: 2 });
  expect(await getNotice(studio)).toBe(FAILURE_NOTICE);

  await studio.page.evaluate('isDriverRejecting = false');
  await studio.open(view);
  expect(new Set((await studio.readCanvas()).data).size).toBeGreaterThan(20);
  expect(await getNotice(studio)).toBeUndefined();
});

/** Runs in the page: `getCompilationInfo` settles only after a later submission, as it sometimes does in Chromium. */
function deferCompilationInfo() {
  const { getCompilationInfo } = GPUShaderModule.prototype;
  const { submit } = GPUQueue.prototype;
  const pending = [];
  GPUShaderModule.prototype.getCompilationInfo = function () {
    const info = getCompilationInfo.call(this);
    return new Promise((resolve) => pending.push(() => resolve(info)));
  };
  GPUQueue.prototype.submit = function (commandBuffers) {
    for (const resolve of pending.splice(0)) resolve();
    submit.call(this, commandBuffers);
  };
}

test('an export reports a rejected pipeline when compilation messages need a later submission', async () => {
  const studio = await openStudio(SHALLOW_VIEW, { ...REJECTING_OPTIONS, privateProfile: {} });
  await studio.page.evaluate(deferCompilationInfo);
  await studio.page.evaluate('isDriverRejecting = true');
  await expectFailedExport(studio, 'the GPU driver rejected a shader: out of registers');
});

test('a rejected render pipeline fails the viewport with the message of the compiler', async () => {
  const studio = await openStudio(undefined, {
    ...allowErrors(/injected_fault|Invalid|invalid/),
    beforeLoad: `(${corruptShaders})('@fragment')`,
  });
  await studio.waitForNotification("the GPU driver rejected a shader: unresolved value 'injected_fault'");
  await expect.poll(() => getNotice(studio)).toBe(FAILURE_NOTICE);
});

test('on WebGL2 a rejected shader fails the viewport and the screenshot', async () => {
  const studio = await openStudio(SHALLOW_VIEW, {
    ...allowErrors(/injected_fault/),
    beforeLoad: () => {
      delete Navigator.prototype.gpu;
      const { shaderSource } = WebGL2RenderingContext.prototype;
      WebGL2RenderingContext.prototype.shaderSource = function (shader, code) {
        shaderSource.call(this, shader, globalThis.isDriverRejecting ? `${code}\nfloat fault = injected_fault;` : code);
      };
    },
  });
  await studio.page.evaluate('isDriverRejecting = true');
  await studio.open({ ...SHALLOW_VIEW, formula: { id: 'tricorn' } });
  await studio.waitForNotification('injected_fault');
  expect(await getNotice(studio)).toBe(FAILURE_NOTICE);
  await expectFailedExport(studio, 'injected_fault');

  await studio.page.evaluate('isDriverRejecting = false');
  await studio.open(SHALLOW_VIEW);
  expect(await getNotice(studio)).toBeUndefined();
  expect(new Set((await studio.readCanvas()).data).size).toBeGreaterThan(20);
});

/** Runs in the page: each worker gets the URL of a missing script while `isWorkerMissing` is set. */
function hideWorkerScripts() {
  globalThis.isWorkerMissing = true;
  globalThis.Worker = class extends Worker {
    constructor(url, options) {
      super(isWorkerMissing ? 'missing.js' : url, options);
    }
  };
}

test('a worker that fails to load is reported by the viewport and the export, and both recover', async () => {
  const options = { ...allowErrors(/worker thread failed|Failed to load/), beforeLoad: hideWorkerScripts };
  const studio = await openStudio(createDeepView('1e-400'), options);
  const message = 'a worker thread failed: its script could not be loaded';
  await studio.waitForNotification(message);
  await expectFailedExport(studio, message);

  await studio.page.evaluate('isWorkerMissing = false');
  await studio.open(createDeepView('7e-401'));
  await expectCorrectCanvas(studio);
  await expectCorrectExport(studio);
});

/** Runs in the page: each of the next `lossCount` devices is lost during its first read-back. */
function loseNextDevices(lossCount) {
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (descriptor) {
    const device = await requestDevice.call(this, descriptor);
    if (lossCount-- <= 0) return device;
    const createBuffer = device.createBuffer.bind(device);
    device.createBuffer = (bufferDescriptor) => {
      if (bufferDescriptor.usage & GPUBufferUsage.MAP_READ) queueMicrotask(() => device.destroy());
      return createBuffer(bufferDescriptor);
    };
    return device;
  };
}

/** Runs in the page: request `failingNumber`, counted from 1, finds no adapter, as while a driver starts. */
function failAdapterRequest(failingNumber) {
  const { requestAdapter } = GPU.prototype;
  let requestCount = 0;
  GPU.prototype.requestAdapter = async function (options) {
    return ++requestCount === failingNumber ? null : requestAdapter.call(this, options);
  };
}

test('a page whose first request finds no adapter still opens on WebGPU', async () => {
  const { page } = await openStudio(SHALLOW_VIEW, { resolution: 1 / 32, beforeLoad: `(${failAdapterRequest})(1)` });
  expect(await page.evaluate('studio.getCanvasState().adapter.hasWebGpu')).toBe(true);
});

test('an export is retried after one lost device, once there is an adapter again, and fails after two', async () => {
  const studio = await openStudio(SHALLOW_VIEW, { ...allowErrors(/the GPU was lost/), privateProfile: {} });
  await studio.page.evaluate(loseNextDevices, 1);
  await studio.page.evaluate(failAdapterRequest, 2);
  await expectCorrectExport(studio);
  await studio.waitForNotification('the export starts again');

  await studio.page.evaluate(loseNextDevices, 2);
  await expectFailedExport(studio, 'the GPU was lost');
});

test('an export needs no COOP, COEP, locks, scheduler.yield or animation frames', async () => {
  const studio = await openStudio(createDeepView('1e-40'), {
    resolution: 1 / 32,
    privateProfile: { isIsolated: false },
    beforeLoad: () => {
      delete Navigator.prototype.locks;
      delete globalThis.scheduler;
    },
  });
  expect(await studio.page.evaluate('crossOriginIsolated')).toBe(false);
  await studio.page.evaluate(() => {
    Object.defineProperty(document, 'hidden', { value: true });
    globalThis.requestAnimationFrame = () => 0;
    // three yields only once compilation has taken some time, so the clock runs fast.
    const { now } = Performance.prototype;
    let offset = 0;
    const { createComputePipelineAsync } = GPUDevice.prototype;
    performance.now = () => now.call(performance) + offset;
    GPUDevice.prototype.createComputePipelineAsync = function (descriptor) {
      offset += 1000;
      return createComputePipelineAsync.call(this, descriptor);
    };
  });
  await expectCorrectExport(studio);
});

test('an export needs no native DisposableStack', async () => {
  const studio = await openStudio(
    { scene: 'mandelbrot', image: { width: 16, height: 10 } },
    { resolution: 1 / 32, beforeLoad: () => delete globalThis.DisposableStack },
  );
  const { name } = await studio.download(() => studio.page.keyboard.press('f'));
  expect(name).toBe('mandelbrot.png');
});
