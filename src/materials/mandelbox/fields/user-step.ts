import { float, mat4, vec4, wgsl, wgslFn } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { StepResources } from '../../../formulas/3d/formula.ts';
import { BUDGET_RESET_FUNCTION, parseUserWgsl } from '../../../presets/mandelbox/user-wgsl.ts';
import { fromNodes, toNodes } from '../../tsl/formula-values.ts';

interface UserStep {
  call: NonNullable<StepResources['callWgslStep']>;
  /** Returns `point`. Call it once per distance estimate, before any step. */
  resetBudget(point: Node<'vec3'>): Node<'vec3'>;
}

/** The shader functions of a WGSL step, whose `code` must have passed `getShaderDiagnostics`. */
export function createUserStep(code: string): UserStep {
  const { declarations, entry } = parseUserWgsl(code, 'step');
  const includes = [wgsl(declarations)];
  const [iterate, resetBudget] = [wgslFn(entry, includes), wgslFn(BUDGET_RESET_FUNCTION, includes)];
  return {
    call({ v, c, w }, sliders) {
      const getSlider = (index: number): Node<'float'> => (sliders[index] ? toNodes(sliders[index]) : float(0));
      const getColumn = (start: number): Node<'vec4'> =>
        vec4(getSlider(start), getSlider(start + 1), getSlider(start + 2), getSlider(start + 3));
      const values = mat4(getColumn(0), getColumn(4), getColumn(8), getColumn(12));
      const result = (iterate(toNodes(v), toNodes(c), toNodes(w), values) as Node<'vec4'>).toConst();
      return fromNodes<ReturnType<UserStep['call']>>({ v: result.xyz, derivative: result.w });
    },
    resetBudget: (point) => resetBudget(point) as Node<'vec3'>,
  };
}
