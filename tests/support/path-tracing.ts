import { mean, merge } from 'es-toolkit';
import { createLookAt } from '../../src/math/orientation.ts';
import { shaderAllowlist } from '../../src/presets/mandelbox/shader-allowlist.ts';
import { extractDepths, extractRgb } from '../../src/renderers/mandelbox/texels.ts';
import { createMandelboxPreset } from './mandelbox-renderer.ts';

/** A unit sphere about the origin, or the plane y = 0. One function serves both, so that it compiles once. */
const SHAPE_CODE = `const isPlane = 0.0; // slider 0 to 1
fn estimate(p: vec3f) -> f32 { return select(length(p) - 1, p.y, isPlane > 0.5); }`;

export function createAllowedPreset(parameters) {
  const preset = createMandelboxPreset(parameters);
  shaderAllowlist.allow(preset.distanceFunction.code);
  return preset;
}

export const createUniformSky = (intensity) => ({
  zenith: '#ffffff',
  horizon: '#ffffff',
  ground: '#ffffff',
  intensity,
});

export const createCamera = (eye, target, fov) => ({
  position: eye.map(String),
  quaternion: createLookAt(eye, target),
  fov,
});

/** A white Lambertian sphere in the dark, with no display effects. */
export function createSpherePreset(...overrides) {
  const parameters = {
    shading: 'path-traced',
    distanceFunction: { code: SHAPE_CODE },
    camera: createCamera([0, 0, 4], [0, 0, 0], 40),
    marching: { hitEpsilon: 0.002 },
    palette: { stops: [{ position: 0, colour: '#ffffff' }] },
    pathTracing: { denoise: false, toneMapping: 'none' },
    lighting: {
      sun: { enabled: false, colour: '#ffffff' },
      fill: { enabled: false },
      sky: createUniformSky(0),
      surface: { orbitTrap: false, gloss: 0 },
      fog: { enabled: false },
    },
  };
  return createAllowedPreset(overrides.reduce((merged, override) => merge(merged, override), parameters));
}

/** The same with the plane y = 0, of which the camera sees a small patch about the origin. */
export const createPlanePreset = (...overrides) =>
  createSpherePreset(
    { distanceFunction: { values: { isPlane: 1 } }, camera: createCamera([0, 3, 3], [0, 0, 0], 1.2) },
    ...overrides,
  );

/** A glossy sphere on the ground, with noise from a large sun. */
export const createGlossyScene = (...overrides) =>
  createSpherePreset(
    {
      camera: createCamera([0, 1, 4], [0, -0.3, 0], 50),
      lighting: { sky: createUniformSky(0.3), sun: { enabled: true, size: 0.3 }, surface: { gloss: 1 } },
      palette: { stops: [{ position: 0, colour: '#e0a060' }] },
      pathTracing: { ground: { enabled: true, height: -1 } },
    },
    ...overrides,
  );

/** Returns the tile's RGB radiance. */
export async function renderRadiance(renderer, preset, viewport) {
  renderer.setPreset(preset, viewport);
  await renderer.renderToCompletion();
  return (await renderer.readRaw()).radiance;
}

export const computeMeanValue = (values) => mean([...values]);

/** Reads each pass of the completed tile into an array of its own. */
export async function readPasses(renderer) {
  const colour = extractRgb(await renderer.readLinearColour());
  const { albedoAndAlpha, normalAndDepth, unit } = await renderer.readSurface();
  return {
    colour,
    albedo: extractRgb(albedoAndAlpha),
    alpha: albedoAndAlpha.filter((_, index) => index % 4 === 3),
    normal: extractRgb(normalAndDepth),
    depth: extractDepths(normalAndDepth, 3, unit),
  };
}
