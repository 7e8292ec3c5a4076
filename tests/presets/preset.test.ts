import { expect, test } from 'vitest';
import { createPreset, parsePreset } from '../../src/presets/preset.ts';

test('parsePreset fills in defaults and leaves optional parameters undefined', () => {
  const preset = parsePreset({ version: 1, scene: 'mandelbrot', view: { re: 0.25 } });
  expect(preset).toMatchObject({ view: { re: '0.25', radius: '1.25' }, maxIterations: 'auto', escapeRadius: 256 });
  expect(preset.julia).toBeUndefined();
  expect(preset.image).toBeUndefined();
});

test.each([' ', '\n', ' \r\n'])(
  'createPreset joins the digits of a long coordinate that is wrapped with %j',
  (separator) => {
    const groups = ['-0.74364', '38870', '37158', '70475', '21915'];
    expect(createPreset('mandelbrot', { view: { re: groups.join(separator) } }).view.re).toBe(groups.join(''));
  },
);

test('createPreset defaults a slot’s id to mandelbox', () => {
  expect(createPreset('mandelbox', { formulas: [{ scale: 3 }] }).formulas).toMatchObject([
    { id: 'mandelbox', scale: 3 },
  ]);
});

test.each(['mandelbrot', 'mandelbox'])('parsePreset round-trips a %s preset through JSON', (scene) => {
  expect(parsePreset(JSON.parse(JSON.stringify(createPreset(scene))))).toEqual(createPreset(scene));
});

test.each([
  [{ view: { radius: '-1' } }, 'view.radius: expected a number from 1e-100000'],
  [{ view: { re: '1,5' } }, 'view.re: expected a decimal number'],
  [{ view: { re: '0.25 1' } }, 'view.re: expected a decimal number'],
  [{ view: { raduis: '1' } }, 'unknown key "view.raduis"'],
  [{ julia: { re: 'x' } }, 'julia.re: expected a decimal number'],
  [{ formula: { id: 'nova' } }, /formula.id: expected one of "mandelbrot", .*, but found "nova"/],
  [{ maxIterations: 0.5 }, 'maxIterations: expected'],
  [{ image: { width: -3 } }, 'image.width: expected at least 1, but found -3'],
  [{ version: 2, scene: 'bulb' }, 'from a newer Fractal Studio'],
  [{ scene: undefined }, 'scene: expected one of "mandelbrot", "mandelbox", but it is missing'],
  [{ view: { rotation: NaN } }, 'view.rotation: expected a number, but found NaN'],
  [{ view: { re: NaN } }, /view.re: expected .*, but found NaN/],
  [{ scene: 'mandelbox', camera: { quaternion: [0, 0, 0, 0] } }, 'camera.quaternion: a quaternion cannot be zero'],
  [{ scene: 'mandelbox', julia: [1, 2] }, 'julia: expected exactly 3 in the list, but found 2'],
  [{ palette: { stop: [] } }, 'unknown key "palette.stop"'],
  [{ scene: 'bulb' }, 'scene: expected one of'],
])('parsePreset rejects %j with the field’s path', (change, message) => {
  expect(() => parsePreset({ version: 1, scene: 'mandelbrot', ...change })).toThrow(message);
});
