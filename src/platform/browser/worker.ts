import './polyfills.ts';
import { expose } from 'comlink';
import { workerTasks } from '../../renderers/worker-tasks.ts';

expose(workerTasks);
