import { clamp } from 'es-toolkit';
import type { Host } from '../host.ts';
import { ThreadTeamPool } from '../thread-team-pool.ts';
import { WorkerPool } from '../worker-pool.ts';
import type { WorkerTasks } from '../worker-tasks.ts';

const MAX_BUILDER_COUNT = 4;

/** The threads that compute reference orbits. Each starts when it is first needed. */
export class ReferenceWorkers {
  /** Runs the serial stage. */
  readonly tracer: ThreadTeamPool;
  /** Turn traces into chunks, in any order. */
  readonly builders: WorkerPool<WorkerTasks>;

  constructor(host: Pick<Host, 'startWorker'>) {
    this.tracer = new ThreadTeamPool(host);
    this.builders = new WorkerPool(
      () => host.startWorker(),
      clamp(navigator.hardwareConcurrency, 1, MAX_BUILDER_COUNT),
    );
  }

  dispose(): void {
    this.tracer.dispose();
    this.builders.dispose();
  }
}
