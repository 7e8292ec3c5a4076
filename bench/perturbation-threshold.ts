import type { PresetInput } from './fixtures.ts';

const createPreset = (hitEpsilon: number): PresetInput => ({
  scene: 'mandelbox',
  image: { width: 1920, height: 1080 },
  iterations: 30,
  shading: 'headlight',
  camera: { position: ['5.73537', '3.20071', '1.68361'], quaternion: [-0.1948, 0.5813, 0.1458, 0.7765] },
  marching: { hitEpsilon },
});

/** One view, with the smallest `hitEpsilon` that f32 can render and the largest that needs perturbation. */
export const thresholdPresets = { f32: createPreset(0.512), perturbation: createPreset(0.511) };
