import type { Node } from 'three/webgpu';
import type { Real } from '../../../formulas/3d/operations.ts';
import { pathTracingParameter } from '../../../presets/mandelbox/path-tracing.ts';
import type { MandelboxPreset } from '../../../presets/preset.ts';
import { computeEmissionStrength } from '../../../shading/path-model.ts';
import { createUniforms } from '../../gpu/uniforms.ts';
import { fromNodes, toNodes } from '../../tsl/formula-values.ts';
import { tslOperations } from '../fields/tsl-operations.ts';

/** The range of the palette that emits light. */
export class Emission {
  private readonly settings = createUniforms(pathTracingParameter.fields.emission.fields);

  set({ pathTracing }: MandelboxPreset): void {
    this.settings.set(pathTracing.emission);
  }

  /** Returns the emitted radiance over the albedo. */
  computeStrength(palettePosition: Node<'float'>): Node<'float'> {
    const settings = fromNodes<Record<'strength' | 'from' | 'to', Real>>(this.settings.nodes);
    return toNodes(computeEmissionStrength(tslOperations, settings, fromNodes<Real>(palettePosition)));
  }
}
