// A formula file does not state the power to which it raises |v|, so that is measured.
import { median } from 'es-toolkit';
import { cpuOperations, toCpuValue, toNumber } from '../cpu-operations.ts';
import { mapLeaves, type Real, type Value, type Vector } from '../operations.ts';
import { bindProgram, type Program, type ProgramUniforms } from './graph/program.ts';

/** About the longest vector that f32 can square. */
const MAX_LENGTH = 1e15;
const MIN_RADIUS = 2;
const BISECTION_COUNT = 10;

/** Unit vectors on no plane of symmetry. */
const DIRECTIONS = [
  { x: 0.36, y: 0.48, z: 0.8 },
  { x: -0.8, y: 0.36, z: 0.48 },
  { x: 0.48, y: -0.8, z: -0.36 },
];

/** The degree of the power function that reaches `MAX_LENGTH` at the same radius as one step of `program`. */
export function measureDegree(program: Program, uniforms: ProgramUniforms): number {
  const { real, vector } = cpuOperations;
  const sampleBlack = (): Vector => vector(0, 0, 0);
  const context = { ...cpuOperations, maps: { sampleFlat: sampleBlack, sampleSphere: sampleBlack } };
  const runProgram = bindProgram(program, context, mapLeaves(uniforms, toCpuValue) as ProgramUniforms<Value>);
  const outputNames = Object.keys(program.outputs);

  function exceedsMaxLength({ x, y, z }: (typeof DIRECTIONS)[number], radius: number): boolean {
    const inputs: Record<string, number> = {
      x: x * radius,
      y: y * radius,
      z: z * radius,
      rho: radius ** 2,
      rhoOld: radius ** 2,
    };
    const results = runProgram(Object.keys(program.inputs).map((name): Real => real(inputs[name] ?? 0)));
    return results.some(
      (result, index) => /^[xyz]$/.test(outputNames[index]!) && Math.abs(toNumber(result)) > MAX_LENGTH,
    );
  }

  const degrees = DIRECTIONS.map((direction) => {
    let [low, high] = [Math.log(MIN_RADIUS), Math.log(MAX_LENGTH)];
    for (let index = 0; index < BISECTION_COUNT; index++) {
      const middle = Math.sqrt(low * high);
      if (exceedsMaxLength(direction, Math.exp(middle))) high = middle;
      else low = middle;
    }
    return Math.log(MAX_LENGTH) / low;
  });
  return median(degrees);
}
