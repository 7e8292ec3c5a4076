import { parentPort } from 'node:worker_threads';
import { expose } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter.mjs';
import { workerTasks } from '../../renderers/worker-tasks.ts';

expose(workerTasks, nodeEndpoint(parentPort!));
