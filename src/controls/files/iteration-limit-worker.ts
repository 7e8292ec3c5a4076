import '../../platform/browser/polyfills.ts';
import { expose } from 'comlink';
import { getExportIterations } from '../../formats/locations/exportable.ts';

const tasks = { getExportIterations };

export type IterationLimitTasks = typeof tasks;

expose(tasks);
