import { vec2 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { ComplexOperations } from '../../../formulas/2d/formula.ts';
import { multiplyComplex, multiplyAddComplex, type Complex } from '../floatexp.ts';

/** A deferred complex product, so that a following addition compiles to fused multiply-adds. */
export type LazyProduct = (addend?: Complex) => Complex;

/** An intermediate value of the iteration map, in perturbed form. */
export interface Perturbed {
  /** Z + z */
  full: LazyProduct;
  /** z, which keeps its relative precision however small it is compared with Z. */
  offset: LazyProduct;
  /** The derivative along each screen axis. */
  derivatives: LazyProduct[];
  degree: number;
}

export interface Perturbation {
  /** The unit of `offset` in units of `full`, if their exponents differ. */
  scale?: Node<'float'>;
  /** The reference's signed distance to the step's next fold, in units of `offset`. Undefined for direct iteration. */
  nextFold?(degree: number): Node<'float'>;
}

export const toLazyProduct =
  (value: Complex): LazyProduct =>
  (addend) =>
    addend ? value.add(addend) : value;

function createLazyProduct(a: Complex, b: Complex): LazyProduct {
  let cachedProduct: Complex | undefined;
  return (addend) => (addend ? multiplyAddComplex(a, b, addend) : (cachedProduct ??= multiplyComplex(a, b)));
}

/** Applies a linear `transform` to a value, its offset and its derivatives. */
function applyLinear(
  { full, offset, derivatives, degree }: Perturbed,
  transform: (z: Complex) => LazyProduct,
): Perturbed {
  return {
    full: transform(full()),
    offset: transform(offset()),
    derivatives: derivatives.map((derivative) => transform(derivative())),
    degree,
  };
}

/** `rotation` is the factor of the map's rotation, if it has one. */
export function createPerturbedOperations(
  { scale, nextFold }: Perturbation,
  rotation: Complex,
): ComplexOperations<Perturbed> {
  const toFullUnits = (offset: Complex): Complex => (scale ? offset.mul(scale) : offset);

  // diffabs: |X + x| − |X| by case analysis, because in a deep zoom x is smaller than one ulp of X.
  function applyAbs(a: Perturbed, axis: 'x' | 'y'): Perturbed {
    const [full, offset] = [a.full(), a.offset()];
    const replaceComponent = (z: Complex, value: Node<'float'>): LazyProduct =>
      toLazyProduct((axis === 'x' ? vec2(value, z.y) : vec2(z.x, value)).toVar());
    const foldDistance = nextFold?.(a.degree).toVar();
    const isNegative = (foldDistance ? foldDistance.add(offset[axis]) : full[axis]).lessThan(0).toVar();
    const sign = isNegative.select(-1, 1).toVar();
    const crossing = foldDistance ? foldDistance.mul(sign).min(0).mul(2) : 0;
    return {
      full: replaceComponent(full, full[axis].abs()),
      offset: replaceComponent(offset, offset[axis].mul(sign).add(crossing)),
      derivatives: a.derivatives.map((derivative) => replaceComponent(derivative(), derivative()[axis].mul(sign))),
      degree: a.degree,
    };
  }

  return {
    // (Z + z)² − Z² = (2Z + z)·z, which has z as a factor and so avoids cancellation.
    square(a) {
      const [full, offset] = [a.full(), a.offset()];
      const doubled = full.mul(2).toVar();
      return {
        full: (addend) => {
          const squares = full.x
            .mul(full.x)
            .add(addend ? addend.x.sub(full.y.mul(full.y)) : full.y.mul(full.y).negate());
          return vec2(squares, addend ? doubled.x.mul(full.y).add(addend.y) : doubled.x.mul(full.y)).toVar();
        },
        offset: createLazyProduct(doubled.sub(toFullUnits(offset)).toVar(), offset),
        derivatives: a.derivatives.map((derivative) => createLazyProduct(doubled, derivative())),
        degree: 2 * a.degree,
      };
    },
    multiply(a, b) {
      const [fullA, fullB, offsetA, offsetB] = [a.full(), b.full(), a.offset(), b.offset()];
      const referenceB = fullB.sub(toFullUnits(offsetB)).toVar();
      return {
        full: createLazyProduct(fullA, fullB),
        offset: toLazyProduct(multiplyAddComplex(fullA, offsetB, multiplyComplex(offsetA, referenceB))),
        derivatives: a.derivatives.map((derivative, axis) =>
          toLazyProduct(multiplyAddComplex(fullA, b.derivatives[axis]!(), multiplyComplex(derivative(), fullB))),
        ),
        degree: a.degree + b.degree,
      };
    },
    conjugate: (a) => applyLinear(a, (z) => toLazyProduct(z.mul(vec2(1, -1)).toVar())),
    negate: (a) => applyLinear(a, (z) => toLazyProduct(z.negate().toVar())),
    rotate: (a) => applyLinear(a, (z) => createLazyProduct(z, rotation)),
    absRe: (a) => applyAbs(a, 'x'),
    absIm: (a) => applyAbs(a, 'y'),
  };
}
