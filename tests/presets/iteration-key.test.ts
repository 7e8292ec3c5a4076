import { expect, test } from 'vitest';
import { getIterationKey } from '../../src/presets/mandelbrot/iteration-key.ts';
import { createPreset } from '../../src/presets/preset.ts';

const CHANGES = { memory: 3, density: 7, centre: [1, 0], radius: 2, width: 1, angle: 30, source: 'fans', opacity: 0.5 };

const getStatisticKey = (orbitStatistic) => getIterationKey(createPreset('mandelbrot', { orbitStatistic }));

test.for([
  ['stripe', ['memory', 'density']],
  ['triangle', ['memory']],
  ['point', ['memory', 'centre', 'width']],
  ['cross', ['memory', 'centre', 'width', 'angle']],
  ['ring', ['memory', 'centre', 'radius', 'width']],
  ['image', ['memory', 'centre', 'radius', 'angle', 'source']],
])('the iteration key of a %s statistic depends on exactly %j', ([kind, expectedKeys]) => {
  const changesKey = (key) => getStatisticKey({ kind, [key]: CHANGES[key] }) !== getStatisticKey({ kind });
  expect(Object.keys(CHANGES).filter(changesKey)).toEqual(expectedKeys);
});
