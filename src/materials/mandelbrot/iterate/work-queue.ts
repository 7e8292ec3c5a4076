import { atomicStore, uint, uniform, uvec4 } from 'three/tsl';
import type { ComputeNode, Node, WebGPURenderer } from 'three/webgpu';
import { GpuBuffer } from '../../gpu/buffer.ts';
import { createKernel } from '../../gpu/kernel.ts';
import { ResourceStack } from '../../gpu/resource-stack.ts';
import { addAtomic, loadAtomic, maxInt, minInt } from '../../tsl/integer-math.ts';
import { PIXEL_ROWS } from './pixel-state.ts';

const COUNTERS = ['queued', 'dequeued', 'front', 'back', 'waiting', 'work', 'allowedRounds'] as const;

/**
 * `queued` results were enqueued, and `dequeued` of them have been started. The last dispatch left `front + back`
 * pixels active, of which `waiting` need a longer reference orbit. `work` sums the rounds of one thread in every
 * `WORK_SAMPLING`.
 */
export type Counters = Record<(typeof COUNTERS)[number], number>;

export const WORK_SAMPLING = 61;

/** The result index of an active pixel that has been discarded. */
export const INVALID_INDEX = 2 ** 32 - 1;

/** The plan takes two rows. The rest keep the pool aligned to 128 bytes. */
const PLAN_ROWS = 8;

/** The first dispatches are short, because most pixels finish early and their threads would idle within the warp. */
export const INITIAL_ROUNDS = 8;
/** Bounds the latency of a dispatch with few threads, whose rounds execute serially. */
export const MAX_ROUNDS = 512;

/**
 * The work of one dispatch. Threads take the active pixels at the pool's front and back, then new ones from the queue.
 */
export interface DispatchPlan {
  front: Node<'uint'>;
  back: Node<'uint'>;
  newCount: Node<'uint'>;
  firstNewIndex: Node<'uint'>;
  /** The half of the pool to read. The other half is written. */
  pingPongIndex: Node<'uint'>;
  rounds: Node<'uint'>;
}

/**
 * The queue of results to compute, and the double-buffered pool of pixels that stay active between dispatches. Each
 * dispatch compacts its active pixels into the other half of the pool, with those that iterate directly at the back, to
 * limit warp divergence. The counters are on the GPU, so many dispatches run per readback.
 */
export class WorkQueue {
  readonly queue: GpuBuffer<'uint'>;
  /** Writes the `DispatchPlan`. It must precede each dispatch of the iterate kernel. */
  readonly planPass: ComputeNode;
  /** The thread count up to which a dispatch dequeues new pixels, and its total rounds over all threads. */
  readonly width = uniform(0, 'uint');
  readonly work = uniform(0, 'uint');
  readonly capacity = uniform(0, 'uint');
  private readonly resources = new ResourceStack();
  /** The `DispatchPlan`, then the pool. They share a buffer because the iterate kernel has no binding to spare. */
  private readonly pixels: GpuBuffer<'uvec4'>;
  private readonly counters: GpuBuffer<'uint'>;

  constructor(gpuRenderer: WebGPURenderer) {
    this.queue = this.resources.add(new GpuBuffer(gpuRenderer, 'uint'));
    this.pixels = this.resources.add(new GpuBuffer(gpuRenderer, 'uvec4'));
    this.counters = this.resources.add(new GpuBuffer(gpuRenderer, 'uint', COUNTERS.length));
    this.counters.node.toAtomic();
    this.planPass = this.resources.add(createKernel('planDispatch', [1], () => this.planDispatch()));
    this.planPass.dispatchSize = [1, 1, 1];
  }

  /** Above 2²² results the pool is halved, which keeps a 3840×2160 viewport under 600 MB. So it is if a pixel has extra rows. */
  resize(resultCount: number, rowCount: number = PIXEL_ROWS): void {
    this.capacity.value = Math.min(resultCount, resultCount > 2 ** 22 || rowCount > PIXEL_ROWS ? 2 ** 19 : 2 ** 20);
    this.queue.resize(resultCount);
    this.pixels.resize(PLAN_ROWS + 2 * rowCount * this.capacity.value);
  }

  /** Empties the queue, and also the pool unless `keepsPixels`. */
  restart(keepsPixels: boolean): void {
    this.counters.write(new Uint32Array(keepsPixels ? COUNTERS.indexOf('front') : COUNTERS.length));
    this.counters.write(Uint32Array.of(INITIAL_ROUNDS), COUNTERS.indexOf('allowedRounds'));
  }

  /** Reads the counters, and resets `work` to 0. */
  async read(): Promise<Counters> {
    const pendingRead = this.counters.read();
    this.counters.write(Uint32Array.of(0), COUNTERS.indexOf('work'));
    const values = new Uint32Array(await pendingRead);
    return Object.fromEntries(COUNTERS.map((name, index) => [name, values[index]])) as Counters;
  }

  dispose(): void {
    this.resources.dispose();
  }

  // The remaining methods emit shader code.

  /** Atomically adds `amount` to a counter, and returns its previous value. */
  add(name: keyof Counters, amount: Node<'uint'> = uint(1)): Node<'uint'> {
    return addAtomic(this.getCounter(name), amount).toVar();
  }

  enqueue(index: Node<'uint'>): void {
    this.queue.node.element(this.add('queued')).assign(index);
  }

  getDispatchPlan(): DispatchPlan {
    const [counts, schedule] = [this.pixels.node.element(0).toVar(), this.pixels.node.element(1).toVar()];
    return {
      front: counts.x,
      back: counts.y,
      newCount: counts.z,
      firstNewIndex: counts.w,
      pingPongIndex: schedule.x,
      rounds: schedule.y,
    };
  }

  /** Returns the location of the pixels that the last dispatch left active. */
  getActivePixels(): Pick<DispatchPlan, 'front' | 'back' | 'pingPongIndex'> {
    return {
      front: this.loadCounter('front'),
      back: this.loadCounter('back'),
      pingPongIndex: this.getDispatchPlan().pingPongIndex.bitXor(1).toVar(),
    };
  }

  /**
   * Returns the rows of the pixel in `slot`. The layout is structure-of-arrays, so adjacent threads' loads coalesce.
   */
  getSlotRows(pingPongIndex: Node<'uint'>, slot: Node<'uint'>, rowCount: number = PIXEL_ROWS): Node<'uvec4'>[] {
    return Array.from({ length: rowCount }, (_, row) =>
      this.pixels.node.element(
        pingPongIndex
          .add(2 * row)
          .mul(this.capacity)
          .add(slot)
          .add(PLAN_ROWS),
      ),
    );
  }

  /** Returns the slot of active pixel number `thread`, given that `front` pixels are at the front. */
  getSlotIndex(thread: Node<'uint'>, front: Node<'uint'>): Node<'uint'> {
    return thread
      .lessThan(front)
      .select(thread, this.getBackSlot(thread.sub(front)))
      .toVar();
  }

  getBackSlot(offset: Node<'uint'>): Node<'uint'> {
    return this.capacity.sub(1).sub(offset);
  }

  private planDispatch(): void {
    const [front, back, dequeuedCount, allowedRounds] = [
      this.loadCounter('front'),
      this.loadCounter('back'),
      this.loadCounter('dequeued'),
      this.loadCounter('allowedRounds'),
    ];
    const activeCount = front.add(back).toVar();
    const queuedCount = this.loadCounter('queued').sub(dequeuedCount).toVar();
    const newCount = minInt(maxInt<Node<'uint'>>(this.width, activeCount).sub(activeCount), queuedCount).toVar();
    const threadCount = maxInt(activeCount.add(newCount), uint(1));
    const rounds = minInt(maxInt(this.work.div(threadCount), uint(1)), allowedRounds).toVar();
    const pingPongIndex = this.pixels.node.element(1).x.bitXor(1).toVar();
    this.pixels.node.element(0).assign(uvec4(front, back, newCount, dequeuedCount));
    this.pixels.node.element(1).assign(uvec4(pingPongIndex, rounds, uint(0), uint(0)));

    for (const name of ['front', 'back', 'waiting'] as const) atomicStore(this.getCounter(name), uint(0));
    atomicStore(this.getCounter('dequeued'), dequeuedCount.add(newCount));
    const isDraining = newCount.equal(queuedCount).or(newCount.mul(4).lessThan(activeCount));
    atomicStore(
      this.getCounter('allowedRounds'),
      minInt(isDraining.select(allowedRounds.mul(3), allowedRounds), uint(MAX_ROUNDS)),
    );
  }

  private getCounter(name: keyof Counters): Node<'uint'> {
    return this.counters.node.element(COUNTERS.indexOf(name));
  }

  private loadCounter(name: keyof Counters): Node<'uint'> {
    return loadAtomic(this.getCounter(name)).toVar();
  }
}
