// Mandelbulb3D's ray-stepping rules, which imported scenes are tuned to.
import { Break, float, If, Loop, mix, select, uniform, vec4 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { getImagePlaneHeight, getReferenceSize } from '../../../camera/projection.ts';
import type { ResolvedView3D } from '../../../camera/resolved-view.ts';
import { computeStepRule } from '../../../formats/mandelbulb3d/step-rule.ts';
import { hasDifsPart, isDifsOnly } from '../../../formulas/3d/hybrid-rules.ts';
import { getHybridMode } from '../../../formulas/3d/shape.ts';
import { assignVariables, declareVariables, type FieldNodes } from '../../tsl/variables.ts';
import type { DistanceSample } from '../fields/distance-field.ts';
import { getHitEpsilon, type Ray } from './camera-rays.ts';
import type { MarchInput, MarchResult } from './sphere-trace.ts';
import { MAX_RAY_WORK, getRayPoint, type MarchContext } from './march-context.ts';

const MAX_STEPS = 50_000;

/**
 * The step limiter guards the approach to a surface. While the estimate rises, it leaves at least this fraction of a step,
 * so that a ray crosses the empty space up to the far plane in steps that grow geometrically.
 */
const MIN_RECEDING_STEP = 1 / 16;

/** Refinement ends when the surface is located within this fraction of a pixel, or of epsilon if that is less. */
const REFINEMENT_TOLERANCE = 0.02;
/** Interpolation converges faster on a smooth estimate, and bisection on a discontinuous one. */
const INTERPOLATED_REFINEMENT_COUNT = 2;

/**
 * A march between two samples: the distance from the ray's start, the length of the last step (0 before the first), the
 * estimate before that step, and the step count.
 */
export type MarchState = Node<'vec4'>;

export const createInitialState = (): MarchState => vec4(0, 0, 1e30, 0);

/** The variables of a march. The depths outside and inside bracket the surface, once `insideDepth` is at least 0. */
export const MARCH_LAYOUT = {
  state: 'vec4',
  /** Of the next sample. */
  depth: 'float',
  outsideDepth: 'float',
  insideDepth: 'float',
  /** The estimate minus epsilon at those depths. */
  outsideExcess: 'float',
  insideExcess: 'float',
  distance: 'float',
  refinementCount: 'float',
  totalIterations: 'float',
  previousStepCount: 'float',
} as const;

type MarchVariables = FieldNodes<typeof MARCH_LAYOUT>;
type MarchedRay = Pick<MarchInput, 'ray' | 'startDepth' | 'isInside'>;

/** The hit epsilon at the reference size, in pixels of the rendered frame. */
export const getEpsilonInPixels = ({ preset, frame }: ResolvedView3D): number =>
  (preset.marching.hitEpsilon * frame.height) / getReferenceSize(preset, frame).height;

export class Mandelbulb3dMarcher {
  readonly maxSteps = float(MAX_STEPS);
  private readonly multiplier = uniform(0);
  /** The multiple of epsilon that is subtracted from the estimate before a step. */
  private readonly epsilonBias = uniform(0);
  /** A pixel's width on the near plane. */
  private readonly pixelWidth = uniform(0);
  private readonly maxStepScale = uniform(0);
  private readonly minIterations = uniform(0);
  private readonly maxRefinements = uniform(0);
  /** In epsilons. */
  private readonly refinementTolerance = uniform(0);
  private readonly maxTotalIterations = uniform(0);
  private readonly context: MarchContext;

  constructor(context: MarchContext) {
    this.context = context;
  }

  set(view: ResolvedView3D): void {
    const { camera, marching, hybrid } = view.preset;
    const { shortensSteps, stepLimiter, minIterations, bisections } = marching.mandelbulb3d!;
    const { width, height } = getReferenceSize(view.preset, view.frame);
    const { multiplier, epsilonBias } = computeStepRule(Math.min(1, marching.stepSize), shortensSteps);
    this.multiplier.value = multiplier;
    this.epsilonBias.value = epsilonBias;
    this.pixelWidth.value = (camera.near * getImagePlaneHeight(camera)) / height / view.unit;
    const stepLimit = isDifsOnly(view.preset) ? 1 : 0.5 * Math.sqrt(multiplier) * stepLimiter;
    this.maxStepScale.value = Math.max(width, height) * stepLimit;
    const hasDifs = hasDifsPart(view.preset);
    const keepsMinIterations =
      getHybridMode(view.preset) === 'combine' && ['smoothBlend', 'mix'].includes(hybrid.operator);
    this.minIterations.value = hasDifs && !keepsMinIterations ? 1 : minIterations;
    this.maxRefinements.value = hasDifs ? Math.max(bisections, 2 + Math.round(2 * multiplier)) : bisections;
    this.refinementTolerance.value = REFINEMENT_TOLERANCE / Math.max(1, getEpsilonInPixels(view));
    this.maxTotalIterations.value = (MAX_RAY_WORK * view.iterations) / this.context.field.getSampleCost(view);
  }

  /** Steps from `initialState` to the first sample beyond the surface, and refines the last step. */
  march(input: MarchedRay, initialState: MarchState = createInitialState()): MarchResult {
    const variables = declareVariables(MARCH_LAYOUT);
    assignVariables(variables, this.getInitialValues(input, initialState));
    Loop(MAX_STEPS, () => void If(this.advance(input, variables), () => void Break()));
    return this.getResult(input, variables);
  }

  getInitialValues({ ray, startDepth }: MarchedRay, state: MarchState): MarchVariables {
    const depth = startDepth.add(state.x).toConst();
    const outsideDepth = depth.sub(state.y).toConst();
    return {
      state,
      depth,
      outsideDepth,
      insideDepth: float(-1),
      outsideExcess: state.z.sub(getHitEpsilon(ray, outsideDepth)),
      insideExcess: float(0),
      distance: float(0),
      refinementCount: float(0),
      totalIterations: float(0),
      previousStepCount: state.w.sub(this.getCountsEveryStep()).max(0),
    };
  }

  /**
   * Takes one sample, to step or to refine, so that the shader contains the formulas once. Returns whether the march has
   * ended.
   */
  advance({ ray, startDepth, isInside }: MarchedRay, variables: MarchVariables): Node<'bool'> {
    const { state, depth, outsideDepth, insideDepth, outsideExcess, insideExcess } = variables;
    const { distance, refinementCount, totalIterations, previousStepCount } = variables;
    const hasEnded = depth.greaterThan(ray.end).and(insideDepth.lessThan(0)).toVar();
    If(hasEnded.not(), () => {
      const epsilon = getHitEpsilon(ray, depth);
      const sample = this.context.sample(getRayPoint(ray, depth), epsilon, isInside);
      distance.assign(sample.distance);
      totalIterations.addAssign(sample.count.add(1));
      const isFirst = state.y.equal(0).toConst();
      const excess = distance.sub(epsilon).toConst();
      const hasMinIterations = sample.count.greaterThanEqual(this.minIterations).or(isFirst).toConst();
      If(excess.lessThan(0).or(sample.isSolid).and(hasMinIterations), () => {
        insideDepth.assign(depth);
        insideExcess.assign(excess);
      }).Else(() => {
        outsideDepth.assign(depth);
        outsideExcess.assign(excess);
      });
      If(insideDepth.greaterThanEqual(0), () => {
        const tolerance = epsilon.mul(this.refinementTolerance).toConst();
        const isOnSurface = excess.abs().lessThan(tolerance.mul(0.5)).and(sample.isSolid.not()).and(hasMinIterations);
        const hasConverged = isOnSurface.or(insideDepth.sub(outsideDepth).lessThanEqual(tolerance));
        hasEnded.assign(hasConverged.or(refinementCount.greaterThanEqual(this.maxRefinements)));
        const bracketsRoot = outsideExcess.greaterThan(0).and(insideExcess.lessThan(0));
        const interpolates = bracketsRoot.and(refinementCount.lessThan(INTERPOLATED_REFINEMENT_COUNT));
        const rootFraction = outsideExcess.div(outsideExcess.sub(insideExcess).max(1e-30)).clamp(0.05, 0.95);
        const nextDepth = mix(
          outsideDepth,
          insideDepth,
          select(interpolates, rootFraction, float(0.5)).uniformFlow(),
        ).toConst();
        If(hasEnded.not(), () => void depth.assign(nextDepth));
        refinementCount.addAssign(1);
      }).Else(() => {
        previousStepCount.assign(state.w);
        state.assign(this.takeStep(state, sample, epsilon));
        depth.assign(startDepth.add(state.x));
        hasEnded.assign(depth.greaterThan(ray.end));
      });
    });
    return hasEnded.or(totalIterations.greaterThan(this.maxTotalIterations)).toConst();
  }

  getResult({ ray, startDepth }: MarchedRay, variables: MarchVariables): MarchResult {
    const { state, depth, distance, previousStepCount } = variables;
    const overshoot = startDepth.add(state.x).sub(depth.min(ray.end)).div(state.y.max(1e-30)).saturate();
    // Mandelbulb3D counts the last step whole, and randomises the first. This is the mean of that count.
    const lastStepCount = state.y.sign().mul(this.getCountsEveryStep()).mul(0.5);
    const stepCount = mix(state.w, previousStepCount, overshoot).add(lastStepCount);
    return { depth, distance, freeDistance: float(0), stepCount };
  }

  /**
   * Marches `ray` on behalf of its neighbours, and returns the state from which each of them continues. It stops where the
   * estimate is within `getMargin(depth)` of a hit, and before the step that would leave the ray.
   */
  marchShared(ray: Ray, isInside: Node<'bool'>, getMargin: (depth: Node<'float'>) => Node<'float'>): MarchState {
    const [state, totalIterations] = [createInitialState().toVar(), float(0).toVar()];
    Loop(MAX_STEPS, () => {
      const depth = ray.start.add(state.x).toConst();
      const epsilon = getHitEpsilon(ray, depth);
      const sample = this.context.sample(getRayPoint(ray, depth), epsilon, isInside);
      const { distance, count, isSolid } = sample;
      totalIterations.addAssign(count.add(1));
      const nextState = this.takeStep(state, sample, epsilon).toConst();
      const isNearSurface = distance.lessThan(epsilon.add(getMargin(depth))).or(isSolid);
      const exceedsLimit = ray.start.add(nextState.x).greaterThan(ray.end);
      If(isNearSurface.or(exceedsLimit).or(totalIterations.greaterThan(this.maxTotalIterations)), () => void Break());
      state.assign(nextState);
    });
    return state;
  }

  private getCountsEveryStep(): Node<'float'> {
    return float(this.context.fogIteration.equal(0));
  }

  /** The estimate rises no faster than the ray moves, and a faster fall shortens the step. */
  private takeStep(state: MarchState, sample: DistanceSample, epsilon: Node<'float'>): MarchState {
    const { x: length, y: previousStep, z: previousDistance, w: stepCount } = state;
    const distance = sample.distance.max(epsilon.mul(0.25)).min(previousDistance.add(previousStep)).toConst();
    const fallRate = select(previousStep.equal(0), float(1), previousDistance.sub(distance).div(previousStep));
    const nominalStep = distance
      .sub(epsilon.mul(this.epsilonBias))
      .mul(this.multiplier)
      .div(fallRate.uniformFlow().clamp(1, 2))
      .max(this.pixelWidth.mul(0.11).max(1e-30))
      .toConst();
    const minLimit = nominalStep.mul(MIN_RECEDING_STEP).mul(float(distance.greaterThan(previousDistance)));
    const step = nominalStep.min(epsilon.max(this.pixelWidth.mul(0.4)).mul(this.maxStepScale).max(minLimit)).toConst();
    // The step limiter shortens a step without adding to the count.
    return vec4(
      length.add(step),
      step,
      distance,
      stepCount.add(step.div(nominalStep).mul(this.context.getStepWeight(sample))),
    );
  }
}
