// State that a loop has only if a formula file reads it. The names are those in `m3f/record.ts`.
import type { Formula3D } from '../formula.ts';
import type { Bool, Operations, Real, Vector } from '../operations.ts';

interface InitialValues {
  point: Vector;
  isJulia: Bool;
  julia: Vector;
  iterations: Real;
}

/** The initial value of each name in the `extraState` of `formulas`. */
export function createExtraState(
  { real, select }: Operations,
  formulas: Pick<Formula3D, 'extraState' | 'fields'>[],
  { point, isJulia, julia, iterations }: InitialValues,
): Record<string, Real> | undefined {
  const names = formulas.flatMap(({ extraState = [] }) => extraState);
  if (names.length === 0) return undefined;
  const c = select(isJulia, julia, point);
  // A formula file initialises the varying scale where `first` is 0, which a built-in formula with `vary` has done.
  const firstUser = formulas.find(({ fields, extraState }) => 'vary' in fields || extraState?.includes('first'));
  const values: Record<string, Real> = {
    px: point.x,
    py: point.y,
    pz: point.z,
    cx: c.x,
    cy: c.y,
    cz: c.z,
    first: real(firstUser?.fields.vary ? 1 : 0),
    julia: select(isJulia, real(-1), real(0)),
    maxIterations: iterations,
  };
  return Object.fromEntries(names.map((name) => [name, values[name] ?? real(0)]));
}
