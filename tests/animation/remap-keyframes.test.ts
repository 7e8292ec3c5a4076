import { expect, test } from 'vitest';
import { moveSlot } from '../../src/presets/mandelbox/slots.ts';
import { moveStep } from '../../src/presets/mandelbrot/hybrid-edits.ts';
import { createPreset } from '../../src/presets/preset.ts';

test.for([
  ['mandelbrot', 'hybrid', moveStep],
  ['mandelbox', 'formulas', moveSlot],
])('in a %s preset, keys, easings and oscillators follow a moved item of %s', ([scene, key, moveItem]) => {
  const createAnimation = (index) => ({
    keyframes: [{ time: 1, [key]: [{}, {}].with(index, { count: 3 }), easing: { [`${key}.${index}.count`]: 'step' } }],
    oscillators: { [`${key}.${index}.count`]: { amplitude: 1 } },
  });
  const preset = createPreset(scene, { [key]: [{ id: scene }, { id: scene }], animation: createAnimation(0) });
  expect(moveItem(preset, 0, 1).animation).toMatchObject(createAnimation(1));
});
