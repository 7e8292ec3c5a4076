import { proxy } from 'comlink';
import { computeLog2 } from '../../bignum/decimal.ts';
import type { Host } from '../host.ts';
import { ThreadTeamPool } from '../thread-team-pool.ts';
import type { FinderProgress, Minibrot, MinibrotRequest } from '../../perturbation/finder/find-minibrot.ts';

/** Runs `findMinibrot` in a dedicated worker, which `signal` terminates. */
export async function searchForMinibrot(
  host: Pick<Host, 'startWorker'>,
  request: MinibrotRequest,
  signal: AbortSignal,
  onProgress: (progress: FinderProgress) => void,
): Promise<Minibrot | undefined> {
  signal.throwIfAborted();
  using pool = new ThreadTeamPool(host);
  // A minibrot is about twice as deep as the view in which it is found.
  pool.startHelpers(-2 * computeLog2(request.radius));
  signal.addEventListener('abort', () => pool.dispose(signal.reason));
  return await pool.run((tasks) => tasks.findMinibrot(request, proxy(onProgress)));
}
