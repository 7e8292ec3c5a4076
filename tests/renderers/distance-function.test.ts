// A user distance function gives the renderer analytic shapes, so lenses and lighting are tested here too.
import { describe, expect, test } from 'vitest';
import { getDevice } from '../../src/materials/gpu/buffer.ts';
import { getShaderDiagnostics } from '../../src/materials/mandelbox/fields/user-field.ts';
import { shaderAllowlist } from '../../src/presets/mandelbox/shader-allowlist.ts';
import { createShaderTemplate } from '../../src/presets/mandelbox/shader-template.ts';
import { createFullViewport } from '../../src/renderers/scene-renderer.ts';
import { computeDepthMatchRatio } from '../support/mandelbox-oracle.ts';
import { loadMandelboxFixture, openMandelboxRenderer, createMandelboxPreset } from '../support/mandelbox-renderer.ts';

const harness = openMandelboxRenderer();
const FRAME = { width: 65, height: 65 };
const CENTRE = 32;

function createFunctionPreset(code, parameters = {}, values = {}) {
  shaderAllowlist.allow(code);
  const camera = { position: ['0', '0', '10'], quaternion: [0, 0, 0, 1], ...parameters.camera };
  return createMandelboxPreset({
    marching: { hitEpsilon: 0.01 },
    ...parameters,
    camera,
    distanceFunction: { code, values },
  });
}

/** A sphere in front of a wall. Its identifiers collide with a WGSL built-in, the shader's own names and a swizzle. */
const SPHERE_CODE = `const radius = 2.0; // slider 0 to 20
const wall = -100.0; // slider -100 to 0
struct object { x: f32, main: vec3f }
const x = 1.0;
fn min(a: f32, b: f32) -> f32 { return select(a, b, b < a); }
fn main(o: object) -> f32 { return length(o.main) - o.x * x; }
fn estimate(p: vec3f) -> f32 { trap = 0; return min(main(object(radius, p)), p.z - wall); }`;

const createSpherePreset = (parameters, values) =>
  createFunctionPreset(SPHERE_CODE, { ...parameters, camera: { far: 50, ...parameters?.camera } }, values);
const renderPixelDepth = async (preset, x = CENTRE, y = CENTRE) =>
  (await harness.renderDepths(preset, FRAME))[y * FRAME.width + x];

describe('a user distance function', () => {
  const getDiagnostics = (code) => getShaderDiagnostics(getDevice(harness.host.gpuRenderer), code);

  test('from createShaderTemplate has the exact depths of the Mandelbox', async () => {
    const { preset, size, far, samples } = loadMandelboxFixture('face.json');
    const code = createShaderTemplate();
    shaderAllowlist.allow(code);
    const frame = { width: size[0], height: size[1] };
    const depths = await harness.renderDepths(createMandelboxPreset({ ...preset, distanceFunction: { code } }), frame);
    expect(computeDepthMatchRatio(depths, frame.width, samples, far)).toBeGreaterThanOrEqual(0.99);
  });

  test('is rejected unless it is in shaderAllowlist', async () => {
    const preset = createMandelboxPreset({
      distanceFunction: { code: 'fn estimate(p: vec3f) -> f32 { return p.y; }' },
    });
    await expect(renderPixelDepth(preset)).rejects.toThrow('--allow-code');
  });

  test('terminates despite infinite loops', async () => {
    const code = `fn spin() { while /* { /* } */ */ (true) { loop { continuing { break if false; } } } }
      fn estimate(p: vec3f) -> f32 { for (;;) // {
        { spin(); } return length(p) - 2; }`;
    const depths = await harness.renderDepths(createFunctionPreset(code, { marching: { hitEpsilon: 0.001 } }), {
      width: 1,
      height: 1,
    });
    expect(depths[0]).toBeCloseTo(8, 1);
  });

  test.for([
    ['fn estimate(p: vec3f) -> f32 {\n\n  return q.x;\n}', 3, "'q'"],
    ['\r\nconst a = 1.0; // slider up\r\n', 2, 'slider 0 to 2'],
    ['fn other() {}', 1, 'must declare fn estimate'],
    ['fn estimate(p: f32) -> f32 { return p; }', 1, 'must declare fn estimate'],
    ['fn estimate(p: vec3f) -> f32 {\n  studio_budget = 9; return 1; }', 2, 'studio_'],
    ['\n\n@group(0) @binding(0) var<storage> all: f32;', 3, '@group'],
    ['fn estimate(p: vec3f) -> f32 { return object.nodeUniform1; }', 1, "'object'"],
  ])('%j is rejected at line %i', async ([code, line, cause]) => {
    expect((await getDiagnostics(code))[0]).toEqual({ line, message: expect.stringContaining(cause) });
    await expect(renderPixelDepth(createFunctionPreset(code))).rejects.toThrow(`distanceFunction.code, line ${line}: `);
  });
});

describe('camera rays', () => {
  const [x, y] = [52, 20];
  const [screenX, screenY] = [(x - CENTRE) / 65, (CENTRE - y) / 65];
  const wall = { radius: 0, wall: -5 };

  test('have the analytic direction for each lens', async () => {
    const renderDepthWithCamera = (camera) => renderPixelDepth(createSpherePreset({ camera }, wall), x, y);
    const imagePlaneHeight = 2 * Math.tan(Math.PI / 6);
    expect(await renderDepthWithCamera({ near: 3 })).toBeCloseTo(
      15 * Math.hypot(1, screenX * imagePlaneHeight, screenY * imagePlaneHeight),
      1,
    );

    const [a, b] = [(screenX * Math.PI) / 3, (screenY * Math.PI) / 3];
    const slant = Math.hypot(Math.sin(a), Math.sin(b), Math.cos(a) * Math.cos(b)) / (Math.cos(a) * Math.cos(b));
    expect(await renderDepthWithCamera({ lens: 'common', near: 3 })).toBeCloseTo(3 + 12 * slant, 1);

    const cosine = Math.cos((2 * Math.PI * 5) / 65) * Math.cos(screenY * Math.PI);
    expect(
      await renderPixelDepth(createSpherePreset({ camera: { lens: 'panorama' } }, wall), CENTRE + 5, y),
    ).toBeCloseTo(15 / cosine, 1);
  });

  test('are clipped by near, far and the clip planes', async () => {
    expect(await renderPixelDepth(createSpherePreset({ camera: { near: 9 } }))).toBeCloseTo(9, 3);
    expect(await renderPixelDepth(createSpherePreset({ camera: { far: 7.9 } }))).toBe(-1);
    expect(await renderPixelDepth(createSpherePreset({ cut: { z: { position: 0.5, removes: 'above' } } }))).toBeCloseTo(
      9.5,
      3,
    );
    expect(await renderPixelDepth(createSpherePreset({ cut: { z: { position: 2.5, removes: 'below' } } }))).toBe(-1);
    const clippedPreset = createSpherePreset({ cut: { x: { position: 0, removes: 'below' } } });
    expect([await renderPixelDepth(clippedPreset, 27), await renderPixelDepth(clippedPreset, 37)]).toEqual([
      -1,
      await renderPixelDepth(createSpherePreset(), 37),
    ]);
  });

  test('stop at MAX_RAY_WORK, however small stepSize is', async () => {
    const shortStepPreset = createSpherePreset({ marching: { stepSize: 0.001, hitEpsilon: 0.001 } });
    const [depth] = await harness.renderDepths({ ...shortStepPreset, image: FRAME }, { width: 1, height: 1 });
    // 2²¹ formula steps allow 1048 calls of a user function. Each advances by 0.1 to 0.2% of the remaining distance,
    // initially 8.
    expect(depth).toBeGreaterThan(8 * (1 - 0.999 ** 1048));
    expect(depth).toBeLessThan(8 * (1 - 0.998 ** 1100));
  });

  test('hit the surface from inside the solid', async () => {
    const renderDepthFrom = (z, side) =>
      renderPixelDepth(
        createSpherePreset({ camera: { position: ['0', '0', z] }, marching: { hitEpsilon: 0.05, side } }),
      );
    expect(await renderDepthFrom('1', 'inside')).toBeCloseTo(3, 1);
    expect(await renderDepthFrom('1', 'both')).toBeCloseTo(3, 1);
    expect(await renderDepthFrom('10', 'both')).toBeCloseTo(8, 1);
  });
});

describe('lighting', () => {
  const disabled = { enabled: false };
  const baseLighting = {
    sun: { azimuth: 45, elevation: 0, colour: '#ffffff', intensity: 0.5 },
    sky: { intensity: 0, zenith: '#000000', horizon: '#000000', ground: '#000000' },
    surface: { gloss: 0 },
    ...Object.fromEntries(['fill', 'shadows', 'occlusion', 'fog'].map((effect) => [effect, disabled])),
  };
  const palette = { stops: [{ position: 0, colour: '#ffffff' }] };

  async function renderCentreRow(lighting, wall = -3, samples = 1) {
    const preset = createSpherePreset({ palette, lighting: { ...baseLighting, ...lighting } }, { wall });
    const pixels = await harness.renderPixels(preset, createFullViewport(FRAME, samples));
    return Array.from({ length: FRAME.width }, (_, x) => pixels[4 * (CENTRE * FRAME.width + x)]);
  }

  test('of an additional point light follows the inverse square, and only occluders before it cast a shadow', async () => {
    const point = { position: [4, 0, 4], referenceDistance: 2 };
    const light6 = { enabled: true, intensity: 1, castsShadows: true, point };
    const row = await renderCentreRow({ sun: disabled, light6, shadows: {} });
    // The centre pixel sees (0, 0, 2), at a squared distance of 20. The shadow's centre is at x = −3 on the wall.
    expect([row[CENTRE], row[19]]).toEqual([expect.closeTo((4 / 20) * (2 / Math.sqrt(20)), 2), 0]);
    const nearWall = { ...light6, point: { position: [-2.5, 0, -2.5], referenceDistance: 0.5 } };
    const nearRow = await renderCentreRow({ sun: disabled, light6: nearWall, shadows: {} });
    expect(nearRow[19]).toBeCloseTo(0.5 * Math.SQRT1_2, 1);
  });

  test('is proportional to the cosine of incidence, and 0 in shadow', async () => {
    const [unshadowed, shadowed] = [await renderCentreRow({}), await renderCentreRow({ shadows: {} })];
    expect(unshadowed[CENTRE]).toBeCloseTo(0.5 * Math.SQRT1_2, 2);
    // The centre of the shadow is at x = −3 on the wall, 13 pixels to the left.
    expect([unshadowed[19], shadowed[19], shadowed[55]]).toEqual(
      [0.354, 0, 0.354].map((light) => expect.closeTo(light, 2)),
    );
  });

  test('sums in display gamma in the mandelbulb3d model, where gamma preserves black', async () => {
    const fill = { ...baseLighting.sun, followsCamera: false, falloff: 'wrapped', intensity: 0.25 };
    const row = await renderCentreRow({ model: 'mandelbulb3d', gamma: 10, fill }, -100);
    const display = 0.5 * Math.SQRT1_2 + (0.25 * (1 + Math.SQRT1_2)) / 2;
    expect([row[CENTRE], row[0]]).toEqual([expect.closeTo(display ** (2.2 / 10), 2), 0]);
  });

  test('is reduced by ambient occlusion in a concave corner only', async () => {
    const [unoccluded, occluded] = [await renderCentreRow({}, 0), await renderCentreRow({ occlusion: {} }, 0)];
    expect(occluded[44]).toBeLessThan(0.95 * unoccluded[44]);
    expect(occluded[CENTRE]).toBeCloseTo(unoccluded[CENTRE], 2);
  });

  test('is attenuated by fog more at a greater depth', async () => {
    const [clear, foggy] = [await renderCentreRow({}), await renderCentreRow({ fog: { density: 5 } })];
    expect(foggy[60] / clear[60]).toBeLessThan(foggy[CENTRE] / clear[CENTRE] - 0.1);
  });

  test('inside the solid is reduced only by walls within occlusion.reach', async () => {
    const sun = { ...baseLighting.sun, azimuth: 0, falloff: 'wrapped' };
    const renderCentrePixel = async (occlusion) => {
      const view = { camera: { position: ['0', '0', '1'] }, marching: { hitEpsilon: 0.5, side: 'inside' } };
      const preset = createSpherePreset({ ...view, palette, lighting: { ...baseLighting, sun, occlusion } });
      return (await harness.renderPixels(preset, createFullViewport({ width: 33, height: 33 })))[4 * 544];
    };
    const unoccluded = await renderCentrePixel(disabled);
    expect(unoccluded).toBeGreaterThan(0.2);
    expect(await renderCentrePixel({ reach: 0.5 })).toBeCloseTo(unoccluded, 2);
    expect(await renderCentrePixel({ reach: 5 })).toBeLessThan(0.7 * unoccluded);
  });

  test('includes glow beside a silhouette only', async () => {
    const glowing = await renderCentreRow({ glow: { enabled: true } }, -100);
    expect(glowing[44]).toBeGreaterThan(0.1);
    expect(glowing[60]).toBeLessThan(0.001);
  });

  test('is blurred by depth of field away from the focus distance', async () => {
    const renderRowWithFocus = (focus) =>
      renderCentreRow({ depthOfField: { enabled: true, aperture: 5, focus } }, -100, 16);
    expect((await renderRowWithFocus(9.6))[45]).toBe(0);
    expect((await renderRowWithFocus(2))[45]).toBeGreaterThan(0.01);
    // From the centre of the lens, the rays of this pixel and of its neighbours all miss.
    expect((await renderRowWithFocus(60))[52]).toBeGreaterThan(0.01);
  });
});
