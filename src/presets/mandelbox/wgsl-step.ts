// The formula of a slot whose `code` is a step that the user wrote in WGSL.
import { z } from 'zod';
import { MANDELBOX_VIEW } from '../../formulas/3d/catalogue/boxes/mandelbox.ts';
import { defineFormula, type FormulaCompiler } from '../../formulas/3d/formula.ts';
import { defineCustom } from '../../parameters/declare.ts';
import { InputError } from '../../parameters/input-error.ts';
import { MAX_CODE_LENGTH } from './distance-function.ts';
import { parseUserWgsl } from './user-wgsl.ts';

export const WGSL_STEP_NAME = 'Your own step';

/** The squared length of a vector with these components fits in f32. */
const MAX_COMPONENT = 1e18;

export const wgslStep: FormulaCompiler = {
  sourceFields: {
    code: defineCustom({ label: 'Code', help: 'WGSL that declares `iterate`.' }, z.string().max(MAX_CODE_LENGTH)),
  },
  compile({ code }) {
    const { sliders, usesDerivative } = parseUserWgsl(code as string, 'step');
    return defineFormula({
      name: WGSL_STEP_NAME,
      kind: usesDerivative ? 'analytic' : 'numeric',
      factors: { numeric: 0.5 },
      fields: sliders,
      defaultView: { ...MANDELBOX_VIEW, iterations: 15 },
      step(orbit, values, _, { isAnalytic, callWgslStep }) {
        if (!callWgslStep) throw new InputError('a WGSL step runs only on a GPU, with WebGPU');
        const { v, derivative } = callWgslStep(
          orbit,
          Object.keys(sliders).map((name) => values[name]!),
        );
        return { v: v.clamp(-MAX_COMPONENT, MAX_COMPONENT), w: isAnalytic ? derivative : orbit.w };
      },
    });
  },
};
