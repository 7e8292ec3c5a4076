import { Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { createFullViewport } from '../../src/renderers/scene-renderer.ts';
import { openMandelboxRenderer } from '../support/mandelbox-renderer.ts';
import { computeMeanValue, createSpherePreset, createUniformSky, readPasses } from '../support/path-tracing.ts';

const harness = openMandelboxRenderer();
const SIZE = 33;
const CENTRE = (SIZE * SIZE - 1) / 2;
const VIEWPORT = createFullViewport({ width: SIZE, height: SIZE }, 8);

async function renderPasses(parameters, viewport = VIEWPORT) {
  const colours = { palette: { stops: [{ position: 0, colour: '#ff8000' }] }, lighting: { sky: createUniformSky(1) } };
  await harness.renderPixels(createSpherePreset(colours, parameters), viewport);
  return readPasses(harness.renderer);
}

describe.each(['headlight', 'lit', 'path-traced'])('the passes of a sphere with %s shading', (shading) => {
  test('have the depth, normal and albedo of the analytic hit', async () => {
    const { depth, normal, albedo } = await renderPasses({ shading });
    expect(depth[CENTRE]).toBeCloseTo(3, 2);
    expect(depth[0]).toBe(-1);
    expect([...albedo.subarray(3 * CENTRE, 3 * CENTRE + 3)]).toEqual(
      [1, 0.2159, 0].map((value) => expect.closeTo(value, 2)),
    );
    const index = CENTRE - 8 * SIZE;
    const direction = new Vector3(0, (8 * 2 * Math.tan(Math.PI / 9)) / SIZE, -1).normalize();
    const point = direction.multiplyScalar(depth[index]).add(new Vector3(0, 0, 4));
    expect(new Vector3().fromArray(normal, 3 * index).distanceTo(point)).toBeLessThan(0.02);
  });

  test('have an alpha whose mean is the area of the silhouette', async () => {
    const radius = Math.tan(Math.asin(1 / 4)) / (2 * Math.tan(Math.PI / 9));
    expect(computeMeanValue((await renderPasses({ shading })).alpha)).toBeCloseTo(Math.PI * radius ** 2, 2);
  });

  test('have a black background if the viewport is transparent', async () => {
    const { colour } = await renderPasses({ shading }, { ...VIEWPORT, isTransparent: true });
    expect([...colour.subarray(0, 3)]).toEqual([0, 0, 0]);
    expect(colour[3 * CENTRE]).toBeGreaterThan(0.5);
  });
});
