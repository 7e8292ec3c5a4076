// Renders an imported preset with one kernel per stage: march, normal, shadows and shading, once for each bounce. The
// marches, whose lengths differ most between pixels, run from queues. A fragment shader has all stages in one function.
import { range } from 'es-toolkit';
import { bool, float, globalId, If, uint, uniform, vec3 } from 'three/tsl';
import type { ComputeNode, Node, WebGPURenderer } from 'three/webgpu';
import type { ShadowRay } from '../../../../formats/mandelbulb3d/secondary-rays.ts';
import type { Bool, Real } from '../../../../formulas/3d/operations.ts';
import type { GpuBuffer } from '../../../gpu/buffer.ts';
import { createKernel } from '../../../gpu/kernel.ts';
import { fromNodes, toNodes } from '../../../tsl/formula-values.ts';
import { assignVariables, declareVariables } from '../../../tsl/variables.ts';
import { BUCKET_SIZE, splitRayIndex } from '../../marching/buckets.ts';
import { getHitEpsilon } from '../../marching/camera-rays.ts';
import type { RayHit } from '../../marching/intersection.ts';
import { createInitialState, MARCH_LAYOUT } from '../../marching/mandelbulb3d-marcher.ts';
import type { Mandelbulb3dPrepass } from '../../marching/mandelbulb3d-prepass.ts';
import { RayQueueKernel, type ResumableMarch } from '../../marching/ray-queue-kernel.ts';
import { RayRecords, type RecordArray } from '../../marching/ray-records.ts';
import { reflectRay } from '../../marching/reflected-ray.ts';
import type { PrimaryRays } from '../../primary-rays.ts';
import type { Wavefront } from '../ray-shading.ts';
import type { Mandelbulb3dShading, Surface } from './mandelbulb3d-shading.ts';
import { addSegment } from './reflections.ts';

const WORKGROUP_SIZE = 64;
/** The visibility of a light whose shadow ray has yet to be marched. */
const PENDING_VISIBILITY = -1;

const RAY_LAYOUT = { origin: 'vec3', direction: 'vec3', start: 'float', end: 'float', tolerance: 'vec2' } as const;
/** `start` and `end` are stored, because two kernels may round them differently, and `depth` can equal `start`. */
const HIT_LAYOUT = {
  start: 'float',
  end: 'float',
  depth: 'float',
  distance: 'float',
  stepCount: 'float',
  isInside: 'bool',
} as const;
const SHADOW_RAY_LAYOUT = {
  start: 'vec3',
  direction: 'vec3',
  firstLength: 'float',
  end: 'float',
  maxLength: 'float',
  tolerance: 'float',
  penumbraScale: 'float',
  rayLength: 'float',
  rayLengthRate: 'float',
  epsilonBase: 'float',
  epsilonGrowth: 'float',
} as const;
const SURFACE_LAYOUT = { normal: 'vec3', roughness: 'float' } as const;
const REFLECTION_LAYOUT = { origin: 'vec3', direction: 'vec3', throughput: 'vec3', isActive: 'bool' } as const;

export class Mandelbulb3dWavefront implements Wavefront {
  private readonly bounce = uniform(0);
  private readonly records: RayRecords;
  /** Layer 0 is for the camera ray, and layer 1 for the current reflection. */
  private readonly hits: RecordArray<typeof HIT_LAYOUT>;
  private readonly surfaces: RecordArray<typeof SURFACE_LAYOUT>;
  /** One layer per light. */
  private readonly shadows: RecordArray<{ visibility: 'float' }>;
  private readonly paths: RecordArray<{ sum: 'vec3' }>;
  private readonly reflections?: RecordArray<typeof REFLECTION_LAYOUT>;
  private readonly marchKernel: RayQueueKernel;
  private readonly normalKernel: ComputeNode;
  private readonly shadowKernel: RayQueueKernel;
  private readonly shadeKernel: ComputeNode;
  private readonly gpuRenderer: WebGPURenderer;
  private readonly rays: PrimaryRays;
  private readonly shading: Mandelbulb3dShading;

  constructor(
    gpuRenderer: WebGPURenderer,
    rays: PrimaryRays,
    prepass: Mandelbulb3dPrepass,
    shading: Mandelbulb3dShading,
    recordBuffer: GpuBuffer<'float'>,
  ) {
    [this.gpuRenderer, this.rays, this.shading] = [gpuRenderer, rays, shading];
    const records = (this.records = new RayRecords(recordBuffer));
    this.hits = records.addArray(HIT_LAYOUT, shading.hasReflections ? 2 : 1);
    this.surfaces = records.addArray(SURFACE_LAYOUT);
    this.shadows = records.addArray({ visibility: 'float' }, shading.lights.count);
    this.paths = records.addArray({ sum: 'vec3' });
    if (shading.hasReflections) this.reflections = records.addArray(REFLECTION_LAYOUT);
    this.marchKernel = new RayQueueKernel('marchRays', {
      isPending: (rayIndex) => this.isActive(rayIndex),
      declareMarch: () => this.declareMarch(prepass),
    });
    this.normalKernel = this.createStageKernel('computeNormals', (rayIndex) => this.storeSurface(rayIndex));
    this.shadowKernel = new RayQueueKernel('marchShadows', {
      isPending: (rayIndex, light) =>
        this.isActive(rayIndex).and(this.shadows.load(rayIndex, light).visibility.equal(PENDING_VISIBILITY)),
      declareMarch: (light) => this.declareShadowMarch(light),
    });
    this.shadeKernel = this.createStageKernel('shadeRays', (rayIndex) => this.shadeRay(rayIndex));
  }

  get kernels(): ComputeNode[] {
    return [this.shadeKernel, this.normalKernel, this.marchKernel.withRayCount(1), this.shadowKernel.withRayCount(1)];
  }

  get maxBucketCount(): number {
    return Math.floor(this.records.maxRayCount / BUCKET_SIZE ** 2);
  }

  submit(bucketCount: number, isShaded: boolean, prepasses: ComputeNode[], outputPass: ComputeNode): void {
    const rayCount = bucketCount * BUCKET_SIZE ** 2;
    this.records.reserve(rayCount);
    const passes = [this.marchKernel.withRayCount(rayCount), ...(isShaded ? this.getShadingPasses(rayCount) : [])];
    const lastBounce = isShaded && this.reflections ? this.shading.bounceCount.value : 0;
    // A submission has one value of each uniform.
    for (let bounce = 0; bounce <= lastBounce; bounce++) {
      this.bounce.value = bounce;
      void this.gpuRenderer.compute([
        ...(bounce === 0 ? prepasses : []),
        ...passes,
        ...(bounce === lastBounce ? [outputPass] : []),
      ]);
    }
  }

  loadCameraHit(rayIndex: Node<'uint'>): RayHit {
    return this.loadHit(rayIndex, false).hit;
  }

  loadColour(rayIndex: Node<'uint'>): Node<'vec3'> {
    return this.shading.toLinearColour(this.paths.load(rayIndex).sum);
  }

  dispose(): void {
    for (const kernel of [this.marchKernel, this.normalKernel, this.shadowKernel, this.shadeKernel]) kernel.dispose();
  }

  private getShadingPasses(rayCount: number): ComputeNode[] {
    for (const kernel of [this.normalKernel, this.shadeKernel]) kernel.dispatchSize = [rayCount / WORKGROUP_SIZE, 1, 1];
    const { shadowLayerCount } = this.shading.lights;
    const shadowPasses = shadowLayerCount > 0 ? [this.shadowKernel.withRayCount(rayCount, shadowLayerCount)] : [];
    return [this.normalKernel, ...shadowPasses, this.shadeKernel];
  }

  private createStageKernel(name: string, body: (rayIndex: Node<'uint'>) => void): ComputeNode {
    return createKernel(name, [WORKGROUP_SIZE], () => void If(this.isActive(globalId.x), () => body(globalId.x)));
  }

  /** A constant 0 if reflections are not compiled, which eliminates their code. */
  private getBounce(): Node<'float'> {
    return this.reflections ? this.bounce : float(0);
  }

  private getHitLayer(): Node<'uint'> {
    return uint(this.getBounce().min(1));
  }

  /** Emits `body` for the bounces after the first. */
  private whenReflected(body: (reflections: RecordArray<typeof REFLECTION_LAYOUT>) => void): void {
    const { reflections } = this;
    if (reflections) If(this.bounce.greaterThan(0), () => body(reflections));
  }

  private isActive(rayIndex: Node<'uint'>): Node<'bool'> {
    const isActive = this.rays.buckets.isInTile(this.rays.buckets.getRayCentre(rayIndex)).toVar();
    this.whenReflected(({ load }) => void isActive.assign(isActive.and(load(rayIndex).isActive)));
    return isActive;
  }

  /** Loads the hit of the current bounce if `isCurrent`, and otherwise that of the camera ray. */
  private loadHit(rayIndex: Node<'uint'>, isCurrent = true): { hit: RayHit; screenPosition: Node<'vec2'> } {
    const { ray, screenPosition } = this.rays.generateRay(this.rays.buckets.getRayCentre(rayIndex));
    const clipNormal = this.rays.context.clipPlanes.clip(ray);
    const { start, end, ...result } = this.hits.load(rayIndex, isCurrent ? this.getHitLayer() : 0);
    const { origin, direction } = ray;
    if (isCurrent) this.whenReflected(({ load }) => assignVariables({ origin, direction }, load(rayIndex)));
    const hit = {
      ...result,
      ray: { ...ray, start, end },
      clipNormal,
      isHit: result.depth.lessThanEqual(end).toConst(),
      isInside: this.rays.context.hasInterior ? this.hits.load(rayIndex).isInside : bool(false),
      freeDistance: float(0),
    };
    return { hit, screenPosition };
  }

  private declareMarch(prepass: Mandelbulb3dPrepass): ResumableMarch {
    const { marcher } = prepass;
    const { context } = this.rays;
    const [ray, variables] = [declareVariables(RAY_LAYOUT), declareVariables(MARCH_LAYOUT)];
    const isInside = bool(false).toVar();
    const input = { ray, startDepth: ray.start, isInside };
    return {
      maxSteps: marcher.maxSteps,
      start: (rayIndex) => {
        assignVariables(ray, this.rays.generateRay(this.rays.buckets.getRayCentre(rayIndex)).ray);
        const { positionInBucket, bucket } = splitRayIndex(rayIndex);
        const state = prepass.loadState(positionInBucket, bucket).toVar();
        this.whenReflected(({ load }) => {
          assignVariables(ray, { ...ray, ...load(rayIndex), ...this.hits.load(rayIndex, 1) });
          state.assign(createInitialState());
        });
        context.clipPlanes.clip(ray);
        isInside.assign(context.marchesInside(ray));
        assignVariables(variables, marcher.getInitialValues(input, state));
      },
      advance: () => marcher.advance(input, variables),
      finish: (rayIndex) => {
        const hit = { ...marcher.getResult(input, variables), start: ray.start, end: ray.end, isInside };
        this.hits.store(rayIndex, hit, this.getHitLayer());
      },
    };
  }

  private storeSurface(rayIndex: Node<'uint'>): void {
    const { hit, screenPosition } = this.loadHit(rayIndex);
    const { lights } = this.shading;
    const visibilities = range(lights.count).map(() => float(1).toVar());
    If(hit.isHit, () => {
      const surfaceHit = this.shading.toSurfaceHit(hit, screenPosition, this.getBounce());
      const surface = this.shading.computeSurface(surfaceHit, (normal) =>
        lights.traceShadows(surfaceHit, normal, visibilities, () => float(PENDING_VISIBILITY)),
      );
      this.surfaces.store(rayIndex, surface);
    });
    visibilities.forEach((visibility, light) => this.shadows.store(rayIndex, { visibility }, light));
  }

  private loadSurface(rayIndex: Node<'uint'>): Surface {
    const shadows = range(this.shading.lights.count).map((light) => this.shadows.load(rayIndex, light).visibility);
    return { ...this.surfaces.load(rayIndex), shadows };
  }

  private declareShadowMarch(light: Node<'uint'>): ResumableMarch {
    const { secondary } = this.shading.rays;
    const shadowRay = declareVariables(SHADOW_RAY_LAYOUT);
    const [length, visibility, isInside] = [float(0).toVar(), float(1).toVar(), bool(false).toVar()];
    return {
      maxSteps: toNodes(secondary.maxShadowSteps),
      start: (rayIndex) => {
        const { hit, screenPosition } = this.loadHit(rayIndex);
        const surfaceHit = this.shading.toSurfaceHit(hit, screenPosition, this.getBounce());
        assignVariables(shadowRay, toNodes(this.shading.lights.createShadowRay(surfaceHit, float(light))));
        length.assign(shadowRay.firstLength);
        visibility.assign(1);
        isInside.assign(hit.isInside);
      },
      advance() {
        const args = fromNodes<[ShadowRay, Real, Bool]>([shadowRay, length.toConst(), isInside]);
        const sample = toNodes(secondary.sampleShadowRay(...args));
        visibility.assign(visibility.min(sample.visibility));
        length.assign(sample.nextLength);
        return sample.isLast;
      },
      finish: (rayIndex) => this.shadows.store(rayIndex, { visibility: visibility.saturate() }, light),
    };
  }

  private shadeRay(rayIndex: Node<'uint'>): void {
    const { hit, screenPosition } = this.loadHit(rayIndex);
    const path = { sum: vec3(0).toVar(), throughput: vec3(1).toVar(), bounce: this.getBounce() };
    this.whenReflected(({ load }) => {
      path.sum.assign(this.paths.load(rayIndex).sum);
      path.throughput.assign(load(rayIndex).throughput);
    });
    const { normal, isLast } = addSegment(path, this.shading.bounceCount, hit, (_, state) =>
      this.shading.shadeSegment(hit, screenPosition, state, () => this.loadSurface(rayIndex)),
    );
    this.paths.store(rayIndex, path);
    if (!this.reflections) return;
    const ray = reflectRay(hit, normal, getHitEpsilon(hit.ray, hit.depth), this.hits.load(rayIndex).end);
    this.reflections.store(rayIndex, { ...ray, throughput: path.throughput, isActive: isLast.not() });
    this.hits.store(rayIndex, { start: ray.start, end: ray.end }, 1);
  }
}
