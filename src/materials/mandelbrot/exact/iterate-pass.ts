import { Break, float, If, int, ivec4, Loop, select, uvec4, vec2, vec4 } from 'three/tsl';
import type { ComputeNode, Node } from 'three/webgpu';
import { ZERO_EXPONENT } from '../../../bignum/floatexp.ts';
import { LANES, type NumberFormat } from '../../../bignum/gpu/format.ts';
import { createKernel } from '../../gpu/kernel.ts';
import { intBitsToVec4, vec4ToIntBits } from '../../tsl/bits.ts';
import { addAtomic } from '../../tsl/integer-math.ts';
import { packEscape, packOutOfIterations } from '../result.ts';
import {
  addFloatExp,
  assignFloatExp,
  computeCappedNorm,
  exp2Exact,
  declareFloatExp,
  toComplex,
  type FloatExp,
} from '../floatexp.ts';
import { branchOnPhase, getLastLog2Power, getPhase } from '../phases.ts';
import type { KernelVariant } from '../iterate/variant.ts';
import { NO_STATISTIC, type StatisticValue } from '../statistic-buffer.ts';
import type { AccumulatedOrbit, Accumulator } from '../statistics/accumulator.ts';
import { Counter, type ExactBindings } from './bindings.ts';
import { createInterpreter } from './interpreter.ts';
import { Z, type InstructionRange, type Program } from './program.ts';
import { propagateDerivative } from './derivative.ts';

export interface ExactVariant {
  program: Program;
  variant: KernelVariant;
  format: NumberFormat;
  /** If present, each point's statistic is written after the results of all points. */
  accumulator?: Accumulator;
}

const NO_POINT = -1;

/** Where |z|² is within this fraction of the squared escape radius, f32 cannot decide the escape test. */
const ESCAPE_TOLERANCE = 2 ** -18;

/**
 * Each thread executes `steps` iterations in arbitrary precision. When its point finishes, it writes the result and
 * dequeues the next point, so every dispatch has the same cost.
 */
export function createExactPass(
  bindings: ExactBindings,
  { program, variant, format, accumulator }: ExactVariant,
): ComputeNode {
  const { escapeRadius, maxIterations, pixelSteps } = bindings;
  const { groups } = program;
  const { isJulia } = variant;
  const pixelStep: FloatExp = { parts: [pixelSteps.xy, pixelSteps.zw], exponent: bindings.pixelExponent };
  const incrementCounter = (counter: number): Node<'uint'> => addAtomic(bindings.counters.node.element(counter), 1);

  return createKernel('iterateExact', [LANES], () => {
    const interpreter = createInterpreter(bindings, format);
    const progress = interpreter.state[0]!.toVar();
    const point = select(bindings.isFirstDispatch.equal(1), int(NO_POINT), progress.x).toVar();
    const count = progress.y.toVar();
    const [zParts, derivativeParts, statisticParts] = interpreter.state.slice(1).map((row) => intBitsToVec4(row));
    // z in floatexp, and its derivatives per pixel to the right and up.
    const z = declareFloatExp({ parts: [zParts!.xy], exponent: progress.z });
    const derivative = declareFloatExp({ parts: [derivativeParts!.xy, derivativeParts!.zw], exponent: progress.w });
    const isTestPending = zParts!.z.equal(1).toVar();

    const statisticState = statisticParts!.toVar();
    const getOrbit = (): AccumulatedOrbit => ({
      variant,
      c: toComplex(interpreter.approximate(program.c)),
      state: statisticState,
    });

    function storeResult(result: Node<'uvec4'>, statistic: StatisticValue = vec4(NO_STATISTIC)): void {
      if (accumulator)
        bindings.results.node.element(point.add(bindings.pointCount)).assign(uvec4(vec4ToIntBits(statistic)));
      bindings.results.node.element(point).assign(result);
      incrementCounter(Counter.finished);
      point.assign(NO_POINT);
    }

    function storeEscape(): void {
      const log2Power = getLastLog2Power(groups, count.toUint());
      storeResult(
        packEscape({ count: count.toUint(), z, derivatives: derivative, log2Power, escapeRadius }),
        accumulator?.finish(getOrbit(), toComplex(z), count.toUint(), escapeRadius),
      );
    }

    Loop(bindings.steps, () => {
      const isNew = point.equal(NO_POINT).toVar();
      If(isNew, () => void point.assign(incrementCounter(Counter.dequeued).toInt()));
      If(point.greaterThanEqual(bindings.pointCount), () => void Break());
      const phase = getPhase(groups, count.toUint());
      const [start, end] = [int(0).toVar(), int(0).toVar()];
      const selectRange = (range: InstructionRange): void =>
        [start, end].forEach((bound, k) => bound.assign(range[k]!));
      If(isNew, () => {
        interpreter.reset(bindings.points.readOnly.element(point).toVar());
        isTestPending.assign(false);
        selectRange(program.initialisation);
      })
        .ElseIf(isTestPending, () => selectRange(program.escapeTest))
        .Else(() => branchOnPhase(groups, phase, ({ range }) => selectRange(range)));

      const foldSigns = interpreter.run(start, end);
      If(isNew, () => {
        count.assign(0);
        statisticState.assign(vec4(0));
        assignFloatExp(derivative, isJulia ? pixelStep : { parts: [vec2(0), vec2(0)], exponent: int(ZERO_EXPONENT) });
      }).ElseIf(isTestPending.not(), () => {
        count.addAssign(1);
        branchOnPhase(groups, phase, (step, groupIndex) => {
          const mapped = propagateDerivative(step, bindings.rotations[groupIndex]!, z, derivative, foldSigns);
          assignFloatExp(derivative, isJulia ? mapped : addFloatExp(mapped, pixelStep));
        });
      });
      assignFloatExp(z, interpreter.approximate(Z));

      const norm = computeCappedNorm(z.parts[0]!.mul(exp2Exact(z.exponent)));
      const relativeDifference = norm.div(escapeRadius.mul(escapeRadius)).sub(1).toVar();
      const hasEscaped = relativeDifference.greaterThan(0).toVar();
      // An escape test that f32 cannot decide is repeated in arbitrary precision, instead of the next iteration.
      If(isTestPending, () => void hasEscaped.assign(interpreter.hasEscaped()));
      isTestPending.assign(isTestPending.not().and(relativeDifference.abs().lessThan(ESCAPE_TOLERANCE)));
      If(isTestPending.not(), () => {
        If(hasEscaped, storeEscape).ElseIf(count.equal(maxIterations), () =>
          storeResult(packOutOfIterations(count.toUint())),
        );
        if (accumulator) If(count.greaterThan(0), () => accumulator.addPoint(getOrbit(), toComplex(z), count.toUint()));
      });
    });

    interpreter.state[0]!.assign(ivec4(point, count, z.exponent, derivative.exponent));
    [
      vec4(z.parts[0]!, float(isTestPending), 0),
      vec4(derivative.parts[0]!, derivative.parts[1]!),
      statisticState,
    ].forEach((floats, row) => {
      interpreter.state[row + 1]!.assign(vec4ToIntBits(floats));
    });
  });
}
