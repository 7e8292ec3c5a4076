import type { Node } from 'three/webgpu';
import type { ResolvedView3D } from '../../../camera/resolved-view.ts';
import type { Vector } from '../../../formulas/3d/operations.ts';
import type { Light } from '../../../presets/mandelbox/lighting.ts';
import { computeIncidence, computeLightSource, type LightSourceConstants } from '../../../shading/light-source.ts';
import type { LightIncidence } from '../../../shading/lit-shading.ts';
import { fromNodes, toNodes, type Nodes } from '../../tsl/formula-values.ts';
import { bindUniforms, tslOperations } from '../fields/tsl-operations.ts';

export type Incidence = Nodes<Required<LightIncidence>>;

/** The uniforms that hold the position of a directional or point light. */
export class LightSource {
  private readonly uniforms = bindUniforms<LightSourceConstants>({ offset: [0, 0, 0], scale: 0 });

  /** For a directional light, the unit vector towards it. */
  get offset(): Vector {
    return this.uniforms.nodes.offset;
  }

  set(light: Light, { preset, unit }: Pick<ResolvedView3D, 'preset' | 'unit'>): void {
    this.uniforms.set(computeLightSource(light, preset, unit));
  }

  /** `fromEye` is the lit point minus the camera position, in the view's unit. */
  computeIncidence(fromEye: Node<'vec3'>): Incidence {
    return toNodes(computeIncidence(tslOperations, this.uniforms.nodes, fromNodes<Vector>(fromEye)));
  }
}
