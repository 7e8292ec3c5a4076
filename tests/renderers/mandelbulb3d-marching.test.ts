import { zip } from 'es-toolkit';
import { expect, test } from 'vitest';
import { shaderAllowlist } from '../../src/presets/mandelbox/shader-allowlist.ts';
import { createMandelboxPreset, openMandelboxRenderer } from '../support/mandelbox-renderer.ts';

const harness = openMandelboxRenderer();
const FRAME = { width: 48, height: 32 };
const FOV_DEGREES = 40;
const PIXEL_SIZE = (2 * Math.tan((FOV_DEGREES * Math.PI) / 360)) / FRAME.height;
const HIT_EPSILON = 0.5;

/** The first sphere has a radius of about half a pixel, so it can lie between the rays of the prepass. */
const SPHERES = [
  { centre: [0.52, 0.27, 1], radius: 0.03 },
  { centre: [-0.6, 0, -0.5], radius: 0.8 },
];
const toWgsl = ({ centre, radius }) => `length(p - vec3f(${centre})) - ${radius}`;
const code = `fn estimate(p: vec3f) -> f32 { return min(${SPHERES.map(toWgsl)}); }`;
shaderAllowlist.allow(code);

function createPreset({ marching, ...parameters } = {}) {
  return createMandelboxPreset({
    distanceFunction: { code },
    shading: 'headlight',
    camera: { position: ['0', '0', '4'], quaternion: [0, 0, 0, 1], fov: FOV_DEGREES, far: 10 },
    marching: { stepSize: 0.3, hitEpsilon: HIT_EPSILON, mandelbulb3d: {}, ...marching },
    ...parameters,
  });
}

/** The least depth t at which a pixel's ray is within epsilon = growth·t of a sphere, or Infinity. */
function computeExactDepth(pixelIndex) {
  const [x, y] = [(pixelIndex % FRAME.width) + 0.5, Math.floor(pixelIndex / FRAME.width) + 0.5];
  const direction = [(x - FRAME.width / 2) * PIXEL_SIZE, (FRAME.height / 2 - y) * PIXEL_SIZE, -1];
  const growth = HIT_EPSILON * PIXEL_SIZE;
  const depths = SPHERES.map(({ centre, radius }) => {
    const offset = centre.with(2, centre[2] - 4);
    const projection = zip(offset, direction).reduce((sum, [a, b]) => sum + a * b, 0) / Math.hypot(...direction);
    const [a, b, c] = [1 - growth ** 2, projection + radius * growth, Math.hypot(...offset) ** 2 - radius ** 2];
    return b ** 2 >= a * c ? (b - Math.sqrt(b ** 2 - a * c)) / a : Infinity;
  });
  return Math.min(...depths);
}

/** The indices of the pixels whose depth is over `tolerance` pixels from `getExpected(index)`. */
const listErrors = (depths, getExpected, tolerance) =>
  [...depths.keys()].filter((index) => {
    const [depth, expected] = [depths[index] < 0 ? Infinity : depths[index], getExpected(index)];
    return depth !== expected && !(Math.abs(depth - expected) <= tolerance * PIXEL_SIZE * Math.min(depth, expected));
  });

test('depths are within a tenth of a pixel of the exact ones, on a sphere of one pixel too', async () => {
  const depths = await harness.renderDepths(createPreset(), FRAME);
  expect(depths.filter((depth) => depth > 0 && depth < 3.2).length).toBeGreaterThan(1);
  expect(listErrors(depths, computeExactDepth, 0.1)).toEqual([]);
});

test.each([
  ['a clip plane that removes the camera', { cut: { z: { position: -0.3, removes: 'above' } } }],
  ['a clip plane that ends the rays', { cut: { x: { position: -0.6, removes: 'below' } } }],
  ['the equiangular lens', { camera: { position: ['0', '0', '4'], lens: 'common', near: 1, far: 10 } }],
  ['a camera inside', { camera: { position: ['-0.5', '0', '0'], near: 0.1, far: 10 }, marching: { side: 'inside' } }],
])('rays that share a prepass have the depths of separate rays, with %s', async (_, parameters) => {
  const depths = await harness.renderDepths(createPreset(parameters), FRAME);
  // The rays of a lens share no prepass, and depths are rendered through a pinhole.
  const lighting = { depthOfField: { enabled: true } };
  const expected = await harness.renderDepths(createPreset({ ...parameters, lighting }), FRAME);
  expect(expected.some((depth) => depth > 0)).toBe(true);
  expect(listErrors(depths, (index) => (expected[index] < 0 ? Infinity : expected[index]), 0.2)).toEqual([]);
});

// With a constant epsilon, the step limiter allows 0.1 per step, so these rays would stop at their step limit, as hits.
test('a receding ray reaches a distant far plane, despite the step limiter', async () => {
  const camera = { position: ['0', '0', '4'], quaternion: [0, 1, 0, 0], fov: FOV_DEGREES, near: 0.5, far: 1e6 };
  const preset = createPreset({ camera, marching: { mandelbulb3d: { epsilonGrows: false } } });
  expect(new Set(await harness.renderDepths(preset, FRAME))).toEqual(new Set([-1]));
});
