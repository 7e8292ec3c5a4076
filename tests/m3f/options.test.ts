import { expect, test } from 'vitest';
import { parseFormulaFile } from '../../src/formulas/3d/m3f/file.ts';
import { createOptionBlock, OPTION_BLOCK_BYTES } from '../../src/formulas/3d/m3f/options.ts';

const [SIN_30, COS_30] = [0.5, Math.sqrt(3) / 2];

// The values are those that Mandelbulb3D's FillCustomVBufWithVars stores, at descending addresses.
test.for([
  ['DoubleAngle', '30', 8, [SIN_30, COS_30]],
  ['SingleAngle', '30', 4, [SIN_30, COS_30]],
  ['Boxscale', '0.5', 8, [12, 0.25]],
  ['Folding', '2', 8, [2, 4, -2, -4]],
  ['DSquare', '4', 8, [16]],
  ['Folding16', '2', 8, [2, 2, -2, -2]],
  ['DRecipro', '-4', 8, [-0.25]],
  ['2Doubles', '5', 8, [5, 5]],
  ['DSqrReci', '4', 8, [1 / 16]],
  ['2Singles', '5', 4, [5, 5]],
  ['4Singles', '5', 4, [5, 5, 5, 5]],
  ['ScalesRot', '2 30', 4, [2 * SIN_30, 2 * COS_30]],
  ['SReci2', '4', 4, [4, 0.25]],
  ['DReci2', '4', 8, [4, 0.25]],
])('createOptionBlock lays out a .%s of %s after a scale of 3', ([keyword, value, itemBytes, expected]) => {
  const { options } = parseFormulaFile(
    `[OPTIONS]\n.Version = 2\n.Double Scale = 3\n.${keyword} A = ${value}\n[CODE]\nC3`,
  );
  const { view } = createOptionBlock(
    options,
    options.flatMap(({ defaults }) => defaults),
  );
  // The block ends with the scale and the constant 0.5.
  const end = OPTION_BLOCK_BYTES - 16;
  const items = expected.map((_, index) => view[`getFloat${8 * itemBytes}`](end - itemBytes * (index + 1), true));
  expect(items).toEqual(expected.map((item) => expect.closeTo(item, 6)));
});
