import { bool, uniform, wgsl, wgslFn } from 'three/tsl';
import { Matrix4, Vector3, type Node } from 'three/webgpu';
import { getDefault } from '../../../parameters/declare.ts';
import { InputError } from '../../../parameters/input-error.ts';
import { getShaderCode, isWgslSlot } from '../../../presets/mandelbox/shader-code.ts';
import { getCameraPosition } from '../../../camera/camera-distance.ts';
import {
  ENTRY_POINTS,
  LOOP_BUDGET,
  parseUserWgsl,
  stripPrefixes,
  type CodeKind,
  type Diagnostic,
} from '../../../presets/mandelbox/user-wgsl.ts';
import type { MandelboxPreset } from '../../../presets/preset.ts';
import type { DistanceField } from './distance-field.ts';
import { createEstimator } from './shape-estimator.ts';

/**
 * One line of a compiler's message, without the source that it quotes. Firefox's starts with a blank line and a prefix,
 * and gives the cause of a type error in its last note.
 */
function summariseCompilerMessage(message: string): string {
  const lines = message.trim().split('\n');
  const headline = lines[0]!
    .replace(/^Shader ('.*?' parsing|validation) error: /, '')
    .replace(/^Function \[\d+\]/, 'fn');
  const cause = lines.findLast((line) => /^\s+= /.test(line))?.replace(/^\s+= /, '');
  return cause ? `${headline}: ${cause}` : headline;
}

/**
 * Compiles `code` as a separate module, without running it, so it cannot reference the enclosing shader's identifiers.
 */
export async function getShaderDiagnostics(
  device: GPUDevice,
  code: string,
  kind: CodeKind = 'function',
): Promise<Diagnostic[]> {
  const { declarations, entry, diagnostics } = parseUserWgsl(code, kind);
  if (diagnostics.length > 0) return diagnostics;
  device.pushErrorScope('validation');
  const module = device.createShaderModule({ code: `${declarations}\n${entry}` });
  const [{ messages }] = await Promise.all([module.getCompilationInfo(), device.popErrorScope()]);
  const lineCount = declarations.split('\n').length - 1;
  return messages
    .filter(({ type }) => type === 'error')
    .map(({ lineNum, message }) =>
      lineNum > lineCount && message.includes(ENTRY_POINTS[kind].name)
        ? { line: 1, message: `the text must declare ${ENTRY_POINTS[kind].signature}` }
        : {
            line: Math.max(1, Math.min(lineNum, lineCount)),
            message: stripPrefixes(summariseCompilerMessage(message)),
          },
    );
}

/** Throws an `InputError` with the first diagnostic of the preset's WGSL code, if it has any. */
export async function assertShaderCompiles(device: GPUDevice, preset: MandelboxPreset): Promise<void> {
  const source = getShaderCode(preset);
  const [diagnostic] = source ? await getShaderDiagnostics(device, source.code, source.kind) : [];
  if (!diagnostic) return;
  const owner = preset.distanceFunction ? 'distanceFunction' : `formulas.${preset.formulas.findIndex(isWgslSlot)}`;
  throw new InputError(`${owner}.code, line ${diagnostic.line}: ${diagnostic.message}`);
}

/** Creates the field of the preset's distance function, which must have passed `getShaderDiagnostics`. */
export function createUserField(preset: MandelboxPreset): DistanceField {
  const { declarations, entry, sliders } = parseUserWgsl(preset.distanceFunction!.code);
  const estimate = wgslFn(entry, [wgsl(declarations)]);
  const [eye, iterations, values] = [uniform(new Vector3()), uniform(0), uniform(new Matrix4())];
  return {
    eye,
    sample(point) {
      const { x: distance, y: trap } = (estimate(point, iterations, values) as Node<'vec2'>).toConst();
      return { distance, trap, count: iterations, isSolid: bool(false) };
    },
    invertSample: createEstimator(preset).invertEstimate,
    getSampleCost: () => LOOP_BUDGET,
    set(view) {
      const sliderValues = new Map(Object.entries(view.preset.distanceFunction!.values));
      Object.entries(sliders).forEach(([name, slider], index) => {
        values.value.elements[index] = sliderValues.get(name) ?? getDefault(slider);
      });
      iterations.value = view.iterations;
      eye.value.fromArray(getCameraPosition(view.preset));
    },
    dispose() {},
  };
}
