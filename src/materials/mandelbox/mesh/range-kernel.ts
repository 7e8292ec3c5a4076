import { globalId, If, uniform } from 'three/tsl';
import type { ComputeNode, Node } from 'three/webgpu';
import { createKernel } from '../../gpu/kernel.ts';

const GROUP_SIZE = 128;

/** WebGPU's default limit is 65,535 workgroups on an axis. */
export const MAX_RANGE_LENGTH = 65_535 * GROUP_SIZE;

export interface RangeKernel {
  readonly node: ComputeNode;
  /** Sets the dispatch to cover `count` indices from `first`, and returns the node to pass to `compute`. */
  withRange(first: number, count: number): ComputeNode;
  dispose(): void;
}

/** Creates a pass with one thread per index of a range. */
export function createRangeKernel(name: string, body: (index: Node<'uint'>) => void): RangeKernel {
  const [firstIndex, indexCount] = [uniform(0, 'uint'), uniform(0, 'uint')];
  const node = createKernel(name, [GROUP_SIZE], () => {
    If(globalId.x.lessThan(indexCount), () => body(globalId.x.add(firstIndex).toConst()));
  });
  return {
    node,
    withRange(first, count) {
      [firstIndex.value, indexCount.value] = [first, count];
      node.dispatchSize = [Math.ceil(count / GROUP_SIZE), 1, 1];
      return node;
    },
    dispose: () => node.dispose(),
  };
}
