import { readFileSync } from 'node:fs';
import { chunk, mean, range, zipWith } from 'es-toolkit';
import { Vector3 } from 'three';
import { float, vec2, vec3 } from 'three/tsl';
import { describe, expect, test } from 'vitest';
import { GpuBuffer } from '../../src/materials/gpu/buffer.ts';
import { createPixelKernel } from '../../src/materials/gpu/kernel.ts';
import { computeFitSums, solveFit } from '../../src/materials/mandelbox/display/denoiser/directional-fit.ts';
import { Random } from '../../src/math/random.ts';
import { createFullViewport } from '../../src/renderers/scene-renderer.ts';
import { createMandelboxPreset, openMandelboxRenderer } from '../support/mandelbox-renderer.ts';
import {
  computeMeanValue,
  createGlossyScene,
  createPlanePreset,
  createSpherePreset,
  createUniformSky,
  readPasses,
} from '../support/path-tracing.ts';

const harness = openMandelboxRenderer();
const getPathRenderer = () => harness.renderer.tileRenderer.pathRenderer;
const readTexels = async (buffer) => chunk([...new Float32Array(await buffer.read())], 4);
const computeSquaredError = (values, expected) => mean(zipWith([...values], [...expected], (a, b) => (a - b) ** 2));

/** Returns, for each pixel of `size`, the `count` vectors of `createVectors(pixel)`. */
async function evaluateOnGpu(size, count, createVectors) {
  const { gpuRenderer } = harness.host;
  const buffer = new GpuBuffer(gpuRenderer, 'vec4', size.width * size.height * count);
  const kernel = createPixelKernel('evaluate', (pixel, index) => {
    for (const [offset, vector] of createVectors(pixel).entries())
      buffer.node.element(index.mul(count).add(offset)).assign(vector);
  });
  gpuRenderer.compute(kernel.withDispatchSize(size));
  return chunk(await readTexels(buffer), count);
}

describe('a directional fit', () => {
  /** Returns the gradient and the constant that the GPU fits to `getValue`, with random weights. */
  async function fitValues(random, directions, getValue) {
    const [[fit]] = await evaluateOnGpu({ width: 1, height: 1 }, 1, () => {
      const terms = directions.map((direction) => {
        const weight = random.nextFloat(0.1, 2);
        return computeFitSums(vec3(direction), float(weight), float(weight * getValue(direction)));
      });
      return [solveFit(terms.reduce((sums, term) => zipWith(sums, term, (a, b) => a.add(b))))];
    });
    return fit;
  }

  test.for([1, 2, 3])('recovers a linear function from correlated directions, with seed %d', async (seed) => {
    const random = new Random(seed);
    const [gradient, axis] = [random.nextDirection().multiplyScalar(0.3), random.nextDirection()];
    const directions = range(16).map(() => {
      const direction = random.nextDirection();
      return direction.addScaledVector(axis, direction.dot(axis) + 0.3).normalize();
    });
    const expected = [...gradient, 0.5].map((value) => expect.closeTo(value, 1));
    expect(await fitValues(random, directions, (direction) => gradient.dot(direction) + 0.5)).toEqual(expected);
  });

  test('is constant for a single direction', async () => {
    const fit = await fitValues(new Random(1), [new Vector3(0.6, 0, 0.8)], () => 0.25);
    expect(fit).toEqual([0, 0, 0, 0.25].map((value) => expect.closeTo(value, 1)));
  });
});

describe('the light guides', () => {
  /** Those of the direct and the indirect light, for each pixel of the last denoised region. */
  function readLightGuides() {
    const { guideRays } = getPathRenderer().denoiser;
    const predict = (pixel) => guideRays.predictLight(vec2(pixel).add(guideRays.grid.origin).toConst()).rays;
    return evaluateOnGpu(guideRays.target.region, 2, predict);
  }

  test('of a white plane have all of the sky’s light, and no indirect light', async () => {
    const preset = createPlanePreset({
      marching: { hitEpsilon: 0.5 },
      lighting: { sky: createUniformSky(0.5) },
      pathTracing: { denoise: true },
    });
    await harness.renderPixels(preset, createFullViewport({ width: 2, height: 2 }, 4));
    const expected = [0.5, 0.5, 0.5, 0, 0, 0, 1, 1].map((value) => expect.closeTo(value, 1));
    expect((await readLightGuides()).map((guides) => guides.flat())).toEqual(Array(4).fill(expected));
  });

  test('predict the converged light of a shadowed scene better than their paths do', async () => {
    async function renderLight(samples, denoise) {
      const viewport = createFullViewport({ width: 32, height: 32 }, samples);
      await harness.renderPixels(createGlossyScene({ camera: { fov: 20 }, pathTracing: { denoise } }), viewport);
      const texels = await readTexels(getPathRenderer().radiance.means);
      return [texels.map((texel) => texel[3]), texels.map((texel) => mean(texel.slice(0, 3)) - texel[3])];
    }
    const [converged, paths, guides] = [
      await renderLight(256, false),
      await renderLight(4, true),
      await readLightGuides(),
    ];
    for (const [component, expected] of converged.entries()) {
      const predicted = guides.map((pixel) => pixel[component][0]);
      expect(mean(predicted) / mean(expected)).toBeCloseTo(1, 1);
      expect(computeSquaredError(predicted, expected)).toBeLessThan(
        computeSquaredError(paths[component], expected) / 2,
      );
    }
  });
});

test('the direct light that the denoiser reads is the radiance of zero bounces', async () => {
  const viewport = createFullViewport({ width: 8, height: 8 }, 2);
  async function renderMeans(bounces) {
    await harness.renderPixels(createGlossyScene({ camera: { fov: 15 }, pathTracing: { bounces } }), viewport);
    return readTexels(getPathRenderer().radiance.means);
  }
  const expected = (await renderMeans(0)).map((texel) => expect.closeTo(mean(texel.slice(0, 3)), 5));
  expect((await renderMeans(3)).map((texel) => texel[3])).toEqual(expected);
});

/** The squared errors of `counts.denoised` denoised samples and of `counts.raw` raw ones. */
async function measureErrors(preset, viewport, counts) {
  async function renderColours(samples, denoise) {
    const pathTracing = { ...preset.pathTracing, bloom: 0, denoise };
    return harness.renderPixels({ ...preset, pathTracing }, { ...viewport, samples });
  }
  const images = [await renderColours(counts.denoised, true), await renderColours(counts.raw, false)];
  const reference = await renderColours(6 * counts.raw, false);
  return images.map((image) => computeSquaredError(image, reference));
}

test('4 denoised samples of a simple scene are closer to the converged image than 32 raw ones', async () => {
  const viewport = { frame: { width: 640, height: 480 }, tile: { x: 192, y: 320, width: 32, height: 32 } };
  const [denoised, raw] = await measureErrors(createGlossyScene(), viewport, { denoised: 4, raw: 32 });
  expect(denoised).toBeLessThan(raw);
});

// Nearly all of the detail of so small a frame is within its pixels. `npm run bench denoiser` measures full frames.
test('16 denoised samples of a tiny metal sponge are closer to the converged image than 32 raw ones', async () => {
  const preset = createMandelboxPreset(JSON.parse(readFileSync('public/gallery/golden-hall.json', 'utf8')));
  const viewport = createFullViewport({ width: 56, height: 32 });
  const [denoised, raw] = await measureErrors(preset, viewport, { denoised: 16, raw: 32 });
  expect(denoised).toBeLessThan(raw);
});

test.for([1, 4, 200])('%d denoised samples of a white furnace keep its radiance', async (samples) => {
  const preset = createSpherePreset({ lighting: { sky: createUniformSky(0.5) }, pathTracing: { denoise: true } });
  await harness.renderPixels(preset, createFullViewport({ width: 16, height: 16 }, samples));
  expect(computeMeanValue((await readPasses(harness.renderer)).colour) / 0.5).toBeCloseTo(1, 1);
});

test('a light shaft has no black pixel where the samples scattered no light', async () => {
  const lamp = { enabled: true, intensity: 5, point: { position: [0, -1.2, 0], referenceDistance: 2 } };
  const preset = createSpherePreset({
    lighting: { sun: lamp, fog: { enabled: true, density: 4 } },
    pathTracing: { denoise: true, lightShafts: 1 },
  });
  await harness.renderPixels(preset, createFullViewport({ width: 32, height: 32 }, 1));
  const getTopRow = (radiance) => [...radiance.subarray(0, 3 * 32)];
  expect(getTopRow(await getPathRenderer().readRadiance('samples'))).toContain(0);
  expect(getTopRow(await getPathRenderer().readRadiance('denoiser'))).not.toContain(0);
});

test('the denoiser leaves no seam between its blocks and chunks', async () => {
  // The whole frame is split at x = 550, and the tile is not.
  const [frame, tile] = [
    { width: 1100, height: 2 },
    { x: 530, y: 1, width: 40, height: 1 },
  ];
  const preset = createGlossyScene({ camera: { fov: 1.2 }, pathTracing: { denoise: true } });
  const whole = await harness.renderPixels(preset, createFullViewport(frame, 1));
  const start = 4 * (frame.width + tile.x);
  expect(await harness.renderPixels(preset, { frame, tile, samples: 1 })).toEqual(
    whole.slice(start, start + 4 * tile.width),
  );
});

test('a denoised edge is premultiplied by the alpha of its paths', async () => {
  const emission = { enabled: true, strength: 0.5, from: 0, to: 1 };
  const preset = createSpherePreset({ pathTracing: { denoise: true, emission } });
  await harness.renderPixels(preset, { ...createFullViewport({ width: 12, height: 12 }, 2), isTransparent: true });
  const { colour, alpha } = await readPasses(harness.renderer);
  expect(alpha).toContain(0.5);
  expect([...alpha].map((_, index) => colour[3 * index])).toEqual(
    [...alpha].map((value) => expect.closeTo(value / 2, 1)),
  );
});
