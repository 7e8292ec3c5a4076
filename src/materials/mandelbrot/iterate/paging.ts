// Reads a reference orbit that is longer than its buffers. A page is one chunk. The page table is in the `points` buffer,
// with one element for each page: the index of its first point, and the number of its points that are present.
import { If, uint } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { GpuBuffer } from '../../gpu/buffer.ts';
import { createPixelKernel, type PixelKernel } from '../../gpu/kernel.ts';
import type { ReferenceBuffers } from './reference-buffers.ts';
import { INVALID_INDEX, type WorkQueue } from './work-queue.ts';

/** Returns a view of `buffers` whose shader methods go through the page table. */
export function createPagedReader(buffers: ReferenceBuffers): ReferenceBuffers {
  function locatePoint(pointIndex: Node<'uint'>): { address: Node<'uint'>; isPresent: Node<'bool'> } {
    const page = buffers.getPoint(buffers.pageTableStart.add(pointIndex.div(buffers.pagePoints)));
    const offset = pointIndex.mod(buffers.pagePoints);
    return { address: page.x.add(offset), isPresent: offset.lessThan(page.y) };
  }
  const overrides: Partial<ReferenceBuffers> = {
    isPaged: true,
    getPoint: (pointIndex) => buffers.getPoint(locatePoint(pointIndex).address),
    getFold: (pointIndex, foldCount, foldIndex) =>
      buffers.getFold(locatePoint(pointIndex).address, foldCount, foldIndex),
    isWaiting: (pointIndex) => buffers.isWaiting(pointIndex).or(locatePoint(pointIndex).isPresent.not()),
  };
  return Object.assign(Object.create(buffers), overrides);
}

/** One thread for each active pixel sets the element of `waitedPages` for its page to 1, if the pixel is waiting. */
export function createPageFaultPass(
  buffers: ReferenceBuffers,
  workQueue: WorkQueue,
  waitedPages: GpuBuffer<'uint'>,
): PixelKernel {
  const reader = createPagedReader(buffers);
  return createPixelKernel(
    'findPageFaults',
    (_, thread) => {
      const { front, back, pingPongIndex } = workQueue.getActivePixels();
      const header = workQueue.getSlotRows(pingPongIndex, workQueue.getSlotIndex(thread, front))[0]!.toVar();
      const isActive = thread.lessThan(front.add(back)).and(header.x.notEqual(INVALID_INDEX));
      If(isActive.and(reader.isWaiting(header.y)), () => {
        waitedPages.node.element(header.y.div(buffers.pagePoints)).assign(uint(1));
      });
    },
    [64, 1],
  );
}
