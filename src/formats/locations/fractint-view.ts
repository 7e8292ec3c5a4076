// Fractint's two ways to give a view. Both describe a parallelogram that fills a 4:3 screen.
import { ExactDecimal, LowPrecisionDecimal } from '../../bignum/decimal.ts';
import { decomposeTransform } from '../../camera/navigation.ts';
import { computeDeterminant, createRotation, multiplyMatrices, type Matrix2 } from '../../math/matrix2.ts';
import { roundSignificant, toRadians } from '../../math/scalars.ts';
import { InputError } from '../../parameters/input-error.ts';
import { formatValue } from '../../parameters/validate.ts';
import type { View2D } from '../../presets/mandelbrot/view.ts';
import { parseDecimalList, parsePositiveDecimal } from './values.ts';

/** The view in which `matrix` times `scale` maps a screen position to its offset from the centre. */
function createView(key: string, re: string, im: string, matrix: Matrix2, scale: string): View2D {
  const determinant = Math.abs(computeDeterminant(matrix));
  if (!(determinant > 0 && determinant < Infinity)) throw new InputError(`${key}: the view has no area`);
  const { rotation, mirror, stretch, stretchAngle } = decomposeTransform(matrix);
  return {
    re,
    im,
    radius: LowPrecisionDecimal.mul(scale, Math.sqrt(determinant)).toSignificantDigits(15).toString(),
    rotation: roundSignificant(rotation, 12),
    mirror,
    stretch: roundSignificant(stretch, 12),
    stretchAngle: roundSignificant(stretchAngle, 12),
  };
}

function assertValueCount(key: string, text: string, counts: number[]): void {
  if (counts.includes(text.split('/').length)) return;
  throw new InputError(`${key}: expected ${counts[0]} to ${counts.at(-1)} numbers, but found ${formatValue(text)}`);
}

/** `x/y/magnification[/x magnification/rotation/skew]` */
export function readCentreAndMagnification(text: string): View2D {
  const key = 'center-mag';
  assertValueCount(key, text, [3, 4, 5, 6]);
  const [re, im, magnification, ...shape] = parseDecimalList(key, text, ['', '', '', '1', '0', '0']);
  const [xMagnification, rotation, skew] = shape.map(Number);
  const matrix = multiplyMatrices(createRotation((magnification!.startsWith('-') ? 180 : 0) - rotation!), [
    1 / (xMagnification || 1),
    Math.tan(toRadians(skew!)),
    0,
    1,
  ]);
  const scale = LowPrecisionDecimal.div(1, parsePositiveDecimal(key, magnification!.replace(/^-/, '')));
  return createView(key, re!, im!, matrix, scale.toString());
}

/** `left/right/bottom/top[/x/y of the bottom left corner]` */
export function readCorners(text: string): View2D {
  assertValueCount('corners', text, [4, 6]);
  const values = parseDecimalList('corners', text, Array(text.split('/').length).fill(''));
  const [left, right, bottom, top, cornerX = left, cornerY = bottom] = values as [
    string,
    string,
    string,
    string,
    ...string[],
  ];
  const getEdge = (end: string, start: string, factor: number): string =>
    ExactDecimal.sub(end, start).mul(factor).toString();
  const edges = [
    getEdge(right, cornerX, 3 / 8),
    getEdge(left, cornerX, 1 / 2),
    getEdge(bottom, cornerY, 3 / 8),
    getEdge(top, cornerY, 1 / 2),
  ];
  // The edges may be outside the range of f64, so the matrix is normalised.
  const scale = LowPrecisionDecimal.max(...edges.map((edge) => LowPrecisionDecimal.abs(edge)));
  const matrix = edges.map((edge) => LowPrecisionDecimal.div(edge, scale).toNumber()) as unknown as Matrix2;
  const getMidpoint = (a: string, b: string): string => ExactDecimal.add(a, b).mul(0.5).toString();
  return createView('corners', getMidpoint(left, right), getMidpoint(bottom, top), matrix, scale.toString());
}
