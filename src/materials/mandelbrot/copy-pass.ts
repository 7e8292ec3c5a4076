import { globalId, If, uint, uniform, uvec2, uvec4, vec2 } from 'three/tsl';
import { Vector2, type ComputeNode, type Node } from 'three/webgpu';
import type { Size } from '../../math/geometry.ts';
import { computeDeterminant, type Matrix2, type Vector2 as Pair } from '../../math/matrix2.ts';
import { floatToBits, bitsToFloat } from '../tsl/bits.ts';
import type { GpuBuffer } from '../gpu/buffer.ts';
import { createKernel, createPixelKernel } from '../gpu/kernel.ts';
import { ResourceStack } from '../gpu/resource-stack.ts';
import { SampleGrid } from './sample-grid.ts';
import { INVALID_INDEX, type WorkQueue } from './iterate/work-queue.ts';
import { PROBE, PROBE_COUNT } from '../../perturbation/probe.ts';
import {
  ACTIVE_FLAG,
  PixelStatus,
  getPixelStatus,
  packOutOfIterations,
  PLACEHOLDER_FLAG,
  getIterationCount,
} from './result.ts';

/** The affine map from the cells of a new view to those of the previous view. */
export interface Reprojection {
  /** previous = matrix·new + offset, in cells from the top left. */
  matrix: Matrix2;
  offset: Pair;
  /**
   * If true, a cell whose centre coincides with a previous cell's reuses its result. All other copies are placeholders.
   */
  isExact: boolean;
  keepsProbe: boolean;
  /** Whether active pixels resume from their stored state. Requires an exact translation by whole cells. */
  keepsActivePixels: boolean;
}

export interface CopyBindings {
  grid: SampleGrid;
  workQueue: WorkQueue;
  limit: Node<'uint'>;
  results: GpuBuffer<'uvec4'>;
  /** The back buffer, which holds the results of the previous view. */
  previous: GpuBuffer<'uvec4'>;
  statistics: GpuBuffer<'vec4'>;
  previousStatistics: GpuBuffer<'vec4'>;
}

export interface CopyPasses {
  previousGrid: SampleGrid;
  /** `clear` and `copy` each fill `results` and enqueue every result that is not final. */
  clear(cells: Size): ComputeNode[];
  copy(cells: Size, reprojection: Reprojection): ComputeNode[];
  dispose(): void;
}

/** Gives warps of 8 × 4 cells, which stay adjacent in the queue. */
const WORKGROUP_SIZE = [8, 8] as const;
const PAN_WORKGROUP_SIZE = 64;

/** Creates the passes that initialise a view: a clear, and one copy for pans, zooms and changes of iteration limit. */
export function createCopyPasses({
  grid,
  workQueue,
  limit,
  results,
  previous,
  statistics,
  previousStatistics,
}: CopyBindings): CopyPasses {
  const previousGrid = new SampleGrid();
  const [columnStep, rowStep, offset] = [uniform(new Vector2()), uniform(new Vector2()), uniform(new Vector2())];
  const [distanceScale, isExact, keepsProbe, hasStatistics] = [uniform(1), uniform(0), uniform(0), uniform(0)];

  function clear(index: Node<'uint'>): void {
    results.node.element(index).assign(uvec4(0));
    workQueue.enqueue(index);
  }

  function copy(index: Node<'uint'>, previousIndex: Node<'uint'>, isSamePoint: Node<'bool'>): void {
    const old = previous.readOnly.element(previousIndex).toVar();
    const status = getPixelStatus(old).toVar();
    const isActive = isSamePoint.and(old.y.bitAnd(ACTIVE_FLAG).notEqual(0)).toVar();
    const isLimitRaised = status.equal(PixelStatus.outOfIterations).and(old.x.lessThan(limit));
    const isFinal = isSamePoint
      .and(status.notEqual(PixelStatus.pending))
      .and(old.y.bitAnd(PLACEHOLDER_FLAG).equal(0))
      .and(isLimitRaised.not())
      .toVar();
    const result = uvec4(
      old.x,
      old.y.bitAnd(~ACTIVE_FLAG >>> 0),
      floatToBits(bitsToFloat(old.z).mul(distanceScale)),
      old.w,
    ).toVar();
    If(isFinal.not(), () => {
      result.y.assign(result.y.bitOr(PLACEHOLDER_FLAG));
      If(isActive.not(), () => workQueue.enqueue(index));
    }).ElseIf(getIterationCount(old).greaterThan(limit), () => void result.assign(packOutOfIterations(limit)));
    results.node.element(index).assign(result);
    If(
      hasStatistics.notEqual(0),
      () => void statistics.node.element(index).assign(previousStatistics.readOnly.element(previousIndex)),
    );
  }

  const resources = new ResourceStack();
  const clearProbe = resources.add(createPixelKernel('clearProbe', (_, index) => clear(index), WORKGROUP_SIZE));
  const clearCells = resources.add(
    createPixelKernel('clear', (cell) => clear(grid.getCellIndex(cell).toVar()), WORKGROUP_SIZE),
  );
  const copyProbe = resources.add(
    createPixelKernel('copyProbe', (_, index) => copy(index, index, keepsProbe.notEqual(0)), WORKGROUP_SIZE),
  );
  const copyCells = resources.add(
    createPixelKernel(
      'copy',
      (cell) => {
        const position = columnStep.mul(cell.x.toFloat()).add(rowStep.mul(cell.y.toFloat())).add(offset).toVar();
        const nearest = position.add(0.5).floor().clamp(vec2(0), vec2(previousGrid.size).sub(1)).toVar();
        const isSamePoint = isExact.notEqual(0).and(nearest.x.equal(position.x)).and(nearest.y.equal(position.y));
        copy(grid.getCellIndex(cell).toVar(), previousGrid.getCellIndex(uvec2(nearest)), isSamePoint.toVar());
      },
      WORKGROUP_SIZE,
    ),
  );

  // One thread per active pixel translates its result index, and flags its previous result so that the copy does not
  // enqueue it again.
  const panActivePixels = resources.add(
    createKernel('panActivePixels', [PAN_WORKGROUP_SIZE], () => {
      const { front, back, pingPongIndex } = workQueue.getActivePixels();
      If(globalId.x.lessThan(front.add(back)), () => {
        const index = workQueue.getSlotRows(pingPongIndex, workQueue.getSlotIndex(globalId.x, front))[0]!.x;
        const old = index.toVar();
        const newIndex = keepsProbe.notEqual(0).select(old, uint(INVALID_INDEX)).toVar();
        If(old.greaterThanEqual(PROBE_COUNT), () => {
          const cell = vec2(previousGrid.getCell(old)).sub(offset).toVar();
          const isInside = cell.x
            .min(cell.y)
            .greaterThanEqual(0)
            .and(cell.x.lessThan(grid.size.x.toFloat()))
            .and(cell.y.lessThan(grid.size.y.toFloat()));
          newIndex.assign(
            isInside.and(old.notEqual(INVALID_INDEX)).select(grid.getCellIndex(uvec2(cell)), uint(INVALID_INDEX)),
          );
        });
        If(newIndex.notEqual(INVALID_INDEX), () => {
          const flags = previous.node.element(old).y;
          flags.assign(flags.bitOr(ACTIVE_FLAG));
        });
        index.assign(newIndex);
      });
    }),
  );

  return {
    previousGrid,
    clear: (cells) => [clearProbe.withDispatchSize(PROBE), clearCells.withDispatchSize(cells)],
    copy(cells, reprojection) {
      const [xx, xy, yx, yy] = reprojection.matrix;
      columnStep.value.set(xx, yx);
      rowStep.value.set(xy, yy);
      offset.value.fromArray(reprojection.offset);
      distanceScale.value = Math.abs(computeDeterminant(reprojection.matrix)) ** -0.5;
      isExact.value = Number(reprojection.isExact);
      keepsProbe.value = Number(reprojection.keepsProbe);
      hasStatistics.value = Number(
        statistics.length === results.length && previousStatistics.length === previous.length,
      );
      panActivePixels.dispatchSize = [Math.ceil(workQueue.capacity.value / PAN_WORKGROUP_SIZE), 1, 1];
      return [
        ...(reprojection.keepsActivePixels ? [panActivePixels] : []),
        copyProbe.withDispatchSize(PROBE),
        copyCells.withDispatchSize(cells),
      ];
    },
    dispose: () => resources.dispose(),
  };
}
