import { localId, Loop, workgroupBarrier } from 'three/tsl';
import { WorkgroupInfoNode, type Node, type NodeBuilder } from 'three/webgpu';

type ElementType = 'float' | 'uint' | 'vec2' | 'vec4';

interface WorkgroupArray<Type> {
  element(index: Node | number): Node<Type>;
}

const arrayIndicesByBuilder = new WeakMap<NodeBuilder, Map<Node, number>>();

/**
 * Numbers the arrays within each shader. three names one after its node id, so that a rebuilt shader has different
 * source and misses the driver's caches.
 */
class WorkgroupArrayNode extends WorkgroupInfoNode {
  override generate(builder: NodeBuilder): ReturnType<Node['generate']> {
    const indices = arrayIndicesByBuilder.getOrInsertComputed(builder, () => new Map());
    this.name = `WorkgroupArray_${indices.getOrInsert(this, indices.size)}`;
    return super.generate(builder);
  }
}

/** A `var<workgroup>` array, with the `element` method that three's declarations omit. */
export const createWorkgroupArray = <Type extends ElementType>(type: Type, length: number): WorkgroupArray<Type> =>
  new WorkgroupArrayNode('Workgroup', type, length) as unknown as WorkgroupArray<Type>;

/** An atomic `var<workgroup>` counter, which starts at 0. */
export const createWorkgroupCounter = (): Node<'uint'> =>
  (new WorkgroupArrayNode('Workgroup', 'uint', 1).toAtomic() as unknown as WorkgroupArray<'uint'>).element(0);

/** Replaces each thread's variable `value` with the reduction by `combine` of the values of all threads. */
export type Reduce = <Type extends ElementType>(
  type: Type,
  value: Node<Type>,
  combine: (a: Node<Type>, b: Node<Type>) => Node<Type>,
) => void;

/** three declares `assign` per node type, so a generic node lacks it. */
const assignNode = <Type>(variable: Node<Type>, value: Node<Type>): void =>
  void (variable as unknown as Node<'float'>).assign(value as unknown as Node<'float'>);

/** Returns the reduction over a one-dimensional workgroup of `threadCount` threads. */
export const createWorkgroupReduce =
  (threadCount: number): Reduce =>
  (type, value, combine) => {
    const shared = createWorkgroupArray(type, threadCount);
    assignNode(shared.element(localId.x), value);
    workgroupBarrier();
    assignNode(value, shared.element(0));
    Loop({ start: 1, end: threadCount }, ({ i: thread }) => assignNode(value, combine(value, shared.element(thread))));
  };
