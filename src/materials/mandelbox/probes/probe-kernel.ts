// One thread marches one ray of one probe. Each probe has a record in a storage buffer, with its camera and its shape's
// constants, so that one dispatch covers hundreds of shapes.
import { bool, Break, float, If, instanceIndex, uniform, vec2, vec3, vec4 } from 'three/tsl';
import { Vector2, Vector3, type ComputeNode, type Node, type WebGPURenderer } from 'three/webgpu';
import type { Probe } from '../../../camera/probe.ts';
import { computeF32Resolution, type ResolvedView3D } from '../../../camera/resolved-view.ts';
import type { MandelboxPreset } from '../../../presets/preset.ts';
import { GpuBuffer } from '../../gpu/buffer.ts';
import { createKernel } from '../../gpu/kernel.ts';
import { ResourceStack } from '../../gpu/resource-stack.ts';
import { repeat } from '../../tsl/loops.ts';
import type { DistanceField } from '../fields/distance-field.ts';
import type { ConstantBinder } from '../fields/shape-estimator.ts';
import { getHitEpsilon, type Ray } from '../marching/camera-rays.ts';
import { computeNormal } from '../marching/intersection.ts';
import { getRayPoint, MarchContext } from '../marching/march-context.ts';
import { traceSpheres } from '../marching/sphere-trace.ts';
import { createConstantTable } from './constant-table.ts';

/**
 * The offsets of a ray's outputs. `depth` is as in `DepthImage`, and `distance` is the last distance estimate.
 * `coherence` is the cosine between the normals of the two rays of `Probe.pixelSize`, or 0 if the second misses or oversteps.
 */
export const CHANNELS = { normal: 0, coherence: 3, depth: 4, distance: 5, trap: 6, colourIndex: 7 };
export const CHANNEL_COUNT = 8;

const WORKGROUP_SIZE = 64;
const CAMERA_ROW_COUNT = 4;
/** At a step size of 1. The slowest ray sets the duration of a dispatch, and one that stops early counts as a hit. */
const MAX_STEPS = { outside: 400, inside: 4000, both: 4000 };
/** The second ray starts at this fraction of the first one's depth. */
const SECOND_RAY_START = 0.9;
/** A ray that oversteps into the solid finds no gradient, so its normal points back along it. */
const DEGENERATE_COSINE = 0.9999;
const DEEP_MIN_EPSILON = 1e-7;

export class ProbeKernel {
  readonly node: ComputeNode;
  private readonly resources = new ResourceStack();
  private readonly records: GpuBuffer<'vec4'>;
  private readonly results: GpuBuffer<'vec4'>;
  private readonly rayCount = uniform(0, 'uint');
  private readonly raysPerProbe = uniform(0, 'uint');
  private readonly rowsPerRecord = uniform(0, 'uint');
  private readonly grid = uniform(new Vector2());
  private readonly constants = createConstantTable((rowIndex) => this.loadRow(CAMERA_ROW_COUNT + rowIndex));
  private readonly constantsByPreset = new WeakMap<MandelboxPreset, number[]>();
  private readonly context: MarchContext;
  private readonly gpuRenderer: WebGPURenderer;

  /** If the field does not use the binder, all probes of a call to `cast` must have the same preset. */
  constructor(gpuRenderer: WebGPURenderer, createField: (bind: ConstantBinder) => DistanceField, isOutside: boolean) {
    this.gpuRenderer = gpuRenderer;
    this.records = this.resources.add(new GpuBuffer(gpuRenderer, 'vec4'));
    this.results = this.resources.add(new GpuBuffer(gpuRenderer, 'vec4'));
    this.context = new MarchContext(this.resources.add(createField(this.constants.bind)));
    this.node = this.resources.add(
      createKernel('probe', [WORKGROUP_SIZE], () => {
        If(instanceIndex.lessThan(this.rayCount), () => this.traceCell(isOutside));
      }),
    );
  }

  /** Returns `CHANNEL_COUNT` floats per ray. `probes` share one grid, and the marching settings and planes of `view`. */
  async cast(view: ResolvedView3D, probes: Probe[]): Promise<Float32Array> {
    const { width, height } = probes[0]!.grid;
    const rayCount = probes.length * width * height;
    this.writeRecords(view, probes);
    this.context.set(view);
    const { maxSteps, stepGain } = this.context;
    const { side, stepSize } = view.preset.marching;
    maxSteps.value = Math.min(maxSteps.value, MAX_STEPS[side] / Math.min(1, stepSize));
    // The gain is valid only for the shape of `view`.
    stepGain.value = 1;
    this.grid.value.set(width, height);
    this.raysPerProbe.value = width * height;
    this.rayCount.value = rayCount;
    const resultLength = (rayCount * CHANNEL_COUNT) / 4;
    this.results.reserve(2 ** Math.ceil(Math.log2(resultLength)));
    this.node.dispatchSize = [Math.ceil(rayCount / WORKGROUP_SIZE), 1, 1];
    void this.gpuRenderer.compute(this.node);
    return new Float32Array(await this.results.read(resultLength));
  }

  dispose(): void {
    this.resources.dispose();
  }

  private getConstantRows(view: ResolvedView3D, preset: MandelboxPreset): number[] {
    if (!this.constantsByPreset.has(preset)) {
      const iterations = preset.iterations === 'auto' ? view.iterations : preset.iterations;
      this.context.field.set({ ...view, preset, iterations });
      this.constantsByPreset.set(preset, this.constants.getRows());
    }
    return this.constantsByPreset.get(preset)!;
  }

  private writeRecords(view: ResolvedView3D, probes: Probe[]): void {
    const minEpsilon = view.isDeep ? DEEP_MIN_EPSILON : computeF32Resolution(view.preset) / 2;
    const recordLength = 4 * CAMERA_ROW_COUNT + this.getConstantRows(view, probes[0]!.preset).length;
    const floats = new Float32Array(probes.length * recordLength);
    for (const [index, probe] of probes.entries()) {
      const { position, orientation, planeSize, tolerance, far, pixelSize = 0 } = probe;
      const rotate = (x: number, y: number, z: number): Vector3 => new Vector3(x, y, z).applyQuaternion(orientation);
      // Inside the solid a step is a few epsilons, so the epsilon cannot start at 0.
      const baseEpsilon = view.preset.marching.side === 'outside' ? minEpsilon : tolerance;
      const cameraRows = [
        [...position, far],
        [...rotate(planeSize.width, 0, 0), baseEpsilon],
        [...rotate(0, -planeSize.height, 0), tolerance],
        [...rotate(0, 0, -1), pixelSize / planeSize.width],
      ];
      floats.set(cameraRows.flat(), index * recordLength);
      floats.set(this.getConstantRows(view, probe.preset), index * recordLength + 4 * CAMERA_ROW_COUNT);
    }
    this.rowsPerRecord.value = recordLength / 4;
    this.records.reserve(2 ** Math.ceil(Math.log2(floats.length / 4)));
    this.records.write(floats);
  }

  private loadRow(rowIndex: number): Node<'vec4'> {
    return this.records.readOnly.element(instanceIndex.div(this.raysPerProbe).mul(this.rowsPerRecord).add(rowIndex));
  }

  private traceCell(isOutside: boolean): void {
    const { context } = this;
    const loadCameraRow = (rowIndex: number): Node<'vec4'> => this.loadRow(rowIndex).toConst();
    const [origin, right, down, forward] = [loadCameraRow(0), loadCameraRow(1), loadCameraRow(2), loadCameraRow(3)];
    const [rayIndex, columnCount] = [instanceIndex.mod(this.raysPerProbe).toConst(), this.grid.x.toUint().toConst()];
    const cell = vec2(rayIndex.mod(columnCount).toFloat(), rayIndex.div(columnCount).toFloat());
    const planePoint = cell.add(0.5).div(this.grid).sub(0.5).toVar();
    const [surface, sample] = [vec4(0).toVar(), vec4(-1, 0, 0, 0).toVar()];
    // One loop marches both rays, so that the shader contains the marcher once.
    repeat(float(2), () => {
      const isFirst = sample.x.lessThan(0).toConst();
      const ray: Ray = {
        origin: origin.xyz,
        direction: forward.xyz.add(right.xyz.mul(planePoint.x)).add(down.xyz.mul(planePoint.y)).normalize().toConst(),
        start: float(0).toVar(),
        end: origin.w.toVar(),
        tolerance: vec2(right.w, down.w).toConst(),
      };
      const clipNormal = context.clipPlanes.clip(ray);
      const isInside = isOutside ? bool(false) : context.marchesInside(ray);
      const result = traceSpheres(context, {
        ray,
        startDepth: ray.start.max(sample.x.mul(SECOND_RAY_START)),
        maxSteps: context.maxSteps,
        isInside: isOutside ? undefined : isInside,
      });
      If(isFirst, () => void sample.y.assign(result.distance));
      If(result.depth.greaterThan(ray.end), () => void Break());
      If(isFirst, () => void sample.x.assign(result.depth));
      If(forward.w.equal(0), () => void Break());
      const normal = computeNormal(context, { ...result, ray, isHit: bool(true), isInside, clipNormal });
      If(isFirst, () => {
        const epsilon = getHitEpsilon(ray, result.depth);
        const point = getRayPoint(ray, result.depth);
        surface.assign(vec4(vec3(normal), 0));
        sample.assign(vec4(sample.xy, context.sampleColourSources(point, epsilon, result.depth.max(epsilon))));
      }).ElseIf(
        normal.dot(ray.direction).greaterThan(-DEGENERATE_COSINE),
        () => void surface.w.assign(surface.xyz.dot(normal)),
      );
      planePoint.x.addAssign(forward.w);
    });
    this.results.node.element(instanceIndex.mul(2)).assign(surface);
    this.results.node.element(instanceIndex.mul(2).add(1)).assign(sample);
  }
}
