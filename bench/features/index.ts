import { printRow, printTableHeader } from '../table.ts';
import { measureInCommand, measureInLibrary } from './node.ts';
import { measureInPage } from './page.ts';
import { FEATURES, type Task } from './tasks.ts';

const MAX_WARM_UP_SCALE = 0.05;

/**
 * Each feature through each interface. `scales` lists multiples of the usual size. `names` selects features and
 * interfaces, and `firefox` among them opens the page in `$FIREFOX`.
 */
export async function benchFeatures(scales = '0.1,1,10', ...names: string[]): Promise<void> {
  const page = (task: Task): Promise<number | undefined> =>
    measureInPage(task, names.includes('firefox') ? 'firefox' : 'chromium');
  const interfaces = selectEntries({ page, command: measureInCommand, library: measureInLibrary }, names);
  const scaleValues = scales.split(',').map(Number);
  const warmUpScale = Math.min(MAX_WARM_UP_SCALE, Math.min(...scaleValues) / 2);
  console.log(`Seconds, at ${scales.replaceAll(',', ' / ')} times the usual size:\n`);
  printTableHeader(['feature', ...interfaces.map(([name]) => name)]);
  for (const [name, createTask] of selectEntries(FEATURES, names)) {
    const cells = [];
    for (const [, measureTask] of interfaces) {
      const times = [];
      for (const scale of scaleValues) times.push(await measureTask(createTask(scale), createTask(warmUpScale)));
      cells.push(times.map((seconds) => seconds?.toFixed(2) ?? '–').join(' / '));
    }
    printRow([name, ...cells]);
  }
}

/** Returns the entries whose keys are in `names`, or all if none is. */
function selectEntries<Value>(record: Record<string, Value>, names: string[]): [string, Value][] {
  const entries = Object.entries(record);
  const selected = entries.filter(([key]) => names.includes(key));
  return selected.length > 0 ? selected : entries;
}
