import { expect, test } from 'vitest';
import { parsePreset } from '../../src/presets/preset.ts';
import { formatError } from '../../src/state/error-messages.ts';

function getParseError(scene, parameters) {
  try {
    return parsePreset({ version: 1, scene, ...parameters });
  } catch (error) {
    return error;
  }
}

test.each([
  ['view.im', 'View › Im', 'mandelbrot', { view: { im: 'abc' } }],
  ['maxIterations', 'Iterations', 'mandelbrot', { maxIterations: 0 }],
  ['formula.id', 'Formula', 'mandelbrot', { formula: { id: 'none' } }],
  ['julia.re', 'Julia › Re', 'mandelbrot', { julia: { re: 'abc' } }],
  ['julia.1', 'Julia y', 'mandelbox', { julia: [0, 1e9, 0] }],
  ['camera.fov', 'Camera › Field of view', 'mandelbox', { camera: { fov: -1 } }],
  ['camera.position.2', 'Camera › Position z', 'mandelbox', { camera: { position: ['0', '0', 'abc'] } }],
  ['formulas.1.power', 'Formula 2 › Power', 'mandelbox', { formulas: [{}, { id: 'mandelbulb', power: 'x' }] }],
  ['palette.stops.0.colour', 'Palette › Stop 1 › Colour', 'mandelbox', { palette: { stops: [{ position: 0 }] } }],
  ['animation.fps', 'Animation › Frames per second', 'mandelbox', { animation: { fps: 0 } }],
  [
    'animation.keyframes.0: camera.fov',
    'Animation › Keyframe 1: Camera › Field of view',
    'mandelbox',
    { animation: { keyframes: [{ time: 1, camera: { fov: -1 } }] } },
  ],
])('an error in %s names that key in its message, and "%s" in formatError', (key, label, scene, parameters) => {
  const error = getParseError(scene, parameters);
  expect(error.message.slice(0, key.length + 2)).toBe(`${key}: `);
  expect(formatError(error)).toBe(label + error.message.slice(key.length));
});

test('formatError leaves an unknown key as it was written', () => {
  expect(formatError(getParseError('mandelbrot', { view: { imm: '1' } }))).toBe('unknown key "view.imm"');
});
