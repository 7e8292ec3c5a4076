import { bool, float, Fn, If, uniform, vec2, vec3 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { getSingleMandelbox } from '../../../formulas/3d/shape.ts';
import { marchingParameter } from '../../../presets/mandelbox/marching.ts';
import type { ResolvedView3D } from '../../../camera/resolved-view.ts';
import { getDistanceScale } from '../../../shading/settings.ts';
import { createUniforms } from '../../gpu/uniforms.ts';
import { createFunctionLayout } from '../../tsl/function-layout.ts';
import { BoundingCube } from './bounding-cube.ts';
import { ClipPlanes } from './clip-planes.ts';
import type { DistanceField, DistanceSample } from '../fields/distance-field.ts';
import { getHitEpsilon, RayGenerator, type Ray } from './camera-rays.ts';

/** The maximum number of formula steps per ray. It takes a fraction of a second, below any GPU watchdog timeout. */
export const MAX_RAY_WORK = 2 ** 21;
/** Inside the solid a step is at most a few pixels long. */
const MAX_RAY_STEPS = { outside: 2048, inside: 32_768, both: 32_768 };

const MAX_GAIN = 1.5;
/**
 * The underestimate accumulates over iterations, so no step gain applies while scale^iterations is below this value.
 */
const MIN_MAGNIFICATION_FOR_GAIN = 100;

/** The state shared by all rays: distance field, marching settings, ray generator and clip planes. */
export class MarchContext {
  readonly rayGenerator: RayGenerator;
  readonly clipPlanes: ClipPlanes;
  readonly boundingCube = new BoundingCube();
  readonly maxSteps = uniform(0);
  /** If not 0, `MarchResult.stepCount` counts only the samples with this iteration count. The shading sets it. */
  readonly fogIteration = uniform(0);
  /** The multiple of the distance estimate that is guaranteed to be empty. */
  readonly stepGain = uniform(1);
  /** The typical ratio of true distance to estimate. It is not a bound, so only shading uses it. */
  readonly distanceScale = uniform(1);
  private readonly uniforms = createUniforms(marchingParameter.fields);
  readonly marching = this.uniforms.nodes;

  /** A WGSL function, so that three builds the formulas once. Inlining them at each use would block the main thread. */
  private readonly sampleField = Fn(
    ([point, epsilon]: [Node<'vec3'>, Node<'float'>]) => {
      const { distance, count, isSolid } = this.field.sample(point, epsilon);
      return vec3(distance, count, float(isSolid));
    },
    createFunctionLayout('sampleField', { point: 'vec3', epsilon: 'float' }, 'vec3'),
  );
  /**
   * Returns the orbit trap and the colour index. As a WGSL function, it keeps the formulas' variables out of the entry
   * point, whose variables three declares `var<private>`: Safari limits those to 8,192 bytes.
   */
  readonly sampleColourSources = Fn(
    ([point, epsilon, depth]: [Node<'vec3'>, Node<'float'>, Node<'float'>]) => {
      const { trap, colourIndex = trap } = this.field.sample(point, epsilon, depth);
      return vec2(trap, colourIndex);
    },
    createFunctionLayout('sampleColourSources', { point: 'vec3', epsilon: 'float', depth: 'float' }, 'vec2'),
  );
  readonly field: DistanceField;
  /** If false, the shaders omit the interior march, and serve only presets whose side is "outside". */
  readonly hasInterior: boolean;

  constructor(field: DistanceField, hasInterior = true) {
    this.field = field;
    this.hasInterior = hasInterior;
    this.rayGenerator = new RayGenerator(field.eye);
    this.clipPlanes = new ClipPlanes(field.eye);
  }

  set(view: ResolvedView3D): void {
    const { preset } = view;
    for (const component of [this.field, this.rayGenerator, this.clipPlanes, this.boundingCube]) component.set(view);
    this.uniforms.set(preset.marching);
    const stepCount = MAX_RAY_STEPS[preset.marching.side] / Math.min(1, preset.marching.stepSize);
    this.maxSteps.value = Math.floor(Math.min(stepCount, MAX_RAY_WORK / this.field.getSampleCost(view)));
    const box = preset.distanceFunction || preset.marching.side !== 'outside' ? undefined : getSingleMandelbox(preset);
    this.stepGain.value = box && box.scale > 1 ? computeStepGain(box.scale, view) : 1;
    this.distanceScale.value = getDistanceScale(preset);
  }

  /** Whether `ray` marches inside the solid. For side "both", it does if it starts inside. */
  marchesInside(ray: Ray): Node<'bool'> {
    if (!this.hasInterior) return bool(false);
    const isInside = this.marching.side.is('inside').toVar();
    If(this.marching.side.is('both'), () => {
      const epsilon = getHitEpsilon(ray, ray.start);
      isInside.assign(this.sampleDistance(getRayPoint(ray, ray.start), epsilon, bool(true)).greaterThanEqual(epsilon));
    });
    return isInside;
  }

  sample(point: Node<'vec3'>, epsilon: Node<'float'>, isInside?: Node<'bool'>): DistanceSample {
    const packedSample = this.sampleField(point, epsilon).toConst();
    const [distance, count, isSolid] = [
      packedSample.x.toVar(),
      packedSample.y.toVar(),
      packedSample.z.notEqual(0).toVar(),
    ];
    const sample = { distance, count, isSolid };
    if (!isInside || !this.hasInterior) return sample;
    If(isInside, () => {
      const invertedSample = this.field.invertSample({ ...sample, distance: distance.toConst() }, epsilon);
      isSolid.assign(invertedSample.isSolid);
      count.assign(invertedSample.count);
      distance.assign(invertedSample.distance);
    });
    return sample;
  }

  /** 1 if the step from `sample` counts towards dynamic fog, and otherwise 0. */
  getStepWeight({ count }: DistanceSample): Node<'float'> {
    return float(this.fogIteration.equal(0).or(count.equal(this.fogIteration)));
  }

  /** Returns the distance estimate, or 0 inside the solid. */
  sampleDistance(point: Node<'vec3'>, epsilon: Node<'float'>, isInside?: Node<'bool'>): Node<'float'> {
    const { distance, isSolid } = this.sample(point, epsilon, isInside);
    return isSolid.select(float(0), distance).uniformFlow().toConst();
  }
}

/** Recovers half of a Mandelbox's distance underestimate for `scale` > 1. See docs/how-it-works-3d.md. */
function computeStepGain(scale: number, { preset, iterations }: ResolvedView3D): number {
  if (scale ** iterations < MIN_MAGNIFICATION_FOR_GAIN) return 1;
  const distanceRatio = (preset.julia ? scale : scale + 1) / (scale - 1);
  return Math.min(MAX_GAIN, (1 + distanceRatio) / 2);
}

export const getRayPoint = (
  { origin, direction }: Pick<Ray, 'origin' | 'direction'>,
  depth: Node<'float'>,
): Node<'vec3'> => direction.mul(depth).add(origin);
