// Runs one call of a formula file on states of Mandelbulb3D's iteration record.
import { mapValues, zipObject } from 'es-toolkit';
import { cpuOperations, toCpuValue, toNumber } from '../../src/formulas/3d/cpu-operations.ts';
import { parseFormulaFile } from '../../src/formulas/3d/m3f/file.ts';
import { bindProgram, computeUniforms } from '../../src/formulas/3d/m3f/graph/program.ts';
import { createOptionBlock } from '../../src/formulas/3d/m3f/options.ts';
import { translateFormula } from '../../src/formulas/3d/m3f/translate.ts';
import { mapLeaves } from '../../src/formulas/3d/operations.ts';
import { GpuBuffer } from '../../src/materials/gpu/buffer.ts';
import { createPixelKernel } from '../../src/materials/gpu/kernel.ts';
import { bindUniforms, tslOperations } from '../../src/materials/mandelbox/fields/tsl-operations.ts';
import { createAnalyticMaps } from '../formulas/analytic-maps.ts';

const createContext = (operations) => ({ ...operations, maps: createAnalyticMaps(operations) });

function translate(code, options) {
  const file = parseFormulaFile(code);
  const values = options ?? file.options.flatMap(({ defaults }) => defaults);
  const program = translateFormula(file, values);
  return { program, uniforms: computeUniforms(program, createOptionBlock(file.options, values).view) };
}

/** Returns each of `states` after the call. */
export function runStepOnCpu(code, states, options) {
  const { program, uniforms } = translate(code, options);
  const run = bindProgram(program, createContext(cpuOperations), mapLeaves(uniforms, toCpuValue));
  return states.map((state) => {
    const results = run(Object.keys(program.inputs).map((name) => cpuOperations.real(state[name] ?? 0)));
    return { ...state, ...mapValues(zipObject(Object.keys(program.outputs), results), toNumber) };
  });
}

export async function runStepOnGpu(gpuRenderer, code, states, options) {
  const { program, uniforms } = translate(code, options);
  const [inputNames, outputNames] = [Object.keys(program.inputs), Object.keys(program.outputs)];
  const columns = [...inputNames, ...outputNames];
  if (outputNames.length === 0) return states;
  const buffer = new GpuBuffer(gpuRenderer, 'float');
  const { nodes } = bindUniforms(uniforms);
  const kernel = createPixelKernel('formulaStep', (_, index) => {
    const getCell = (column) => buffer.node.element(index.mul(columns.length).add(column));
    const run = bindProgram(program, createContext(tslOperations), nodes);
    const results = run(inputNames.map((_, column) => getCell(column).toConst()));
    for (const [column, result] of results.entries()) getCell(inputNames.length + column).assign(result);
  });
  buffer.resize(states.length * columns.length);
  buffer.write(Float32Array.from(states.flatMap((state) => columns.map((name) => state[name] ?? 0))));
  gpuRenderer.compute(kernel.withDispatchSize({ width: states.length, height: 1 }));
  const cells = new Float32Array(await buffer.read());
  kernel.dispose();
  buffer.dispose();
  return states.map((state, index) => ({
    ...state,
    ...zipObject(outputNames, [...cells.subarray(index * columns.length + inputNames.length)]),
  }));
}

export const computeRelativeError = (actual, expected) => Math.abs(actual - expected) / Math.max(1, Math.abs(expected));
