import { retry } from 'es-toolkit';

/** After a device loss, WebGPU is unavailable until the driver has restarted. */
const RETRY_OPTIONS = { retries: 5, delay: 1000 };

/** Calls `request` until it resolves to a value, for as long as a driver takes to restart. Rejects only on an abort. */
export function retryDeviceRequest<Result>(
  request: () => Promise<Result | undefined>,
  signal?: AbortSignal,
): Promise<Result | undefined> {
  const requireResult = async (): Promise<Result> =>
    (await request()) ?? Promise.reject(new Error('no WebGPU adapter'));
  return retry(requireResult, { ...RETRY_OPTIONS, signal }).catch(() => void signal?.throwIfAborted());
}
