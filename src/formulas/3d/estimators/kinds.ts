// The table of distance estimators. A formula names its row with `kind`.

export interface EstimatorTraits {
  /**
   * `derivative` divides |v| by a running derivative, and `box` multiplies that by a factor that depends on the scale.
   * `numeric` uses finite differences. In `difs`, each shape returns a distance. An escape-time transform has no
   * method.
   */
  method?: 'derivative' | 'box' | 'numeric' | 'difs';
  dimensions: 3 | 4;
  /** A transform does not affect the estimator or count as an iteration. */
  isTransform: boolean;
}

const estimatorKinds = {
  analytic: { method: 'derivative', dimensions: 3, isTransform: false },
  analytic4d: { method: 'derivative', dimensions: 4, isTransform: false },
  box: { method: 'box', dimensions: 3, isTransform: false },
  box4d: { method: 'box', dimensions: 4, isTransform: false },
  numeric: { method: 'numeric', dimensions: 3, isTransform: false },
  numeric4d: { method: 'numeric', dimensions: 4, isTransform: false },
  transform: { dimensions: 3, isTransform: true },
  difs: { method: 'difs', dimensions: 3, isTransform: false },
  difsTransform: { method: 'difs', dimensions: 3, isTransform: true },
} satisfies Record<string, EstimatorTraits>;

export type EstimatorKind = keyof typeof estimatorKinds;

export const getEstimatorTraits = ({ kind }: { kind: EstimatorKind }): EstimatorTraits => estimatorKinds[kind];

/** The kind of an escape-time loop that has formulas of the kinds `a` and `b`, by Mandelbulb3D's rules. */
export function mergeKinds(a: EstimatorKind, b: EstimatorKind): EstimatorKind {
  if (a === b || b === 'analytic4d') return a;
  if (a === 'analytic4d') return b;
  const pair = [estimatorKinds[a], estimatorKinds[b]] as EstimatorTraits[];
  if (pair.every(({ method }) => method !== 'numeric')) return 'analytic';
  return pair.every(({ dimensions }) => dimensions === 4) ? 'numeric4d' : 'numeric';
}
