import type { Bool, Operations, Real } from '../operations.ts';

/** `Operations.repeat` with one branch per step, after `body`. It is faster for the short runs of a slot. */
export function repeatSteps({ variable, when, repeatUntil }: Operations, count: Real, body: () => Bool | void): void {
  when(count.greaterThan(0), () => {
    const remainingCount = variable(count);
    repeatUntil(() => {
      const hasEnded = body();
      remainingCount.set(remainingCount.get().sub(1));
      const isLast = remainingCount.get().greaterThan(0).not();
      return hasEnded ? hasEnded.or(isLast) : isLast;
    });
  });
}
