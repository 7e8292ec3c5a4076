import { expect, test } from 'vitest';
import { decodePng } from '../../src/formats/image/decode-png.ts';
import { computeMismatchRatio, openStudio } from '../support/browser.ts';
import { renderOnDawn } from '../support/image.ts';
import { useSharedStudio } from '../support/shared-studio.ts';

/** Runs in the page: records the page's adapters, devices, live buffers and textures, and submissions. */
function instrumentGpu() {
  const gpuLog = { adapterOptions: [], devices: [], buffers: new Set(), textures: new Set(), submissions: 0 };
  globalThis.gpuLog = gpuLog;
  function interceptMethod(type, method, onResult) {
    const original = type.prototype[method];
    type.prototype[method] = function (...values) {
      const result = original.apply(this, values);
      onResult(result, this, ...values);
      return result;
    };
  }
  interceptMethod(GPU, 'requestAdapter', (_, __, options) => gpuLog.adapterOptions.push(options));
  interceptMethod(GPUAdapter, 'requestDevice', async (device) => gpuLog.devices.push(await device));
  interceptMethod(GPUDevice, 'createBuffer', (buffer) => gpuLog.buffers.add(buffer));
  interceptMethod(GPUDevice, 'createTexture', (texture) => gpuLog.textures.add(texture));
  interceptMethod(GPUBuffer, 'destroy', (_, buffer) => gpuLog.buffers.delete(buffer));
  interceptMethod(GPUTexture, 'destroy', (_, texture) => gpuLog.textures.delete(texture));
  interceptMethod(GPUQueue, 'submit', () => gpuLog.submissions++);
}

const loadPreset = useSharedStudio({ privateProfile: {}, beforeLoad: instrumentGpu });

test('the page requests the high-performance adapter, and names it', async () => {
  const { page } = await loadPreset({ scene: 'mandelbrot' });
  expect(await page.evaluate('gpuLog.adapterOptions')).toEqual([{ powerPreference: 'high-performance' }]);
  expect(await page.locator('.status-line').textContent()).toMatch(/Software GPU \(.*swiftshader/i);
});

test('the canvas shows a colour unchanged, with no frame-sized render target', async () => {
  const flat = { palette: { stops: [{ position: 0, colour: '#3c8ce6' }] }, look: { relief: { strength: 0 } } };
  const { page, readCanvas } = await loadPreset({ scene: 'mandelbrot', ...flat });
  const { data, width, height } = await readCanvas();
  expect([...data.subarray(0, 3)]).toEqual([0x3c, 0x8c, 0xe6]);
  const sizes = await page.evaluate(() => [...gpuLog.textures].map((texture) => [texture.width, texture.height]));
  expect(sizes).not.toContainEqual([width, height]);
});

test('a finished view stops submitting to the GPU', async () => {
  const { page } = await loadPreset({ scene: 'mandelbrot' });
  // A loop that went on drawing would submit in every display frame. Polling lets a pending redraw finish.
  const countSubmissions = (frameCount) =>
    page.evaluate(async (remaining) => {
      const initialCount = gpuLog.submissions;
      while (remaining-- > 0) await new Promise(requestAnimationFrame);
      return gpuLog.submissions - initialCount;
    }, frameCount);
  await expect.poll(() => countSubmissions(20)).toBe(0);
});

test('a finished view stops requesting animation frames', async () => {
  const { page } = await loadPreset({ scene: 'mandelbrot' });
  // Each request increments the id, so consecutive ids show that the page made none in between.
  const countOtherRequests = () =>
    page.evaluate(async () => {
      const { promise, resolve } = Promise.withResolvers();
      const firstId = requestAnimationFrame(resolve);
      await promise;
      return requestAnimationFrame(() => {}) - firstId - 1;
    });
  await expect.poll(countOtherRequests).toBe(0);
});

test('after a lost device the same view is drawn again', async () => {
  const studio = await loadPreset({ scene: 'mandelbrot', view: { radius: '0.5' } }, { closeAfterTest: true });
  const before = await studio.readCanvas();
  await studio.page.evaluate('gpuLog.devices[0].destroy()');
  await studio.waitForNotification('The GPU was reset');
  await studio.page.waitForFunction(
    () => studio.getCanvasState().host?.gpuRenderer.backend.device === gpuLog.devices[1],
  );
  expect(computeMismatchRatio(await studio.readCanvas(), before)).toBe(0);
  expect(await studio.page.evaluate('gpuLog.devices.length')).toBe(2);
});

test('scene switches, resizes and formula changes leak no GPU memory', async () => {
  const studio = await openStudio(
    { scene: 'mandelbrot' },
    { privateProfile: {}, beforeLoad: instrumentGpu, resolution: 1 / 32 },
  );
  const { page } = studio;
  // How many staging buffers a scene holds depends on how its reads overlap, so only those of unmounted scenes count.
  const listBuffers = () =>
    page.evaluate(() =>
      [...gpuLog.buffers]
        .filter(({ usage, isStale }) => isStale || !(usage & GPUBufferUsage.MAP_READ))
        .map(({ size, usage }) => `${size} bytes for ${usage}`)
        .toSorted(),
    );
  const countTextures = () => page.evaluate('gpuLog.textures.size');
  async function resizeViewport(width, height) {
    await page.setViewportSize({ width, height });
    await expect.poll(() => page.evaluate('studio.getCanvasState().frame.width')).toBe(width / 32);
  }

  const initialBuffers = await listBuffers();
  await studio.open({ scene: 'mandelbox', shading: 'headlight' });
  await resizeViewport(800, 500);
  await studio.open({ scene: 'mandelbrot', formula: { id: 'tricorn' } });
  const texturesAfterBothScenes = await countTextures();
  await resizeViewport(960, 600);
  await studio.open({ scene: 'mandelbox', shading: 'headlight' });
  await page.evaluate(() => gpuLog.buffers.forEach((buffer) => (buffer.isStale = true)));
  await studio.open({ scene: 'mandelbrot' });
  // A shader that was still compiling is freed later.
  await expect.poll(listBuffers).toEqual(initialBuffers);
  await expect.poll(countTextures).toBeLessThanOrEqual(texturesAfterBothScenes);
});

/** Runs in the page: reports an out-of-memory error for each framebuffer of 120 × 75 pixels, the canvas size. */
function failViewportSizedBuffers() {
  // Chromium deadlocks if it can collect an abandoned device.
  setInterval(gc, 400);
  const { createBuffer } = GPUDevice.prototype;
  GPUDevice.prototype.createBuffer = function (descriptor) {
    if (descriptor.size === 16 * 120 * 75) {
      const error = new GPUOutOfMemoryError('allocation failed');
      queueMicrotask(() => this.dispatchEvent(new GPUUncapturedErrorEvent('uncapturederror', { error })));
    }
    return createBuffer.call(this, descriptor);
  };
}

test('out of GPU memory, the canvas halves its size, and an export retries with smaller tiles', async () => {
  const options = {
    privateProfile: {},
    beforeLoad: failViewportSizedBuffers,
    expectedErrors: expect.toSatisfy((errors) => errors.every((error) => error.includes('allocation failed'))),
  };
  const image = { width: 120, height: 75 };
  const studio = await openStudio({ scene: 'mandelbrot', image }, options);
  await studio.waitForNotification('ran out of memory');
  await studio.page.waitForFunction(() => studio.getCanvasState().frame.width === 60);
  const canvas = await studio.readCanvas();
  expect([canvas.width, canvas.height]).toEqual([60, 37]);
  expect(computeMismatchRatio(canvas, await renderOnDawn(await studio.preset(), canvas))).toBe(0);

  const { bytes } = await studio.download(() => studio.page.keyboard.press('f'));
  await studio.waitForNotification('starts again in smaller tiles');
  const { rgba, ...size } = decodePng(bytes);
  expect(computeMismatchRatio({ ...size, data: rgba }, await renderOnDawn(await studio.preset(), image))).toBe(0);
});

test('while GPU read-backs are pending, a zoom redraws the canvas and the status line shows activity', async () => {
  const studio = await openStudio({ scene: 'mandelbrot' }, { privateProfile: {} });
  const { page } = studio;
  const readDataUrl = () => page.evaluate(() => studio.canvas().toDataURL());
  const before = await readDataUrl();
  await page.evaluate(() => {
    GPUBuffer.prototype.mapAsync = GPUQueue.prototype.onSubmittedWorkDone = () => new Promise(() => {});
  });
  await page.mouse.move(300, 200);
  let last = before;
  for (let index = 0; index < 2; index++) {
    await page.mouse.wheel(0, -200);
    await expect.poll(readDataUrl).not.toBe(last);
    last = await readDataUrl();
  }
  await page.locator('.status-line .activity').filter({ hasText: /\w/ }).waitFor();
});
