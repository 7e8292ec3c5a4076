import { expect, test } from 'vitest';
import { createNumberScale } from '../../src/controls/panel/plugins/number-scale.ts';
import { abbreviateNumber, parseNumberText } from '../../src/controls/ui/number-text.ts';

test.each([
  ['50,000', true, 50_000],
  ['50 000', true, 50_000],
  ['1,000,000', false, 1e6],
  ['1,000.5', false, 1000.5],
  ['1.500', false, 1.5],
  ['2e6', true, 2e6],
  [' −.5 ', false, -0.5],
])('parseNumberText of %j with isInteger %s returns %d', (text, isInteger, expected) => {
  expect(parseNumberText(text, isInteger)).toBe(expected);
});

test.each(['abc', '', '1,5', '0,500', '1,50', '12,34,567', '1.000,5', '1 5', '0x10', '2.1w', '1e999'])(
  'parseNumberText rejects %j',
  (text) => {
    for (const isInteger of [true, false]) expect(() => parseNumberText(text, isInteger)).toThrow('is not a number');
  },
);

test('parseNumberText rejects an ambiguous separator, and names both values', () => {
  expect(() => parseNumberText('1,500')).toThrow('type 1500 or 1.5');
  expect(() => parseNumberText('50.000', true)).toThrow('type 50000 or 50');
});

test.each([
  [-1.7734, '-1.7734'],
  [-0.000123456, '-1.2e-4'],
  [0.123456789, '0.12346'],
  [1.23456e-30, '1.2e-30'],
  [2_147_483_647, '2.147e9'],
])('abbreviateNumber of %d returns %s', (value, expected) => {
  expect(abbreviateNumber(value, 7)).toBe(expected);
});

test('a linear scale rounds to the step of each precision', () => {
  const scale = createNumberScale({ min: -1e6, max: 1e6, step: 0.1, slider: [-180, 180] });
  expect(['coarse', 'normal', 'fine'].map((precision) => scale.toValue(0.56789, precision))).toEqual([20, 24.4, 24.44]);
  expect(scale.stepValue(0.2, 1, 'normal')).toBe(0.3);
});

test('every step on a logarithmic integer scale changes the value, up to the bounds', () => {
  const scale = createNumberScale({ min: 1, max: 65_535, step: 1, isInteger: true });
  expect([1, 2, 1000, 65_535].map((value) => scale.stepValue(value, 1, 'normal'))).toEqual([2, 3, 1100, 65_535]);
  expect(scale.stepValue(1, -1, 'fine')).toBe(1);
});
