// Next-event estimation with multiple importance sampling: one light sample and one BSDF sample per vertex.
import { float, If, vec3 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { INFINITE_DISTANCE } from '../../../shading/path-model.ts';
import type { Environment } from './environment.ts';
import { computeMean, computeMisWeight, selectValue, type SamplingStrategy } from './sampling.ts';
import type { LightCone } from './sphere-light.ts';

/** The light that arrives from `distance` away, unless a surface is nearer. */
export interface IncidentLight {
  radiance: Node<'vec3'>;
  distance: Node<'float'>;
}

export interface LightSample extends IncidentLight {
  direction: Node<'vec3'>;
  /** Per solid angle, including the probability of selecting the light. */
  pdf: Node<'float'>;
}

/** Returns the nearest point light along `direction`. `getWeight` scales the radiance of each. */
export function intersectPointLights(
  cones: LightCone[],
  direction: Node<'vec3'>,
  getWeight: (index: number) => Node<'float'> = () => float(1),
  infinity: Node<'vec3'> = vec3(0),
): IncidentLight {
  const [radiance, distance] = [infinity.toVar(), float(INFINITE_DISTANCE).toVar()];
  for (const [index, cone] of cones.entries()) {
    if (!cone.distance) continue;
    const hitDistance = cone.computeHitDistance(direction).toConst();
    If(cone.containsDirection(direction).and(hitDistance.lessThan(distance)), () => {
      radiance.assign(cone.radiance.mul(getWeight(index)));
      distance.assign(hitDistance);
    });
  }
  return { radiance, distance };
}

/** Returns each weight divided by their sum. */
export function normaliseWeights(weights: Node<'float'>[]): Node<'float'>[] {
  const constants = weights.map((weight) => weight.toConst());
  const sum = constants
    .reduce<Node<'float'>>((total, weight) => total.add(weight), float(0))
    .max(1e-30)
    .toConst();
  return constants.map((weight) => weight.div(sum).toConst());
}

/** Emits a branch for each option, which runs with its probability if `random` is uniform in [0, 1). */
export function selectOption(
  probabilities: Node<'float'>[],
  random: Node<'float'>,
  body: (index: number) => void,
): void {
  const remainder = random.toVar();
  for (const [index, probability] of probabilities.entries()) {
    If(remainder.greaterThanEqual(0).and(remainder.lessThan(probability)), () => body(index));
    remainder.subAssign(probability);
  }
}

/** The lights as seen from one surface point. Each is selected in proportion to its unshadowed irradiance. */
export class DirectLight {
  /** Of each cone, and then of the environment map. */
  private readonly probabilities: Node<'float'>[];
  private readonly cones: LightCone[];
  private readonly environment: Environment;
  private readonly strategy: SamplingStrategy;

  constructor(cones: LightCone[], environment: Environment, normal: Node<'vec3'>, strategy: SamplingStrategy) {
    [this.cones, this.environment, this.strategy] = [cones, environment, strategy];
    const weights = cones.map(({ radiance, solidAngle, axis, sine }) =>
      computeMean(radiance).mul(solidAngle).mul(axis.dot(normal).add(sine).saturate()),
    );
    this.probabilities = normaliseWeights(environment.map ? [...weights, environment.map.selectionWeight] : weights);
  }

  sampleLight(choice: Node<'float'>, random: Node<'vec2'>): LightSample {
    const [direction, radiance] = [vec3(0, 1, 0).toVar(), vec3(0).toVar()];
    const [distance, pdf] = [float(INFINITE_DISTANCE).toVar(), float(1).toVar()];
    selectOption(this.probabilities, choice, (index) => {
      const cone = this.cones[index];
      direction.assign((cone ?? this.environment.map!).sampleDirection(random));
      const light = cone
        ? { radiance: cone.radiance, pdf: cone.solidAngle.reciprocal() }
        : this.environment.map!.evaluate(direction);
      radiance.assign(light.radiance);
      pdf.assign(light.pdf.mul(this.probabilities[index]!).max(1e-30));
      if (cone) distance.assign(cone.computeHitDistance(direction));
    });
    // The margin keeps a point light from occluding itself.
    const isOccluded = intersectPointLights(this.cones, direction).distance.lessThan(distance.mul(0.999));
    return { direction, distance, pdf, radiance: selectValue<Node<'vec3'>>(isOccluded, vec3(0), radiance) };
  }

  /** The light along a direction that the BSDF sampled with density `bsdfPdf`, times its MIS weight. */
  evaluateBsdfSample(direction: Node<'vec3'>, bsdfPdf: Node<'float'>): IncidentLight {
    const getWeight = (index: number, pdf = this.cones[index]!.solidAngle.reciprocal()): Node<'float'> =>
      computeMisWeight(this.strategy, 'bsdf', { light: pdf.mul(this.probabilities[index]!), bsdf: bsdfPdf });
    const mapSample = this.environment.map?.evaluate(direction);
    const infinity = this.cones.reduce(
      (sum, cone, index) =>
        cone.distance
          ? sum
          : sum.add(cone.radiance.mul(float(cone.containsDirection(direction)).mul(getWeight(index)))),
      mapSample?.radiance.mul(getWeight(this.cones.length, mapSample.pdf)) ??
        this.environment.sampleSkylight(direction),
    );
    return intersectPointLights(this.cones, direction, getWeight, infinity);
  }
}
