import { clamp } from 'es-toolkit';
import { complexToFixed } from '../bignum/decimal.ts';
import type { ComplexPoint } from '../camera/navigation.ts';
import { resolveIteration, type FormulaSelection } from '../formulas/2d/iteration-spec.ts';
import { createScale, multiplyMatrices, type Matrix2 } from '../math/matrix2.ts';
import type { MandelbrotPreset } from '../presets/preset.ts';
import { createScaleJacobian, getLog2MinScale, type Jacobian } from './jacobian.ts';
import { HighPrecisionOrbit, type OrbitState, type StopCondition } from './orbit/high-precision-orbit.ts';
import { getPointLength, OrbitStatus, STATE } from './orbit/kernel-layout.ts';

export interface ReferenceRequest extends FormulaSelection, Pick<MandelbrotPreset, 'julia' | 'escapeRadius'> {
  centre: ComplexPoint;
  /** `viewTransform`·2^log2Extent maps the unit disc to the smallest one that covers the view. */
  viewTransform: Matrix2;
  log2Extent: number;
  /** −log₂ of the smallest distance that must be resolved, as a fraction of the view's extent. */
  detailBits: number;
  chunkSteps: number;
  usesBla: boolean;
}

/** The state of every orbit at the start of a chunk, from which the chunk can be traced again. */
export interface Checkpoint {
  firstStep: number;
  /** Absent for an orbit that ended in an earlier chunk. */
  states: (OrbitState | undefined)[];
}

/** One orbit's part of a chunk. */
export interface OrbitTrace {
  /** Consecutive records, indexed by `POINT`. */
  runs: Float64Array[];
  stepCount: number;
  /** The orbit ends in this chunk, so `runs` has a point after the last step. */
  hasEnd: boolean;
}

/** The output of the serial stage for one chunk, in the order that `getOrbitCount` describes. */
export interface ChunkTrace {
  checkpoint: Checkpoint;
  orbits: OrbitTrace[];
}

/** A tracer's position within a chunk, from which another thread can resume. */
export interface TracerState {
  trace: ChunkTrace;
  orbits: Checkpoint['states'];
}

export interface ReferenceProgress {
  /** The steps in the chunks traced so far. */
  steps: number;
  isComplete: boolean;
  /** From 0 to 1: the logarithmic growth of the iterated view, from its initial size to that of the set. */
  progress: number;
  /** The bits of further zoom before rebasing at the orbit's end loses precision. */
  log2Slack: number;
  /** log₂|dZ/dZ₁| of the centre's orbit, and the minimum of that value over all orbits and steps. */
  log2Derivative: number;
  log2Contraction: number;
  /** The derivative of the centre's last Z with respect to the view, up to scale. */
  viewJacobian: Matrix2;
}

/** Guard bits for the accumulated rounding error of millions of iterations. */
const ROUNDING_BITS = 16;

/**
 * In a hybrid's parameter plane, the orbit of a later phase can converge to a cycle, and would never end. It ends at
 * this sustained derivative: the pixels that have followed it so far converge too, and lose nothing by rebasing.
 */
const LOG2_ATTRACTED = -80;

/** Iterates every orbit of a reference, chunk by chunk, until each has escaped or the view covers zero. */
export class ReferenceTracer {
  private readonly request: ReferenceRequest;
  private readonly orbits: HighPrecisionOrbit[];
  private trace: ChunkTrace;

  /** Resumes from `state`, or else starts at step 0. */
  constructor(request: ReferenceRequest, state?: TracerState) {
    this.request = request;
    this.orbits = createOrbits(request);
    for (const [index, orbit] of this.orbits.entries()) orbit.state = state?.orbits[index] ?? orbit.state;
    this.trace = state?.trace ?? createTrace({ firstStep: 0, states: this.state.orbits });
  }

  get state(): TracerState {
    return { trace: this.trace, orbits: this.orbits.map(({ state }) => state) };
  }

  get progress(): ReferenceProgress {
    const { orbits, request } = this;
    const centreOrbit = orbits.at(request.julia ? -1 : 0)!;
    const { viewJacobian, log2Derivative } = centreOrbit;
    const growth = 1 - getLog2MinScale(viewJacobian) / Math.min(-1, request.log2Extent);
    return {
      steps: this.trace.checkpoint.firstStep,
      isComplete: this.trace.checkpoint.states.every((state) => !state),
      progress: clamp(growth, 0, 1),
      log2Slack: Math.min(...(request.julia ? [centreOrbit] : orbits).map(getLog2Slack)),
      log2Derivative,
      log2Contraction: Math.min(...orbits.map(({ state }) => state.fields[STATE.log2Contraction]!)),
      viewJacobian: viewJacobian.mantissa,
    };
  }

  /** Returns the next chunk, or `undefined` if it needs more than about `milliseconds`. The next call then resumes it. */
  traceChunk(milliseconds: number): ChunkTrace | undefined {
    const deadline = performance.now() + milliseconds;
    const { trace, orbits, request } = this;
    const { firstStep, states } = trace.checkpoint;
    for (const [index, orbitTrace] of trace.orbits.entries()) {
      while (states[index] && !orbitTrace.hasEnd && orbitTrace.stepCount < request.chunkSteps) {
        if (performance.now() > deadline) return undefined;
        this.appendRun(orbits[index]!, orbitTrace);
      }
    }
    this.trace = createTrace({
      firstStep: firstStep + Math.max(...trace.orbits.map(({ stepCount }) => stepCount)),
      states: orbits.map(({ state }, index) => (states[index] && !trace.orbits[index]!.hasEnd ? state : undefined)),
    });
    return trace;
  }

  private appendRun(orbit: HighPrecisionOrbit, trace: OrbitTrace): void {
    const { chunkSteps, julia } = this.request;
    const { spec, startPhase } = orbit.options;
    const stopCondition: StopCondition = {
      // Once the view covers zero its offsets are as large as Z, and lose nothing by rebasing.
      log2MinScaleFactor: 0,
      log2MinSustainedDerivative: startPhase > 0 && !julia ? LOG2_ATTRACTED : undefined,
    };
    const previousSteps = orbit.state.steps;
    const points = orbit.advance(chunkSteps - trace.stepCount, stopCondition);
    trace.stepCount += orbit.state.steps - previousSteps;
    trace.hasEnd = orbit.state.status !== OrbitStatus.running && trace.stepCount < chunkSteps;
    trace.runs.push(points.slice(0, trace.hasEnd ? undefined : -getPointLength(spec.foldCount)));
  }
}

export const getStateAt = (checkpoint: Checkpoint): TracerState => ({
  trace: createTrace(checkpoint),
  orbits: checkpoint.states,
});

const createTrace = (checkpoint: Checkpoint): ChunkTrace => ({
  checkpoint,
  orbits: checkpoint.states.map(() => ({ runs: [], stepCount: 0, hasEnd: false })),
});

/** log₂ of the iterated view's size over |Z| if the orbit ended because the view covers zero, otherwise Infinity. */
function getLog2Slack({ state: { status, fields } }: HighPrecisionOrbit): number {
  const log2Slack = fields[STATE.log2ViewScale]! - fields[STATE.log2Size]!;
  return status === OrbitStatus.stopped && log2Slack > 0 ? log2Slack : Infinity;
}

function createOrbits(request: ReferenceRequest): HighPrecisionOrbit[] {
  const { viewTransform, log2Extent, julia, centre, detailBits, escapeRadius } = request;
  const spec = resolveIteration(request);
  const scale = 2 ** (log2Extent - Math.floor(log2Extent));
  const view: Jacobian = {
    mantissa: multiplyMatrices(createScale(scale, scale), viewTransform),
    exponent: Math.floor(log2Extent),
  };
  // A Julia pixel can pass zero within 2^−detailBits of the view's extent. The next step raises that to the power.
  const log2MinDistance = spec.maxPower * (Math.min(0, getLog2MinScale(view)) - detailBits);
  const criticalView = julia ? createScaleJacobian(Math.floor(log2MinDistance)) : view;
  const guardBits = detailBits + ROUNDING_BITS;
  const bits = Math.ceil(guardBits + Math.max(0, -getLog2MinScale(criticalView)));

  const options = { spec, c: complexToFixed(julia ?? centre, bits), bits, guardBits, escapeRadius };
  const parameterJacobian = julia ? undefined : view;
  const orbits = spec.steps.map(
    (_, startPhase) =>
      new HighPrecisionOrbit({ ...options, startPhase, viewJacobian: criticalView, parameterJacobian }),
  );
  if (julia)
    orbits.push(
      new HighPrecisionOrbit({ ...options, startPhase: 0, z: complexToFixed(centre, bits), viewJacobian: view }),
    );
  return orbits;
}
