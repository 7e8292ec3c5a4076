import { transfer } from 'comlink';
import { HAS_SHARED_MEMORY, HELPER_COUNT, MIN_PARALLEL_BITS } from '../bignum/wasm/thread-team.ts';
import type { Host } from './host.ts';
import { WorkerPool } from './worker-pool.ts';
import type { WorkerTasks } from './worker-tasks.ts';

/** Helpers spin while they wait, so each needs a physical core, and some must remain for the page and the tables. */
const MIN_LOGICAL_CORES = 8;

/** One thread for arbitrary-precision work, which shares each large product with helper threads. */
export class ThreadTeamPool extends WorkerPool<WorkerTasks> {
  private readonly helpers: WorkerPool<WorkerTasks>;
  private hasHelpers = false;

  constructor(host: Pick<Host, 'startWorker'>) {
    super(() => host.startWorker(), 1);
    this.helpers = new WorkerPool(() => host.startWorker(), HELPER_COUNT);
  }

  /** Starts the helpers if products of `bits` bits gain from them. No result depends on them, or waits for them. */
  startHelpers(bits: number): void {
    const canRunHelpers = HAS_SHARED_MEMORY && navigator.hardwareConcurrency >= MIN_LOGICAL_CORES;
    if (this.hasHelpers || !canRunHelpers || bits < MIN_PARALLEL_BITS) return;
    this.hasHelpers = true;
    const channels = Array.from({ length: HELPER_COUNT }, () => new MessageChannel());
    const leaderPorts = channels.map(({ port1 }) => port1);
    void Promise.allSettled([
      this.run((tasks) => tasks.connectHelpers(transfer(leaderPorts, leaderPorts))),
      ...channels.map(({ port2 }, index) =>
        this.helpers.run((tasks) => tasks.serveLeader(transfer(port2, [port2])), index),
      ),
    ]);
  }

  override dispose(reason?: unknown): void {
    super.dispose(reason);
    this.helpers.dispose(reason);
  }
}
