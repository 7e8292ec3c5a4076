import { threadTeamTasks } from '../bignum/wasm/thread-team.ts';
import { createEndlessZoom } from '../perturbation/finder/endless-zoom.ts';
import { findMinibrot } from '../perturbation/finder/find-minibrot.ts';
import { referenceTasks } from '../perturbation/tasks.ts';

/** Everything that runs off the main thread. A host's worker exposes this through comlink. */
export const workerTasks = { ...referenceTasks, ...threadTeamTasks, findMinibrot, createEndlessZoom };

export type WorkerTasks = typeof workerTasks;
