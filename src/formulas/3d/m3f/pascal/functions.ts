// The functions that a [SOURCE] section can call, by their name in lower case.
import { apply } from '../graph/build.ts';
import type { Expression } from '../graph/node.ts';
import type { Operator } from '../graph/operators.ts';

/** Its `length` is the number of arguments. */
type PascalFunction = (...values: Expression[]) => Expression;

const defineUnary =
  (operator: Operator): PascalFunction =>
  (x) =>
    apply(operator, x);
const defineBinary =
  (operator: Operator): PascalFunction =>
  (x, y) =>
    apply(operator, x, y);

const [add, subtract, multiply, divide] = [
  defineBinary('add'),
  defineBinary('sub'),
  defineBinary('mul'),
  defineBinary('div'),
];
const [sqrt, sin, cos, log2] = [defineUnary('sqrt'), defineUnary('sin'), defineUnary('cos'), defineUnary('log2')];

const square: PascalFunction = (x) => multiply(x, x);
const exp: PascalFunction = (x) => apply('exp2', multiply(x, Math.LOG2E));
const ln: PascalFunction = (x) => multiply(log2(x), Math.LN2);
const tan: PascalFunction = (x) => divide(sin(x), cos(x));
const sinh: PascalFunction = (x) => multiply(subtract(exp(x), exp(apply('negate', x))), 0.5);
const cosh: PascalFunction = (x) => multiply(add(exp(x), exp(apply('negate', x))), 0.5);
const tanh: PascalFunction = (x) => subtract(1, divide(2, add(exp(multiply(x, 2)), 1)));
/** √(1 − x²). Rounding can make |x| slightly more than 1. */
const computeComplement: PascalFunction = (x) => sqrt(apply('max', subtract(1, square(x)), 0));
const arcsin: PascalFunction = (x) => apply('polarAngle', computeComplement(x), x);
const arccos: PascalFunction = (x) => apply('polarAngle', x, computeComplement(x));
const arctan: PascalFunction = (x) => apply('polarAngle', 1, x);
const arcsinh: PascalFunction = (x) => multiply(apply('sign', x), ln(add(apply('abs', x), sqrt(add(square(x), 1)))));
const arccosh: PascalFunction = (x) => ln(add(x, sqrt(subtract(square(x), 1))));
const arctanh: PascalFunction = (x) => multiply(ln(divide(add(1, x), subtract(1, x))), 0.5);
const computeModulus: PascalFunction = (x, y) => subtract(x, multiply(apply('floor', divide(x, y)), y));

/** A negative base is valid with a whole exponent. */
const power: PascalFunction = (base, exponent) => {
  const magnitude = apply('pow', apply('abs', base), exponent);
  const isNegative = apply('and', apply('less', base, 0), apply('equal', computeModulus(exponent, 2), 1));
  return apply('select', isNegative, apply('negate', magnitude), magnitude);
};

const invertResult =
  (compute: PascalFunction): PascalFunction =>
  (x) =>
    divide(1, compute(x));
const invertArgument =
  (compute: PascalFunction): PascalFunction =>
  (x) =>
    compute(divide(1, x));

export const PASCAL_FUNCTIONS = new Map<string, PascalFunction>(
  Object.entries({
    sqrt,
    sin,
    cos,
    tan,
    sinh,
    cosh,
    tanh,
    arcsin,
    arccos,
    arctan,
    arcsinh,
    arccosh,
    arctanh,
    exp,
    ln,
    log2,
    power,
    abs: defineUnary('abs'),
    sign: defineUnary('sign'),
    round: defineUnary('round'),
    floor: defineUnary('floor'),
    int: defineUnary('truncate'),
    trunc: defineUnary('truncate'),
    ceil: (x) => apply('negate', apply('floor', apply('negate', x))),
    frac: (x) => subtract(x, apply('truncate', x)),
    min: defineBinary('min'),
    max: defineBinary('max'),
    sqr: square,
    intpower: power,
    hypot: (x, y) => sqrt(add(square(x), square(y))),
    lnxp1: (x) => ln(add(x, 1)),
    log10: (x) => divide(log2(x), Math.log2(10)),
    logn: (base, x) => divide(log2(x), log2(base)),
    arctan2: (y, x) => apply('polarAngle', x, y),
    degtorad: (x) => multiply(x, Math.PI / 180),
    radtodeg: (x) => multiply(x, 180 / Math.PI),
    degnormalize: (x) => computeModulus(x, 360),
    cot: invertResult(tan),
    cotan: invertResult(tan),
    sec: invertResult(cos),
    secant: invertResult(cos),
    csc: invertResult(sin),
    cosecant: invertResult(sin),
    coth: invertResult(tanh),
    sech: invertResult(cosh),
    csch: invertResult(sinh),
    arccot: invertArgument(arctan),
    arcsec: invertArgument(arccos),
    arccsc: invertArgument(arcsin),
    arccoth: invertArgument(arctanh),
    arcsech: invertArgument(arccosh),
    arccsch: invertArgument(arcsinh),
  } satisfies Record<string, PascalFunction>),
);
