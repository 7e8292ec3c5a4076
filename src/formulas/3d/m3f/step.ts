// Connects the fields of Mandelbulb3D's iteration record to the state of the studio's loops.
import { partition } from 'es-toolkit';
import type { Formula3D } from '../formula.ts';
import type { Operations, Real, Value, Vector } from '../operations.ts';
import { bindProgram, type Program, type ProgramUniforms } from './graph/program.ts';

type State = Record<string, Real | Vector>;
type Axis = 'x' | 'y' | 'z';

/** The key in the loop's state, and the component if that is a vector. */
type StatePath = [key: string, axis?: Axis];

const AXES: Axis[] = ['x', 'y', 'z'];

const mapVector = (prefix: string, key: string): Record<string, StatePath> =>
  Object.fromEntries(AXES.map((axis) => [prefix + axis, [key, axis]]));

/** By the name of the record's field. Any other field is extra state of its own name. */
const STATE_PATHS: Record<'escapeTime' | 'difs', Record<string, StatePath>> = {
  escapeTime: {
    ...mapVector('', 'v'),
    ...mapVector('c', 'c'),
    ...mapVector('p', 'point'),
    w: ['w'],
    cw: ['cw'],
    rho: ['radius2'],
    rhoOld: ['radius2'],
    scale: ['varyingScale'],
    d1: ['derivative'],
  },
  difs: {
    ...mapVector('', 'v'),
    rho: ['distance'],
    scale: ['scale'],
    free1: ['trap'],
    n: ['count'],
    maxIterations: ['maxCount'],
    stop: ['stopDistance'],
    rhoOld: ['stopDistance'],
  },
};

/** The loops own these fields. */
const READ_ONLY_FIELDS = new Set(['rhoOld', 'stop', 'n', 'maxIterations']);

/** Replaces NaN, so that the orbit escapes or the shape is far away. */
const INVALID_RESULT = 1e18;

/** A GPU's `min` and `max` discard NaN, which ends the loops there. JavaScript's propagate it. */
function replaceNaN({ propagatesNaN, real, select }: Operations, key: string, value: Real): Real {
  if (propagatesNaN) return select(value.equal(value), value, real(INVALID_RESULT));
  return key === 'distance' ? value.min(INVALID_RESULT) : value;
}

/** The step that runs `program`. Its constants are the result of `computeUniforms`. */
export function createStep(program: Program, isDifs: boolean): Pick<Formula3D, 'step' | 'extraState'> {
  const paths = STATE_PATHS[isDifs ? 'difs' : 'escapeTime'];
  const getPath = (name: string): StatePath => paths[name] ?? [name];
  const inputPaths = Object.keys(program.inputs).map(getPath);
  const outputs = Object.keys(program.outputs).flatMap((name, index) => {
    const [key, axis] = getPath(name);
    return READ_ONLY_FIELDS.has(name) ? [] : { key, axis, index };
  });
  const [componentOutputs, scalarOutputs] = partition(outputs, ({ axis }) => axis !== undefined);
  // An unchanged component has the index −1.
  const vectorOutputs = [...Map.groupBy(componentOutputs, ({ key }) => key)].map(([key, components]) => ({
    key,
    indices: AXES.map((axis) => components.find((component) => component.axis === axis)?.index ?? -1),
  }));
  const boundPrograms = new WeakMap<object, ReturnType<typeof bindProgram>>();

  return {
    extraState: Object.keys(program.inputs).filter((name) => !paths[name]),
    step(orbit, constants, operations, { maps }) {
      const state = orbit as unknown as State;
      const runProgram = boundPrograms.getOrInsertComputed(constants, () =>
        bindProgram(program, { ...operations, maps }, constants as ProgramUniforms<Value>),
      );
      const results = runProgram(
        inputPaths.map(([key, axis]) => (axis ? (state[key] as Vector)[axis] : (state[key] as Real))),
      );
      const getResult = (key: string, index: number): Real => replaceNaN(operations, key, results[index]!);
      const change: State = {};
      for (const { key, index } of scalarOutputs) change[key] = getResult(key, index);
      for (const { key, indices } of vectorOutputs) {
        const [x, y, z] = indices.map((index, axis) =>
          index < 0 ? (state[key] as Vector)[AXES[axis]!] : getResult(key, index),
        );
        change[key] = operations.vector(x!, y!, z!);
      }
      return change;
    },
  };
}
