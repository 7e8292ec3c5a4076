// White and Nylander's triplex power: raise the length to the power, and multiply longitude and latitude by it.
import { defineInteger } from '../../../../parameters/declare.ts';
import type { NumberParameter } from '../../../../parameters/parameter.ts';
import type { BoundConstants, Operations, Real, Vector } from '../../operations.ts';
import { defineFloatOption } from '../../parameters.ts';

export const defineIntegerPower = (defaultValue: number): NumberParameter =>
  defineInteger({
    label: 'Power',
    help: 'The exponent. The shape has power − 1 lobes.',
    default: defaultValue,
    min: 2,
    max: 8,
  });

export const defineZMultiplier = (defaultValue: number): NumberParameter =>
  defineFloatOption('Z multiplier', 'Scales z after each iteration.', defaultValue, [-2, 2]);

export const zMultiplier = defineZMultiplier(-1);

/** The steps of binary exponentiation that follow the first squaring, for a power from 2 to 8. */
type PowerSteps = {
  multipliesFirst: boolean;
  squaresTwice: boolean;
  multipliesSecond: boolean;
  squaresThrice: boolean;
};
type Ring<Self> = Record<'add' | 'sub', (other: Self) => Self> & { mul(other: Self | number): Self };
/** With vectors as its parts, this is one complex number per component. */
export type Complex<Part = Real> = readonly [re: Part, im: Part];

export const getPowerSteps = (power: number): PowerSteps => ({
  multipliesFirst: [3, 6, 7].includes(power),
  squaresTwice: power >= 4,
  multipliesSecond: [5, 7].includes(power),
  squaresThrice: power === 8,
});

export const multiplyComplex = <Part extends Ring<Part>>(
  [a, b]: Complex<Part>,
  [c, d]: Complex<Part>,
): Complex<Part> => [a.mul(c).sub(b.mul(d)), a.mul(d).add(b.mul(c))];
export const squareComplex = <Part extends Ring<Part>>([a, b]: Complex<Part>): Complex<Part> => [
  a.mul(a).sub(b.mul(b)),
  a.mul(b).mul(2),
];

/** Every thread takes the same branches, which costs less than selecting among all the products. */
function raiseComplex(
  { variable, when }: Operations,
  base: Complex<Vector>,
  steps: BoundConstants<PowerSteps>,
): Complex<Vector> {
  const square = squareComplex(base);
  const [re, im] = [variable(square[0]), variable(square[1])];
  const getPower = (): Complex<Vector> => [re.get(), im.get()];
  function setPower(power: Complex<Vector>): void {
    re.set(power[0]);
    im.set(power[1]);
  }
  when(steps.multipliesFirst, () => setPower(multiplyComplex(getPower(), base)));
  when(steps.squaresTwice, () => setPower(squareComplex(getPower())));
  when(steps.multipliesSecond, () => setPower(multiplyComplex(getPower(), base)));
  when(steps.squaresThrice, () => setPower(squareComplex(getPower())));
  return getPower();
}

export const MIN_AXIS_DISTANCE2 = 1e-30;

/** Represents both angles as complex numbers, which is faster and more accurate than trigonometric functions. */
function raiseAngles(
  { real, vector, select, materialise }: Operations,
  { x, y, z }: Vector,
  zFactor: Real,
  raise: (base: Complex<Vector>) => Complex<Vector>,
): Vector {
  const axisDistance2 = x.mul(x).add(y.mul(y));
  const axisDistance = axisDistance2.max(MIN_AXIS_DISTANCE2).sqrt();
  // On the z axis the longitude is 0. (x, y) / axisDistance would be (0, 0), which is not a unit vector.
  const isOnAxis = axisDistance2.lessThan(MIN_AXIS_DISTANCE2);
  // Component x is the longitude, and component y the latitude times the length.
  const [re, im] = raise([
    materialise(vector(select(isOnAxis, real(1), x.div(axisDistance)), axisDistance, 0)),
    materialise(vector(select(isOnAxis, real(0), y.div(axisDistance)), z, 0)),
  ]);
  return vector(re.y.mul(re.x), re.y.mul(im.x), im.y.mul(zFactor));
}

export const raiseTriplex = (
  operations: Operations,
  v: Vector,
  steps: BoundConstants<PowerSteps>,
  zFactor: Real,
): Vector => raiseAngles(operations, v, zFactor, (base) => raiseComplex(operations, base, steps));

export const squareTriplex = (operations: Operations, v: Vector): Vector =>
  raiseAngles(operations, v, operations.real(-1), squareComplex);
