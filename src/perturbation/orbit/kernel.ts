import type { LimbFormat } from '../../bignum/wasm/limb-format.ts';
import { instantiateModule } from '../../bignum/wasm/module-builder.ts';
import { HAS_SHARED_MEMORY } from '../../bignum/wasm/thread-team.ts';
import type { IterationSpec } from '../../formulas/2d/iteration-spec.ts';
import { KernelCache } from '../kernel-cache.ts';
import { KernelEmitter } from './kernel-emitter.ts';
import { CONTROL, getPointLength, MAX_RUN_STEPS, STATE_LENGTH } from './kernel-layout.ts';

/** The compiled steps of one formula in one limb format, with views of its memory. Orbits take turns to use it. */
export interface OrbitKernel extends Record<'state' | 'points' | 'z' | 'c' | 'negatedEscapeNorm', Float64Array> {
  control: Int32Array;
  run(maxSteps: number, skipsFirstStop: boolean): void;
}

const kernels = new KernelCache<OrbitKernel>();

export const getOrbitKernel = (spec: IterationSpec, format: LimbFormat): OrbitKernel =>
  kernels.getOrCompile(spec, () => compileKernel(spec, format), format.limbBits);

function compileKernel(spec: IterationSpec, format: LimbFormat): OrbitKernel {
  const { builder, addresses, arithmetic } = new KernelEmitter(spec, format);
  const { team } = arithmetic;
  const compiled = builder.compile(team !== undefined && HAS_SHARED_MEMORY);
  const { run } = instantiateModule(compiled);
  const { buffer } = compiled.memory;
  const getRegister = (address: number): Float64Array => new Float64Array(buffer, address, 2 * format.maxLimbCount);
  return {
    state: new Float64Array(buffer, addresses.state, STATE_LENGTH),
    control: new Int32Array(buffer, addresses.control, Object.keys(CONTROL).length),
    points: new Float64Array(buffer, addresses.points, (MAX_RUN_STEPS + 1) * getPointLength(spec.foldCount)),
    z: getRegister(addresses.z),
    c: getRegister(addresses.c),
    negatedEscapeNorm: getRegister(addresses.negatedEscapeNorm),
    run(maxSteps, skipsFirstStop) {
      team?.wakeHelpers(compiled);
      run!(maxSteps, Number(skipsFirstStop));
    },
  };
}
