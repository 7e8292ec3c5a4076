import { isEqual } from 'es-toolkit';
import { uniform } from 'three/tsl';
import type { WebGPURenderer } from 'three/webgpu';
import { computeBoundingRadius } from '../../camera/camera-distance.ts';
import { resolveView3D, type ResolvedView3D } from '../../camera/resolved-view.ts';
import { compileKernels } from '../../materials/gpu/kernel.ts';
import { ResourceStack } from '../../materials/gpu/resource-stack.ts';
import type { DistanceField } from '../../materials/mandelbox/fields/distance-field.ts';
import { MarchContext } from '../../materials/mandelbox/marching/march-context.ts';
import { Solid, type SolidSettings } from '../../materials/mandelbox/mesh/solid.ts';
import { END_MARGIN } from '../../materials/mandelbox/mesh/vertex-pass.ts';
import { Shading } from '../../materials/mandelbox/shading/shading.ts';
import { createCellGrid, expandBounds, getLongestSide, mapAxes, type Bounds, type Grid } from '../../mesh/grid.ts';
import { computeSolidBounds, countSolidSamples, fillCavities, keepLargestPiece } from '../../mesh/occupancy.ts';
import type { MeshOptions } from '../../mesh/options.ts';
import { InputError } from '../../parameters/input-error.ts';
import { DEFAULT_IMAGE } from '../../presets/image.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';
import { createField } from '../../renderers/mandelbox/shader-parts.ts';
import type { ProgressCallback } from '../../renderers/scene-renderer.ts';
import { getDistanceScale } from '../../shading/settings.ts';
import { SurfaceExtractor, type Surface } from './extractor.ts';
import { SolidSampler } from './sampler.ts';

const PROBE_RESOLUTION = 48;
const FIT_ROUND_COUNT = 3;
/** A shape that fills its bounding sphere is taken to be endless, and is cut off at this distance from the origin. */
const ENDLESS_HALF_SIDE = 4;
/** An estimate is signed if it is negative at this fraction of the samples where it is below half a cell. */
const MIN_NEGATIVE_FRACTION = 0.25;
/** Twice the relative spacing of f32 values, so that the ends of an edge and its vertex stay distinct. */
const F32_TOLERANCE = 2 ** -22;

/** How the distance estimate defines the solid within `bounds`. */
interface SolidKind {
  bounds: Bounds;
  isInverted: boolean;
  isSigned: boolean;
}

/** Turns one preset's shape into surfaces. Its methods must not run concurrently. */
export class Mesher {
  readonly extractor: SurfaceExtractor;
  private readonly resources = new ResourceStack();
  private readonly sampler: SolidSampler;
  private readonly preset: MandelboxPreset;
  /** The distance from which the orbit trap is seen. */
  private readonly viewDistance = uniform(0);
  private fittedBounds?: Bounds;
  /** The last result of `classifySolid`. It does not depend on the resolution. */
  private solidKind?: SolidKind;

  private constructor(gpuRenderer: WebGPURenderer, field: DistanceField, view: ResolvedView3D, signal: AbortSignal) {
    const context = new MarchContext(this.resources.add(field));
    const shading = this.resources.add(new Shading(context));
    const solid = new Solid(context);
    context.set(view);
    shading.set(view, 'none');
    this.preset = view.preset;
    this.sampler = this.resources.add(new SolidSampler(gpuRenderer, solid, field.getSampleCost(view), signal));
    this.extractor = this.resources.add(
      new SurfaceExtractor(gpuRenderer, solid, this.sampler, (point, epsilon) =>
        shading.computeAlbedo({ point, epsilon, depth: this.viewDistance }),
      ),
    );
  }

  static async create(gpuRenderer: WebGPURenderer, preset: MandelboxPreset, signal: AbortSignal): Promise<Mesher> {
    const view = { ...resolveView3D(preset, DEFAULT_IMAGE), isDeep: false, unit: 1 };
    const mesher = new Mesher(gpuRenderer, await createField(gpuRenderer, view), view, signal);
    const { vertexPass, topology } = mesher.extractor;
    const kernels = [
      vertexPass.kernel,
      mesher.sampler.occupancy.kernel,
      topology.triangleKernel,
      topology.countKernel,
      topology.edgeKernel,
    ];
    await compileKernels(
      gpuRenderer,
      kernels.map(({ node }) => node),
    );
    return mesher;
  }

  /** Returns bounds that hold the whole shape. */
  async fitBounds(): Promise<Bounds> {
    const origin: Bounds = { min: [0, 0, 0], max: [0, 0, 0] };
    const radius = computeBoundingRadius(this.preset);
    const bounds = await this.shrinkBounds(expandBounds(origin, radius));
    const isEndless = getLongestSide(bounds) >= 2 * radius;
    return isEndless ? this.shrinkBounds(expandBounds(origin, ENDLESS_HALF_SIDE)) : bounds;
  }

  /** Returns the bounds to mesh, and the minimum thickness in the preset's units. */
  async resolveExtent({
    bounds,
    millimetres,
    minThickness,
  }: MeshOptions): Promise<{ bounds: Bounds; minThickness: number }> {
    const shapeBounds = bounds ?? (this.fittedBounds ??= await this.fitBounds());
    // The mesh is no larger than `shapeBounds` and its thickening, so it is scaled up by at least this much.
    const thickness = millimetres
      ? (minThickness * getLongestSide(shapeBounds)) / (millimetres - minThickness)
      : minThickness;
    return { bounds: bounds ?? expandBounds(shapeBounds, thickness / 2), minThickness: thickness };
  }

  /** `minThickness` is in the preset's units. */
  async createSurface(
    {
      bounds,
      resolution,
      minThickness,
      keepCavities,
      largestPiece,
    }: MeshOptions & { bounds: Bounds; resolution: number },
    onProgress?: ProgressCallback,
  ): Promise<Surface> {
    const grid = createCellGrid(bounds, resolution);
    assertPrecisionSuffices(bounds, grid);
    if (!isEqual(this.solidKind?.bounds, bounds)) this.solidKind = await this.classifySolid(bounds);
    const { isInverted, isSigned } = this.solidKind!;
    // An estimate that is never negative has its surface at a positive value, as it does on screen.
    const offset = isSigned ? 0 : getCellSize(grid) / 2 / getDistanceScale(this.preset);
    const bits = await this.sampler.sampleOccupancy(
      grid,
      { ...createSettings(bounds, grid, Math.max(offset, minThickness / 2)), isInverted },
      onProgress,
    );
    if (!bits.some(Boolean)) throw new InputError('the bounds hold no part of the shape: move or enlarge them');
    if (!keepCavities) fillCavities(bits, grid);
    if (largestPiece) keepLargestPiece(bits, grid);
    this.viewDistance.value = getLongestSide(bounds);
    return this.extractor.countSurface(grid, bits);
  }

  dispose(): void {
    this.resources.dispose();
  }

  private async shrinkBounds(outerBounds: Bounds): Promise<Bounds> {
    let bounds = outerBounds;
    for (let round = 0; round < FIT_ROUND_COUNT; round++) {
      const grid = createCellGrid(bounds, PROBE_RESOLUTION);
      // Every point is within one cell of a sample, so no part of the shape is missed.
      const bits = await this.sampler.sampleOccupancy(grid, createSettings(bounds, grid, getCellSize(grid)));
      const solidBounds = computeSolidBounds(bits, grid);
      if (!solidBounds && round > 0) break;
      if (!solidBounds) throw new InputError('no surface was found near the origin: give the bounds to mesh');
      bounds = expandBounds(solidBounds, getCellSize(grid));
    }
    return bounds;
  }

  private async classifySolid(bounds: Bounds): Promise<SolidKind> {
    const isInverted = this.preset.marching.side === 'inside' && (await this.isShapeCut(bounds));
    return { bounds, isInverted, isSigned: !isInverted && (await this.isEstimateSigned(bounds)) };
  }

  /** Whether the shape reaches a face of `bounds`. If it does not, its complement is only a box with a cavity. */
  private async isShapeCut(bounds: Bounds): Promise<boolean> {
    const grid = createCellGrid(bounds, PROBE_RESOLUTION);
    const bits = await this.sampler.sampleOccupancy(grid, createSettings(bounds, grid, getCellSize(grid) / 100));
    const solidBounds = computeSolidBounds(bits, grid);
    if (!solidBounds) return false;
    const getGap = (axis: 0 | 1 | 2): number =>
      Math.min(solidBounds.min[axis] - bounds.min[axis], bounds.max[axis] - solidBounds.max[axis]);
    return mapAxes(getGap).some((gap, axis) => gap < grid.spacing[axis]!);
  }

  private async isEstimateSigned(bounds: Bounds): Promise<boolean> {
    const grid = createCellGrid(bounds, PROBE_RESOLUTION);
    const countBelow = async (threshold: number): Promise<number> =>
      countSolidSamples(await this.sampler.sampleOccupancy(grid, createSettings(bounds, grid, threshold)));
    return (await countBelow(0)) > MIN_NEGATIVE_FRACTION * (await countBelow(getCellSize(grid) / 2));
  }
}

const getCellSize = ({ spacing }: Grid): number => Math.max(...spacing);

const createSettings = (bounds: Bounds, grid: Grid, threshold: number): SolidSettings => ({
  bounds,
  threshold,
  epsilon: threshold || getCellSize(grid) * 1e-3,
  isInverted: false,
});

function assertPrecisionSuffices({ min, max }: Bounds, { spacing }: Grid): void {
  const minSpacing = (F32_TOLERANCE * Math.max(...[...min, ...max].map(Math.abs))) / END_MARGIN;
  if (Math.min(...spacing) >= minSpacing) return;
  throw new InputError(
    `a cell of ${Math.min(...spacing).toPrecision(2)} is too small for 32-bit coordinates, which here allow ${minSpacing.toPrecision(2)}: enlarge the bounds or lower the resolution`,
  );
}
