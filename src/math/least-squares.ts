// Levenberg-Marquardt minimisation with box constraints and a quadratic prior.
import { clamp } from 'es-toolkit';

export interface Unknown {
  /** The starting value, and the mean of the prior. */
  initial: number;
  min: number;
  max: number;
  /** The cost of a value is this times its squared difference from `initial`. Must be positive. */
  priorWeight: number;
}

export interface LeastSquaresProblem {
  unknowns: Unknown[];
  computeResiduals(values: number[]): Float64Array;
  /** Returns the derivative of `residuals` by each unknown. */
  computeJacobian(values: number[], residuals: Float64Array): Promise<Float64Array[]>;
}

const MAX_SWEEP_COUNT = 100;
const SWEEP_TOLERANCE = 5e-4;
const INITIAL_DAMPING = 0.003;
const MAX_ATTEMPT_COUNT = 4;
/** The iteration ends when it lowers the cost by less than this fraction. */
const MIN_IMPROVEMENT = 0.005;

function computeDotProduct(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += a[index]! * b[index]!;
  return sum;
}

/** Sums over the rows, and skips their zeros, because a residual usually depends on few unknowns. */
function computeGramMatrix(columns: Float64Array[]): Float64Array[] {
  const matrix = columns.map(() => new Float64Array(columns.length));
  const [indices, values] = [new Int32Array(columns.length), new Float64Array(columns.length)];
  for (let row = 0; row < (columns[0]?.length ?? 0); row++) {
    let nonzeroCount = 0;
    for (let index = 0; index < columns.length; index++) {
      const value = columns[index]![row]!;
      if (value === 0) continue;
      indices[nonzeroCount] = index;
      values[nonzeroCount++] = value;
      const sums = matrix[index]!;
      for (let other = 0; other < nonzeroCount; other++) sums[indices[other]!]! += value * values[other]!;
    }
  }
  for (const [index, sums] of matrix.entries())
    for (let other = 0; other < index; other++) matrix[other]![index] = sums[other]!;
  return matrix;
}

/** Solves the damped normal equations for the next values, by projected Gauss-Seidel. */
function solveStep(
  unknowns: Unknown[],
  values: number[],
  hessian: Float64Array[],
  gradient: number[],
  damping: number,
): number[] {
  const steps = new Float64Array(values.length);
  for (let sweep = 0; sweep < MAX_SWEEP_COUNT; sweep++) {
    let maxChange = 0;
    for (let index = 0; index < unknowns.length; index++) {
      const { initial, min, max, priorWeight } = unknowns[index]!;
      const row = hessian[index]!;
      const value = values[index]!;
      const previousStep = steps[index]!;
      steps[index] = 0;
      const slope = gradient[index]! + computeDotProduct(row, steps) + priorWeight * (value - initial);
      steps[index] = clamp(value - slope / (row[index]! * (1 + damping) + priorWeight), min, max) - value;
      maxChange = Math.max(maxChange, Math.abs(steps[index]! - previousStep));
    }
    if (maxChange < SWEEP_TOLERANCE) break;
  }
  return values.map((value, index) => value + steps[index]!);
}

/** Returns the values that minimise the sum of the squared residuals and the priors. The cost never increases. */
export async function solveLeastSquares(
  { unknowns, computeResiduals, computeJacobian }: LeastSquaresProblem,
  maxIterations: number,
): Promise<{ values: number[]; cost: number }> {
  function evaluate(values: number[]): { values: number[]; residuals: Float64Array; cost: number } {
    const residuals = computeResiduals(values);
    const cost = unknowns.reduce(
      (sum, { initial, priorWeight }, index) => sum + priorWeight * (values[index]! - initial) ** 2,
      computeDotProduct(residuals, residuals),
    );
    return { values, residuals, cost };
  }

  let best = evaluate(unknowns.map(({ initial, min, max }) => clamp(initial, min, max)));
  let damping = INITIAL_DAMPING;
  for (let iteration = 0; iteration < maxIterations; iteration++) {
    const { values, residuals, cost } = best;
    const columns = await computeJacobian(values, residuals);
    const hessian = computeGramMatrix(columns);
    const gradient = columns.map((column) => computeDotProduct(column, residuals));
    for (let attempt = 0; attempt < MAX_ATTEMPT_COUNT && best.cost === cost; attempt++) {
      const candidate = evaluate(solveStep(unknowns, values, hessian, gradient, damping));
      if (candidate.cost < cost) best = candidate;
      damping *= best === candidate ? 0.3 : 10;
    }
    if (!(best.cost < cost * (1 - MIN_IMPROVEMENT))) break;
  }
  return best;
}
