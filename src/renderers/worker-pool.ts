import { wrap, type Remote } from 'comlink';
import type { WorkerHandle } from './host.ts';

interface PoolWorker<Tasks> {
  handle: WorkerHandle;
  tasks: Remote<Tasks>;
  /** The `reject` function of each call that has not settled. */
  pendingCalls: Set<(reason: unknown) => void>;
}

/**
 * Up to `size` threads that expose `Tasks` through comlink. Each starts on its first call and then stays alive. When one
 * fails, its pending calls are rejected, and the next call starts a replacement.
 */
export class WorkerPool<Tasks> {
  size: number;
  private readonly workers = new Map<number, PoolWorker<Tasks>>();
  private readonly disposeController = new AbortController();
  private readonly startWorker: () => WorkerHandle;

  constructor(startWorker: () => WorkerHandle, size: number) {
    this.startWorker = startWorker;
    this.size = size;
  }

  /** Starts the first `count` threads, unless they are running, ahead of their first calls. */
  startThreads(count: number = this.size): void {
    for (let index = 0; index < count; index++) this.getWorker(index);
  }

  /** Runs `call` on the least busy thread. Calls with the same `workerIndex` reach the same thread, in order. */
  run<Result>(call: (tasks: Remote<Tasks>) => Promise<Result>, workerIndex = this.findLeastBusy()): Promise<Result> {
    return new Promise((resolve, reject) => {
      const { tasks, pendingCalls } = this.getWorker(workerIndex % this.size);
      const result = call(tasks);
      pendingCalls.add(reject);
      result.finally(() => pendingCalls.delete(reject)).then(resolve, reject);
    });
  }

  /** Terminates the threads, and rejects pending and later calls with `reason`, by default an `AbortError`. */
  dispose(reason?: unknown): void {
    this.disposeController.abort(reason);
    for (const index of this.workers.keys()) this.terminateWorker(index, this.disposeController.signal.reason);
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  /** Among idle threads this is the first, so that no thread starts while a running one is idle. */
  private findLeastBusy(): number {
    const callCounts = Array.from({ length: this.size }, (_, index) => this.workers.get(index)?.pendingCalls.size ?? 0);
    return callCounts.indexOf(Math.min(...callCounts));
  }

  private getWorker(index: number): PoolWorker<Tasks> {
    this.disposeController.signal.throwIfAborted();
    if (!this.workers.has(index)) {
      const handle = this.startWorker();
      this.workers.set(index, { handle, tasks: wrap(handle.endpoint), pendingCalls: new Set() });
      handle.onFailure((message) => {
        if (this.workers.get(index)?.handle !== handle) return;
        this.terminateWorker(index, new Error(`a worker thread failed: ${message}`));
      });
    }
    return this.workers.get(index)!;
  }

  private terminateWorker(index: number, reason: unknown): void {
    const { handle, pendingCalls } = this.workers.get(index)!;
    this.workers.delete(index);
    handle.terminate();
    for (const reject of pendingCalls) reject(reason);
  }
}
