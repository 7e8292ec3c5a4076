// The denoiser's further camera rays, and the light that they predict. A fractal's normal varies within a pixel, so its
// rays sample different directions, whereas the light from one direction varies slowly between pixels. The paths of a
// pixel's neighbourhood therefore give the light as a function of direction, and the guide rays evaluate it.
import { range, zipWith } from 'es-toolkit';
import { float, If, uint, uniform, vec2, vec4 } from 'three/tsl';
import type { ComputeNode, Node, WebGPURenderer } from 'three/webgpu';
import type { Rect } from '../../../../math/geometry.ts';
import { createPixelKernel, type PixelKernel } from '../../../gpu/kernel.ts';
import { ResourceStack } from '../../../gpu/resource-stack.ts';
import { repeat } from '../../../tsl/loops.ts';
import { RadianceBuffer } from '../../integrators/radiance-buffer.ts';
import { loadRecord, RECORD_PLANE_COUNT, type DirectionSample, type RayRecord } from '../../integrators/ray-record.ts';
import { computeMean, selectValue } from '../../integrators/sampling.ts';
import { computeFitSums, FIT_PLANE_COUNT, solveFit, type FitSums } from './directional-fit.ts';
import { PixelGrid, PlaneBuffer } from './feature-map.ts';

/** The fits use at most this many of each pixel's paths. */
export const MAX_FITTED_PATHS = 16;
/** Each fit is made twice, with tent-shaped weights that reach this many pixels. */
const FIT_RADII = [3, 7] as const;
export const FIT_RADIUS = FIT_RADII[1];
/** The direct and then the indirect light, each along clear and then along blocked directions. */
const FIT_COUNT = 4;
/** The first plane of each group of means: over the fitted paths, and over all rays. */
const PLANES = {
  pathSums: 0,
  pathOcclusion: FIT_COUNT * FIT_PLANE_COUNT,
  moments: FIT_COUNT * FIT_PLANE_COUNT + 1,
  occlusion: FIT_COUNT * (FIT_PLANE_COUNT + 1) + 1,
};

/**
 * A vector for the direct light, and one for the indirect. x and y are the predictions of the small and the large
 * neighbourhood. For the direct light, z is what the clear directions would reflect, and w the light sample's part of
 * that. For the indirect light, z is the throughput of the clear directions, and w the openness.
 */
type LightGuides = Node<'vec4'>[];

export interface LightPrediction {
  /** For all guide rays. */
  rays: LightGuides;
  /** For those of the fitted paths. */
  paths: LightGuides;
}

const addSums = (first: FitSums, second: FitSums): FitSums => zipWith(first, second, (a, b) => a.add(b));

/** Returns the part of `directLight` that came from the light sample. Each sample adds all of its light, or none. */
function findLightSamplePart({ light, bsdf }: RayRecord, directLight: Node<'float'>): Node<'float'> {
  const computeError = (remainder: Node<'float'>): Node<'float'> =>
    remainder.abs().min(remainder.sub(bsdf.unoccluded).abs());
  const isVisible = computeError(directLight.sub(light.unoccluded)).lessThan(computeError(directLight));
  return light.unoccluded.mul(float(isVisible)).toConst();
}

/** Returns one ray's terms of each fit. `radiance` is that of its path, as in `RadianceBuffer.means`. */
function computeRaySums(record: RayRecord, radiance: Node<'vec4'>): FitSums[] {
  const { light, bsdf, throughput } = record;
  const splitByClearance = (sample: DirectionSample, weight: Node<'float'>, reflected: Node<'float'>): FitSums[] =>
    [sample.clearance, sample.clearance.oneMinus()].map((share) =>
      computeFitSums(sample.direction, weight.mul(share).toConst(), reflected.mul(share).toConst()),
    );
  const lightPart = findLightSamplePart(record, radiance.w);
  return [
    ...zipWith(
      splitByClearance(light, light.unoccluded, lightPart),
      splitByClearance(bsdf, bsdf.unoccluded, radiance.w.sub(lightPart)),
      addSums,
    ),
    ...splitByClearance(bsdf, throughput, computeMean(radiance.xyz).sub(radiance.w)),
  ];
}

export class GuideRays {
  readonly grid = new PixelGrid();
  /** The camera kernel's target: the means of the guides, and the last ray's radiance and record. */
  readonly target: RadianceBuffer;
  private readonly resources = new ResourceStack();
  private readonly means: PlaneBuffer;
  private readonly rayCount = uniform(0);
  private readonly hasPath = uniform(false);
  private readonly kernel: PixelKernel;

  constructor(gpuRenderer: WebGPURenderer) {
    this.target = this.resources.add(new RadianceBuffer(gpuRenderer));
    this.means = this.resources.add(new PlaneBuffer(gpuRenderer, PLANES.occlusion + 1));
    this.kernel = this.resources.add(createPixelKernel('accumulateRecords', (_, index) => this.addRecord(index)));
  }

  setRegion(region: Rect): void {
    this.grid.set(region);
    this.target.resize(region, RECORD_PLANE_COUNT);
    this.means.reserve(region.width * region.height);
  }

  /** Returns the pass that adds the last records to the means of `rayCount` rays. The rays with paths come first. */
  getAccumulationPass(rayCount: number, hasPath: boolean): ComputeNode {
    this.rayCount.value = rayCount;
    this.hasPath.value = hasPath;
    return this.kernel.withDispatchSize(this.target.region);
  }

  /** Emits the fits around `position`, which is in the frame, and their predictions there. */
  predictLight(position: Node<'vec2'>): LightPrediction {
    const index = this.grid.getIndex(position);
    // Per vector: the direct light of both radii, and then the indirect.
    const [rays, paths] = [vec4(0).toVar(), vec4(0).toVar()];
    const fitIndex = uint(0).toVar();
    repeat(float(FIT_COUNT), () => {
      const firstPlane = fitIndex.mul(FIT_PLANE_COUNT).add(PLANES.pathSums).toConst();
      const [small, large] = this.sumNeighbourhoods(position, firstPlane).map(solveFit);
      const component = selectValue<Node<'vec4'>>(fitIndex.lessThan(FIT_COUNT / 2), vec4(1, 1, 0, 0), vec4(0, 0, 1, 1));
      const predict = (moment: Node<'vec4'>): Node<'vec4'> =>
        vec2(small!.dot(moment), large!.dot(moment)).max(0).xyxy.mul(component);
      rays.addAssign(predict(this.means.load(index, fitIndex.add(PLANES.moments))));
      paths.addAssign(predict(this.means.load(index, firstPlane)));
      fitIndex.addAssign(1);
    });
    const createGuides = (light: Node<'vec4'>, occlusionPlane: number): LightGuides => {
      const occlusion = this.means.load(index, occlusionPlane);
      return [vec4(light.xy, occlusion.xy), vec4(light.zw, occlusion.zw)];
    };
    return { rays: createGuides(rays, PLANES.occlusion), paths: createGuides(paths, PLANES.pathOcclusion) };
  }

  dispose(): void {
    this.resources.dispose();
  }

  private addRecord(pixelIndex: Node<'uint'>): void {
    const { size } = this.grid;
    const buffer = this.target.means;
    const record = loadRecord({ buffer, pixelIndex, pixelCount: size.x.toUint().mul(size.y.toUint()).toConst() });
    const { light, bsdf, throughput, openness } = record;
    const sums = computeRaySums(record, buffer.readOnly.element(pixelIndex).toConst());
    const clearLight = light.unoccluded.mul(light.clearance);
    const clearDirect = bsdf.unoccluded.mul(bsdf.clearance).add(clearLight);
    const occlusion = vec4(clearDirect, clearLight, throughput.mul(bsdf.clearance), openness).toConst();
    const weight = this.rayCount.add(1).reciprocal().toConst();
    const addToMeans = (values: Node<'vec4'>[], firstPlane: number): void => {
      const means = values.map((value, plane) =>
        this.means
          .load(pixelIndex, firstPlane + plane, 'node')
          .mul(weight.oneMinus())
          .add(value.mul(weight)),
      );
      this.means.store(pixelIndex, means, uint(firstPlane));
    };
    addToMeans([...sums.map(([moment]) => moment!), occlusion], PLANES.moments);
    If(this.hasPath, () => addToMeans([...sums.flat(), occlusion], PLANES.pathSums));
  }

  /** Returns the weighted mean of a fit's sums for each of `FIT_RADII`. */
  private sumNeighbourhoods(position: Node<'vec2'>, firstPlane: Node<'uint'>): FitSums[] {
    const totals = FIT_RADII.map(() => range(FIT_PLANE_COUNT).map(() => vec4(0).toVar()));
    const side = 2 * FIT_RADIUS + 1;
    const tapIndex = uint(0).toVar();
    repeat(float(side ** 2), () => {
      const offset = vec2(tapIndex.mod(side), tapIndex.div(side)).sub(FIT_RADIUS).toConst();
      const tap = position.add(offset).toConst();
      const [index, mask] = [this.grid.getIndex(tap), float(this.grid.containsPosition(tap))];
      const sums = range(FIT_PLANE_COUNT).map((plane) => this.means.load(index, firstPlane.add(plane)));
      for (const [scale, radius] of FIT_RADII.entries()) {
        const tent = vec2(radius + 1)
          .sub(offset.abs())
          .max(0)
          .div((radius + 1) ** 2)
          .toConst();
        const weight = tent.x.mul(tent.y).mul(mask).toConst();
        for (const [plane, total] of totals[scale]!.entries()) total.addAssign(sums[plane]!.mul(weight));
      }
      tapIndex.addAssign(1);
    });
    return totals;
  }
}
