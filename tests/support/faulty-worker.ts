// A worker thread with a task for each way that a call can end.
import { parentPort, threadId } from 'node:worker_threads';
import { expose } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter.mjs';

const neverSettle = () => new Promise(() => {});

const tasks = {
  getThreadId: () => threadId,
  neverSettle,
  throwError() {
    throw new Error('thrown by the task');
  },
  crash() {
    setImmediate(tasks.throwError);
    return neverSettle();
  },
  exit: () => process.exit(3),
};

expose(tasks, nodeEndpoint(parentPort));
