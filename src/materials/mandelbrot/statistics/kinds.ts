// The orbit statistics. Each is a recurrence over the points z₁ … zₙ, in which λ = 1 − 1/memory discounts the past.
import { exp, exp2, float, If, vec2, vec4 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { StatisticKind, statisticFields } from '../../../presets/mandelbrot/orbit-statistic.ts';
import type { UniformNodes } from '../../gpu/uniforms.ts';
import type { SourceTexture } from '../colouring/source-texture.ts';
import { multiplyComplex, type Complex } from '../floatexp.ts';

interface OrbitPoint {
  /** A tiny z may be scaled up, to at most 2⁻⁴⁰. */
  z: Complex;
  c: Complex;
  /** Applies the map of the step from this point to `value`, and returns the result and the map's power. */
  applyMap(value: Complex): { mapped: Complex; power: Node<'float'> };
}

export interface StatisticUniforms extends UniformNodes<typeof statisticFields> {
  /** λ */
  decay: Node<'float'>;
  /** e^(−i·angle) */
  inverseRotation: Complex;
  image: SourceTexture;
}

interface Recurrence {
  /** Returns the state after `point`. The initial state is zero. */
  update(state: Node<'vec4'>, point: OrbitPoint, uniforms: StatisticUniforms): Node<'vec4'>;
  getValue(state: Node<'vec4'>): Node<'float'>;
  /** The value before the last update. It is absent if the state holds a colour in `rgb` instead. */
  getPreviousValue?(state: Node<'vec4'>): Node<'float'>;
}

type Term = (point: OrbitPoint, uniforms: StatisticUniforms) => Node<'float'>;

/** Keeps squared distances finite. No trap is this far out. */
const MAX_TRAP_OFFSET = 1e9;

/** Beyond this |log₂|map(z)||, the triangle inequality term has reached its limit. */
const MAX_LOG2_MAPPED = 30;

/** S ← λS + term and W ← λW + 1. The value is S/W. */
const defineAverage = (computeTerm: Term): Recurrence => ({
  update: (state, point, uniforms) =>
    vec4(state.xy.mul(uniforms.decay).add(vec2(computeTerm(point, uniforms), 1)), state.xy),
  getValue: (state) => state.x.div(state.y.max(1)),
  getPreviousValue: (state) => state.z.div(state.w.max(1)),
});

const getTrapOffset = ({ z }: OrbitPoint, { centre }: StatisticUniforms): Complex =>
  z.sub(centre).clamp(-MAX_TRAP_OFFSET, MAX_TRAP_OFFSET).toVar();

/** m ← max(λm, e^(−distance / width)) */
const defineTrap = (computeDistance: (offset: Complex, uniforms: StatisticUniforms) => Node<'float'>): Recurrence => ({
  update(state, point, uniforms) {
    const distance = computeDistance(getTrapOffset(point, uniforms), uniforms);
    return vec4(0, 0, state.w, state.w.mul(uniforms.decay).max(exp(distance.div(uniforms.width).min(80).negate())));
  },
  getValue: (state) => state.w,
  getPreviousValue: (state) => state.z,
});

/** A minimax fit of atan(t)/2π by odd powers of t, for t from 0 to 1. Its error is below 3e-7. */
const ARCTANGENT_COEFFICIENTS = [
  0.159151317, -0.0529385635, 0.0308028821, -0.0185297815, 0.00837900618, -0.00186512474,
];

/** ½ + ½·sin(density·arg z). The angle is in turns, without `atan2`, which would be most of a replay's cost. */
function computeStripeTerm({ z }: OrbitPoint, { density }: StatisticUniforms): Node<'float'> {
  const { x, y } = z.abs().toVar();
  const ratio = x.min(y).div(x.max(y).max(1e-37)).toVar();
  const ratio2 = ratio.mul(ratio).toVar();
  const terms = ARCTANGENT_COEFFICIENTS.map((coefficient): Node<'float'> => float(coefficient));
  const inOctant = terms
    .reduceRight((sum, term) => sum.mul(ratio2).add(term))
    .mul(ratio)
    .toVar();
  const reflectIf = (condition: Node<'bool'>, sum: number, angle: Node<'float'>): Node<'float'> =>
    condition.select(float(sum).sub(angle), angle).uniformFlow().toVar();
  const angle = reflectIf(
    z.y.lessThan(0),
    0,
    reflectIf(z.x.lessThan(0), 0.5, reflectIf(y.greaterThan(x), 0.25, inOctant)),
  );
  const turns = angle.mul(density).toVar();
  return turns
    .sub(turns.round())
    .mul(2 * Math.PI)
    .sin()
    .mul(0.5)
    .add(0.5);
}

/**
 * With f = map(z), |f + c| lies between m = ||f| − |c|| and |f| + |c|. Its position in that range equals
 * max(|f|, |c|)·(1 + cos θ) / (|f + c| + m), where θ is the angle between f and c. That form has no cancellation.
 */
function computeTriangleTerm({ z, c, applyMap }: OrbitPoint): Node<'float'> {
  const scale = z.x.abs().max(z.y.abs()).max(1e-37).toVar();
  const scaled = z.div(scale).toVar();
  const length = scaled.length().max(1).toVar();
  const { mapped, power } = applyMap(scaled.div(length).toVar());
  const mappedSize = exp2(scale.mul(length).log2().mul(power).clamp(-MAX_LOG2_MAPPED, MAX_LOG2_MAPPED)).toVar();
  const cSize = c.length().max(1e-18).toVar();
  const denominator = mapped.mul(mappedSize).add(c).length().add(mappedSize.sub(cSize).abs());
  return mappedSize.max(cSize).mul(mapped.dot(c).div(cSize).add(1)).div(denominator.max(1e-18)).clamp(0, 1);
}

/** Each point that lands on the image is composited over the earlier ones, which fade by λ. */
const imageTrap: Recurrence = {
  update(state, point, uniforms) {
    const { aspectRatio, node } = uniforms.image;
    const halfSize = vec2(aspectRatio.min(1), aspectRatio.reciprocal().min(1)).mul(uniforms.radius);
    const position = multiplyComplex(getTrapOffset(point, uniforms), uniforms.inverseRotation).div(halfSize).toVar();
    const texel = vec4(0).toVar();
    If(position.x.abs().max(position.y.abs()).lessThan(1), () => {
      texel.assign(node.sample(position.mul(vec2(0.5, -0.5)).add(0.5)).level(float(0)));
    });
    return state.mul(uniforms.decay.mul(texel.a.oneMinus())).add(texel);
  },
  getValue: (state) => state.a,
};

export const RECURRENCES: Record<StatisticKind, Recurrence> = {
  stripe: defineAverage(computeStripeTerm),
  triangle: defineAverage(computeTriangleTerm),
  point: defineTrap((offset) => offset.length()),
  cross: defineTrap((offset, { inverseRotation }) => {
    const { x, y } = multiplyComplex(offset, inverseRotation).abs().toVar();
    return x.min(y);
  }),
  ring: defineTrap((offset, { radius }) => offset.length().sub(radius).abs()),
  image: imageTrap,
};
