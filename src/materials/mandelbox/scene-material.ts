import {
  cameraFar,
  cameraProjectionMatrix,
  cameraProjectionMatrixInverse,
  depth,
  Discard,
  Fn,
  positionGeometry,
  screenUV,
  uniform,
  vec2,
  vec4,
} from 'three/tsl';
import { MeshBasicNodeMaterial } from 'three/webgpu';
import type { Raymarcher } from './raymarcher.ts';

/** Draws a raymarcher on a 2 × 2 plane that covers the screen, and writes the depth of each hit. */
export class SceneMaterial extends MeshBasicNodeMaterial {
  /** The raymarcher's unit of length, in the scene's units. */
  readonly unit = uniform(1);
  /** 1 draws the rays that miss on the far plane, and 0 discards them. */
  readonly showsSky = uniform(0);

  constructor(raymarcher: Raymarcher) {
    super({ fog: false });
    this.vertexNode = vec4(positionGeometry.xy, 0, 1);
    // One function computes both outputs, because three miscompiles a result that `depthNode` and `colorNode` share.
    this.colorNode = Fn(() => {
      const { colour, depth: rayDepth } = raymarcher.tracePixel(screenUV);
      const isHit = rayDepth.greaterThanEqual(0).toConst();
      Discard(isHit.not().and(this.showsSky.equal(0)));
      const clipPosition = vec2(screenUV.x, screenUV.y.oneMinus()).mul(2).sub(1);
      const direction = cameraProjectionMatrixInverse
        .mul(vec4(clipPosition, 0.5, 1))
        .xyz.normalize()
        .toConst();
      const distance = isHit.select(rayDepth.mul(this.unit), cameraFar.mul(2).div(direction.z.abs())).uniformFlow();
      const projected = cameraProjectionMatrix.mul(vec4(direction.mul(distance), 1)).toConst();
      depth.assign(projected.z.div(projected.w).saturate()).toStack();
      return vec4(colour, 1);
    })();
  }
}
