import { Mesh, OrthographicCamera, PlaneGeometry } from 'three/webgpu';
import { beforeAll, expect, test, vi } from 'vitest';
import { resolveView3D } from '../../src/camera/resolved-view.ts';
import { createFormulaField } from '../../src/materials/mandelbox/fields/distance-field.ts';
import { Raymarcher } from '../../src/materials/mandelbox/raymarcher.ts';
import { Shading } from '../../src/materials/mandelbox/shading/shading.ts';
import { Framebuffer } from '../../src/materials/gpu/framebuffer.ts';
import { LIGHT_NAMES } from '../../src/presets/mandelbox/lighting.ts';
import { MAX_SLOTS } from '../../src/presets/mandelbox/shape.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { TileRenderer } from '../../src/renderers/mandelbox/tile-renderer.ts';
import { encodeRunLengthHdr, toDataUrl } from '../support/environment-files.ts';
import { openPrivateHost } from '../support/gpu.ts';

/** WGSL guarantees this much for a shader's private variables and for each function's variables. Safari allows no more. */
const MAX_VARIABLE_BYTES = 8192;

let gpuRenderer, createProgram;
beforeAll(async () => {
  ({ gpuRenderer } = await openPrivateHost());
  // Only the source is measured, so the driver need not compile it.
  createProgram = vi.spyOn(gpuRenderer.backend, 'createProgram').mockReturnValue();
  vi.spyOn(gpuRenderer.backend, 'createComputePipeline').mockReturnValue();
  vi.spyOn(gpuRenderer.backend, 'createRenderPipeline').mockReturnValue();
});

/** An upper bound: a vec3 counts with its padding, and a struct as a 4 × 4 matrix. */
function getTypeBytes(type) {
  if (/^(f32|i32|u32|bool)/.test(type)) return 4;
  return type.startsWith('vec2') ? 8 : type.startsWith('vec') ? 16 : 64;
}

const sumVariableBytes = (code, declaration) =>
  code.matchAll(declaration).reduce((sum, [, type]) => sum + getTypeBytes(type), 0);

/** Every shader contains every effect, because effects are enabled by uniforms. */
async function measureShaders(parameters) {
  createProgram.mockClear();
  const field = createFormulaField(createPreset('mandelbox', parameters));
  const raymarcher = new Raymarcher(
    gpuRenderer,
    field,
    { isMandelbulb3d: true, hasInterior: true },
    new Framebuffer(gpuRenderer),
    (context) => new Shading(context),
  );
  await gpuRenderer.compileComputeAsync(raymarcher.kernels);
  await gpuRenderer.compileAsync(new Mesh(new PlaneGeometry(2, 2), raymarcher.material), new OrthographicCamera());
  const sources = createProgram.mock.calls.map(([{ code }]) => code);
  const functions = sources.flatMap((code) => code.split(/^fn /m));
  return {
    privateBytes: Math.max(...sources.map((code) => sumVariableBytes(code, /var<private> \w+ : (\S+)/g))),
    functionBytes: Math.max(...functions.map((code) => sumVariableBytes(code, /\bvar \w+ : (\S+)/g))),
  };
}

/** The worst case: two hybrid parts with numeric estimates declare the most variables. */
const createLargestHybrid = (id) => ({
  formulas: Array.from({ length: MAX_SLOTS }, () => ({ id })),
  numericEstimate: true,
  hybrid: { mode: 'combine' },
});

test('the private variables do not grow with the formulas, and use at most half of the limit', async () => {
  const { privateBytes } = await measureShaders(createLargestHybrid('menger'));
  expect(privateBytes).toBeGreaterThan(0);
  expect(privateBytes).toBeLessThanOrEqual(MAX_VARIABLE_BYTES / 2);
  const singleFormula = await measureShaders({ formulas: [{ id: 'mandelbox' }] });
  // The complement of a numeric estimate adds a few variables.
  expect(Math.abs(privateBytes - singleFormula.privateBytes)).toBeLessThan(64);
});

test('rebuilt shaders have the same source, so that three and the driver reuse them', async () => {
  const parameters = { formulas: [{ id: 'sierpinski' }] };
  await measureShaders(parameters);
  expect(createProgram).toHaveBeenCalled();
  await measureShaders(parameters);
  expect(createProgram).not.toHaveBeenCalled();
});

test.for(['tglad-tetra', 'mandelbulb'])('no function exceeds the limit with six slots of %s', async (id) => {
  expect((await measureShaders(createLargestHybrid(id))).functionBytes).toBeLessThanOrEqual(0.75 * MAX_VARIABLE_BYTES);
});

test('the private variables of the path tracer with every feature are within the limit', async () => {
  createProgram.mockClear();
  const image = toDataUrl(encodeRunLengthHdr(8, 4, () => [1, 1, 1]));
  const preset = createPreset('mandelbox', {
    shading: 'path-traced',
    marching: { side: 'both' },
    lighting: Object.fromEntries(LIGHT_NAMES.map((name) => [name, { enabled: true, point: {} }])),
    pathTracing: { emission: { enabled: true }, ground: { enabled: true }, environment: { image } },
  });
  await new TileRenderer(gpuRenderer).loadPathProgram(resolveView3D(preset, { width: 8, height: 8 }));
  const sources = createProgram.mock.calls.map(([{ code }]) => code).filter((code) => code.includes('reverseBits'));
  expect(sources).toHaveLength(2);
  for (const code of sources)
    expect(sumVariableBytes(code, /var<private> \w+ : (\S+)/g)).toBeLessThan(MAX_VARIABLE_BYTES);
});
