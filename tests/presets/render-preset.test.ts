import { expect, test } from 'vitest';
import { createPreset, parsePreset } from '../../src/presets/preset.ts';
import { createRenderPreset } from '../../src/presets/render-preset.ts';
import { renderOnDawn } from '../support/image.ts';

const SIZE = { width: 24, height: 16 };
const FRAME = { width: 640, height: 480 };
const HEADLIGHT = { shading: 'headlight' };

test.for([
  ['a 2D preset with another frame', 'mandelbrot', { image: FRAME, maxIterations: 50 }],
  ['a 3D preset with no frame', 'mandelbox', {}],
  ['a 3D preset with another frame', 'mandelbox', { ...HEADLIGHT, image: FRAME }],
  ['a 3D preset with a reference size', 'mandelbox', { ...HEADLIGHT, image: SIZE, referenceSize: FRAME }],
  [
    'Mandelbulb3D’s marching',
    'mandelbox',
    { ...HEADLIGHT, image: FRAME, camera: { near: 1 }, marching: { mandelbulb3d: {} } },
  ],
])('createRenderPreset reproduces the image of %s', async ([, scene, parameters]) => {
  const preset = createPreset(scene, parameters);
  const embedded = parsePreset(JSON.parse(JSON.stringify(createRenderPreset(preset, SIZE, 2))));
  expect(await renderOnDawn(embedded, embedded.image)).toEqual(await renderOnDawn({ ...preset, samples: 2 }, SIZE));
});
