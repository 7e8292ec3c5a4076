import { useEffect, useRef, useState } from 'react';
import { showError } from '../../../state/notifications.ts';

type TaskState<Progress, Result> = { isDone: false; progress?: Progress } | { isDone: true; result: Result };

type TaskFunction<Progress, Result> = (
  signal: AbortSignal,
  onProgress: (progress: Progress) => void,
) => Promise<Result>;

interface AsyncTask<Progress, Result> {
  state?: TaskState<Progress, Result>;
  /** Aborts the previous task. An error is shown as a notification. */
  start(runTask: TaskFunction<Progress, Result>): Promise<void>;
  /** Aborts the task, or discards its result. */
  close(): void;
}

/** Runs one cancellable task at a time and exposes its state. Unmounting aborts the task. */
export function useAsyncTask<Progress, Result>(): AsyncTask<Progress, Result> {
  const [state, setState] = useState<TaskState<Progress, Result>>();
  const abortControllerRef = useRef<AbortController>(undefined);
  useEffect(() => () => abortControllerRef.current?.abort(), []);

  return {
    state,
    async start(runTask) {
      abortControllerRef.current?.abort();
      const controller = (abortControllerRef.current = new AbortController());
      const updateState = (next: typeof state): void => void (controller.signal.aborted || setState(next));
      updateState({ isDone: false });
      try {
        updateState({
          isDone: true,
          result: await runTask(controller.signal, (progress) => updateState({ isDone: false, progress })),
        });
      } catch (error) {
        updateState(undefined);
        showError(error);
      }
      // A late progress callback must not overwrite the result.
      controller.abort();
    },
    close() {
      abortControllerRef.current?.abort();
      setState(undefined);
    },
  };
}
