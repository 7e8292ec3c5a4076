/** The factor of a rotation. Both parts are f32 values, and are exact by definition. */
export type Rotation = readonly [cos: number, sin: number];

/** The complex operations available to a formula. A number system that implements them can run every formula. */
export interface ComplexOperations<Complex> {
  multiply(a: Complex, b: Complex): Complex;
  square(a: Complex): Complex;
  conjugate(a: Complex): Complex;
  negate(a: Complex): Complex;
  /** a·(cos + i·sin). A map has at most one rotation. */
  rotate(a: Complex, rotation: Rotation): Complex;
  /** |Re a| + i·Im a */
  absRe(a: Complex): Complex;
  /** Re a + i·|Im a| */
  absIm(a: Complex): Complex;
}

/** The part of a step that depends on z: a step is z ← map(z) + c. It is homogeneous, of degree `power`. */
type IterationMap = <Complex>(operations: ComplexOperations<Complex>, z: Complex, power: number) => Complex;

/** An iteration map with its power bound. */
export type BoundMap = <Complex>(operations: ComplexOperations<Complex>, z: Complex) => Complex;

export interface Formula2D {
  name: string;
  /** A view of the whole set at power 2. */
  defaultView: { re: string; im: string; radius: string };
  map: IterationMap;
}

/** The limit of `toFixed`. It is exact for an f32 of at least 2⁻⁷⁷. */
const MAX_DECIMAL_PLACES = 100;

/** Every decimal digit of a rotation's parts. Converting the numbers would give only enough digits to identify them. */
export const toExactDecimals = ([cos, sin]: Rotation): [string, string] => [
  cos.toFixed(MAX_DECIMAL_PLACES),
  sin.toFixed(MAX_DECIMAL_PLACES),
];

/** z^power, by squaring. */
export function raiseToPower<Complex>(operations: ComplexOperations<Complex>, z: Complex, power: number): Complex {
  if (power === 1) return z;
  if (power % 2 === 0) return operations.square(raiseToPower(operations, z, power / 2));
  return operations.multiply(raiseToPower(operations, z, power - 1), z);
}
