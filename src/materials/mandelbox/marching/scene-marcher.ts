import { float } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { ResolvedView3D } from '../../../camera/resolved-view.ts';
import type { Ray } from './camera-rays.ts';
import { castRay, type Marcher, type RayHit } from './intersection.ts';
import { Mandelbulb3dMarcher } from './mandelbulb3d-marcher.ts';
import type { MarchContext } from './march-context.ts';
import { traceSpheres } from './sphere-trace.ts';

/** Marches by Mandelbulb3D's rules or by sphere tracing, for both WebGPU and WebGL2. */
export class SceneMarcher {
  readonly mandelbulb3dMarcher?: Mandelbulb3dMarcher;
  readonly march: Marcher = (input) => this.mandelbulb3dMarcher?.march(input) ?? traceSpheres(this.context, input);
  private readonly context: MarchContext;

  constructor(context: MarchContext, isMandelbulb3d: boolean) {
    this.context = context;
    this.mandelbulb3dMarcher = isMandelbulb3d ? new Mandelbulb3dMarcher(context) : undefined;
  }

  set(view: ResolvedView3D): void {
    for (const component of [this.context, this.mandelbulb3dMarcher]) component?.set(view);
  }

  /** `ray` is empty up to `freeDepth`. Mandelbulb3D's rules count every step, so they do not skip to the bounding cube. */
  castCameraRay(ray: Ray, freeDepth: Node<'float'> = float(0), marcher: Marcher = this.march): RayHit {
    const startDepth = this.mandelbulb3dMarcher ? freeDepth : this.context.boundingCube.advanceToEntry(ray, freeDepth);
    return castRay(this.context, marcher, ray, startDepth);
  }
}
