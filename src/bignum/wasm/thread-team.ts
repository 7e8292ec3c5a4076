// Fork and join over shared memory, within microseconds. The leader posts each part of a task to one helper's slot, and
// afterwards runs every part that its helper has not claimed. The result is therefore the same with helpers that are
// absent, still starting or descheduled.
import { range } from 'es-toolkit';
import { ABSOLUTE, i32 } from './instructions.ts';
import {
  assign,
  CACHE_LINE_BYTES,
  declareLocal,
  emitDoWhile,
  emitIf,
  emitIndirectCall,
  I32,
  instantiateModule,
  type Bytecode,
  type CompiledModule,
  type Local,
  type ModuleBuilder,
  type ModuleExports,
  type WasmFunction,
} from './module-builder.ts';

export const PART_COUNT = 4;
export const HELPER_COUNT = PART_COUNT - 1;

/** Shorter products are never shared. */
export const MIN_PARALLEL_BITS = 3700;

/** A page has shared memory only if it is cross-origin isolated. */
export const HAS_SHARED_MEMORY = 'SharedArrayBuffer' in globalThis;

/** The offsets of a slot's i32 fields. The helper sets `IS_POLLED` to 0 when it stops polling. */
const [STATE, TASK, IS_POLLED] = [0, 4, 8];
const ARGUMENTS = [12, 16, 20];

const [DONE, POSTED, CLAIMED] = [0, 1, 2].map(i32.constant) as [Bytecode, Bytecode, Bytecode];

/** A helper returns to its event loop after this many polls without a task: a few milliseconds. */
const MAX_IDLE_POLLS = 2 ** 23;

export type TaskParameters = [Bytecode, Bytecode, Bytecode];

interface HelpRequest extends CompiledModule {
  /** Identifies `module` among those of one leader. */
  moduleId: number;
  part: number;
}

/** The ports from this thread to its helpers. */
let helperPorts: MessagePort[] = [];
let lastModuleId = 0;

export const threadTeamTasks = {
  /** Makes this thread a leader. The other end of each port is passed to `serveLeader` in a thread of its own. */
  connectHelpers(ports: MessagePort[]): void {
    helperPorts = ports;
  },

  serveLeader(port: MessagePort): void {
    let current: { moduleId: number; exports: ModuleExports } | undefined;
    port.addEventListener('message', ({ data }: MessageEvent<HelpRequest>) => {
      if (current?.moduleId !== data.moduleId) current = { moduleId: data.moduleId, exports: instantiateModule(data) };
      current.exports.pollSlot!(data.part);
    });
    port.start();
  },
};

export class ThreadTeam {
  private readonly moduleId = ++lastModuleId;
  /** The address of the leader's flag, then of one slot for each helper. */
  private readonly slots: number;
  private readonly runParallel: WasmFunction;
  private readonly builder: ModuleBuilder;

  constructor(builder: ModuleBuilder) {
    this.builder = builder;
    this.slots = builder.allocate(PART_COUNT * CACHE_LINE_BYTES);
    this.runParallel = builder.defineFunction('runParallel', (task, a, b, c) => this.emitLeader(task, [a, b, c]));
    builder.defineFunction('pollSlot', (part) => this.emitHelper(part));
  }

  /** Non-zero if the thread that last called `wakeHelpers` has any. */
  get hasHelpers(): Bytecode {
    return i32.load(ABSOLUTE, this.slots);
  }

  /** Defines a function of a part's index and `TaskParameters`. */
  defineTask(name: string, emitBody: (part: Local, ...parameters: Local[]) => void): WasmFunction {
    return this.builder.defineFunction(name, emitBody, 1 + ARGUMENTS.length);
  }

  /** Emits `task(part, ...parameters)` for every part. */
  emitParallelCall(task: WasmFunction, parameters: TaskParameters): void {
    this.runParallel(i32.constant(task.index), ...parameters);
  }

  /** Makes the helpers poll their slots, unless they already do. `compiled.memory` must be shared if there are any. */
  wakeHelpers(compiled: CompiledModule): void {
    const words = new Int32Array(compiled.memory.buffer);
    words[this.slots / 4] = helperPorts.length;
    for (const [index, port] of helperPorts.entries()) {
      const request: HelpRequest = { ...compiled, moduleId: this.moduleId, part: index + 1 };
      if (Atomics.exchange(words, (this.getSlot(request.part) + IS_POLLED) / 4, 1) === 0) port.postMessage(request);
    }
  }

  private getSlot(part: number): number {
    return this.slots + part * CACHE_LINE_BYTES;
  }

  private emitLeader(task: Local, parameters: TaskParameters): void {
    const slots = range(1, PART_COUNT).map((part) => i32.constant(this.getSlot(part)));
    for (const slot of slots) {
      i32.store(slot, TASK, task);
      for (const [index, offset] of ARGUMENTS.entries()) i32.store(slot, offset, parameters[index]!);
      i32.atomicStore(slot, STATE, POSTED);
    }
    emitIndirectCall(task, i32.constant(0), ...parameters);
    for (const [index, slot] of slots.entries()) emitClaim(slot, i32.constant(index + 1));
    for (const slot of slots) emitDoWhile(() => {}, i32.notEqual(i32.atomicLoad(slot, STATE), DONE));
  }

  private emitHelper(part: Local): void {
    const slot = declareLocal(
      i32.add(i32.constant(this.slots), i32.multiply(part, i32.constant(CACHE_LINE_BYTES))),
      I32,
    );
    const idlePollCount = declareLocal(i32.constant(0), I32);
    emitDoWhile(
      () => {
        i32.increment(idlePollCount, 1);
        emitClaim(slot, part, () => assign(idlePollCount, i32.constant(0)));
      },
      i32.lessThan(idlePollCount, i32.constant(MAX_IDLE_POLLS)),
    );
    i32.atomicStore(slot, IS_POLLED, i32.constant(0));
  }
}

/** Runs the task in `slot` if it is posted and no other thread claims it first. */
function emitClaim(slot: Bytecode, part: Bytecode, emitAfterTask?: () => void): void {
  emitIf(i32.equal(i32.atomicLoad(slot, STATE), POSTED), () =>
    emitIf(i32.equal(i32.compareExchange(slot, POSTED, CLAIMED), POSTED), () => {
      emitIndirectCall(i32.load(slot, TASK), part, ...ARGUMENTS.map((offset) => i32.load(slot, offset)));
      i32.atomicStore(slot, STATE, DONE);
      emitAfterTask?.();
    }),
  );
}
