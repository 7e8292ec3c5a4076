// A weighted least-squares fit of incident light as a linear function of direction: value ≈ constant + gradient · ω.
import { vec3, vec4 } from 'three/tsl';
import type { Node } from 'three/webgpu';

/** Added to the variance of the directions, so that the gradient is 0 along an axis on which they do not vary. */
const RIDGE = 0.01;
/** Added to the sum of the weights. Below it, half floats lose their precision. */
const MIN_WEIGHT = 2e-4;

/** The sums that determine a fit: of weight × (ω, 1), weight × ω², weight × (xy, yz, zx), and radiance × (ω, 1). */
export type FitSums = Node<'vec4'>[];
export const FIT_PLANE_COUNT = 4;

/** Returns weight × (ω, 1). A prediction needs only the sum of this over the rays. */
const computeMoment = (direction: Node<'vec3'>, weight: Node<'float'>): Node<'vec4'> => vec4(direction, 1).mul(weight);

/** One ray's terms. `radiance` is `weight` times the value in `direction`. */
export const computeFitSums = (direction: Node<'vec3'>, weight: Node<'float'>, radiance: Node<'float'>): FitSums => [
  computeMoment(direction, weight),
  vec4(direction.mul(direction), 0).mul(weight),
  vec4(direction.mul(direction.yzx), 0).mul(weight),
  computeMoment(direction, radiance),
];

/** Returns (gradient, constant). Its dot product with a moment is the radiance that the fit predicts for those rays. */
export function solveFit(sums: FitSums): Node<'vec4'> {
  const weight = sums[0]!.w.add(MIN_WEIGHT).toConst();
  const [moment, squares, products, radiance] = sums.map((sum) => sum.div(weight).toConst());
  const mean = moment!.xyz;
  const variance = squares!.xyz.sub(mean.mul(mean)).add(RIDGE).toConst();
  const covariance = products!.xyz.sub(mean.mul(mean.yzx)).toConst();
  const [x, y, z] = [
    vec3(variance.x, covariance.x, covariance.z).toConst(),
    vec3(covariance.x, variance.y, covariance.y).toConst(),
    vec3(covariance.z, covariance.y, variance.z).toConst(),
  ];
  const rightSide = radiance!.xyz.sub(mean.mul(radiance!.w)).toConst();
  // Cramer's rule. Without rounding, the determinant is at least the cube of the ridge.
  const determinant = x.dot(y.cross(z)).max(RIDGE ** 3);
  const gradient = vec3(rightSide.dot(y.cross(z)), rightSide.dot(z.cross(x)), rightSide.dot(x.cross(y)))
    .div(determinant)
    .toConst();
  return vec4(gradient, radiance!.w.sub(gradient.dot(mean))).toConst();
}
