import type { Operations, Value, Variable } from '../operations.ts';

/** One variable per field of a loop's state. The shader compiler eliminates those that no formula uses. */
export function createStateVariable<State extends Partial<Record<keyof State, Value>>>(
  { variable }: Operations,
  initial: State,
): { get(): State; set(change: Partial<State>): void } {
  const names = Object.keys(initial) as (keyof State)[];
  const variables: Variable<Value>[] = names.map((name) => variable(initial[name]!));
  return {
    get() {
      const state: Partial<Record<keyof State, Value>> = {};
      for (const [index, name] of names.entries()) state[name] = variables[index]!.get();
      return state as State;
    },
    set(change) {
      for (const [index, name] of names.entries()) if (change[name]) variables[index]!.set(change[name]);
    },
  };
}
