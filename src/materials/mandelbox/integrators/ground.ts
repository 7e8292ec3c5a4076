import { clamp } from 'es-toolkit';
import { uniform } from 'three/tsl';
import { Color, type Node } from 'three/webgpu';
import { ExactDecimal } from '../../../bignum/decimal.ts';
import type { ResolvedView3D } from '../../../camera/resolved-view.ts';
import type { Real, Vector } from '../../../formulas/3d/operations.ts';
import { intersectGround } from '../../../shading/path-model.ts';
import { fromNodes, toNodes } from '../../tsl/formula-values.ts';
import { tslOperations } from '../fields/tsl-operations.ts';

/** In the view's unit. */
const MAX_CAMERA_HEIGHT = 1e12;

/** A horizontal plane that is visible only from above. */
export class Ground {
  readonly albedo = uniform(new Color());
  private readonly cameraHeight = uniform(0);
  private readonly eye: Node<'vec3'>;

  constructor(eye: Node<'vec3'>) {
    this.eye = eye;
  }

  set({ preset, unit }: ResolvedView3D): void {
    const { enabled, height, colour } = preset.pathTracing.ground;
    const cameraHeight = enabled ? ExactDecimal.sub(preset.camera.position[1], height).toNumber() / unit : 0;
    this.cameraHeight.value = clamp(cameraHeight, 0, MAX_CAMERA_HEIGHT);
    this.albedo.value.set(colour);
  }

  /** Returns the distance to the plane, or `INFINITE_DISTANCE`. */
  intersectRay(origin: Node<'vec3'>, direction: Node<'vec3'>): Node<'float'> {
    const { cameraHeight } = this;
    const heights = {
      cameraHeight: fromNodes<Real>(cameraHeight),
      originHeight: fromNodes<Real>(origin.y.sub(this.eye.y).add(cameraHeight)),
    };
    return toNodes(intersectGround(tslOperations, heights, fromNodes<Vector>(direction))).toConst();
  }
}
