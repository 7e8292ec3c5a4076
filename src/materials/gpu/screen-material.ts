import { Fn, positionGeometry, screenUV, sRGBTransferOETF, vec4 } from 'three/tsl';
import { NodeMaterial, type Node } from 'three/webgpu';

export const encodeSrgb = (linear: Node<'vec3'>): Node<'vec4'> =>
  vec4(sRGBTransferOETF(linear.saturate()) as Node<'vec3'>, 1);

/**
 * Creates a full-screen material for a 2 × 2 plane. `sampleColour` returns linear RGB at `uv`, from (0, 0) at the top
 * left to (1, 1). The material encodes sRGB itself, which avoids three's output pass and its frame-sized render target.
 */
export function createScreenMaterial(sampleColour: (uv: Node<'vec2'>) => Node<'vec3'>): NodeMaterial {
  return createSrgbScreenMaterial((uv) => encodeSrgb(sampleColour(uv)));
}

/** As `createScreenMaterial`, for a colour from `encodeSrgb`. */
export function createSrgbScreenMaterial(sampleSrgb: (uv: Node<'vec2'>) => Node<'vec4'>): NodeMaterial {
  const material = new NodeMaterial();
  material.vertexNode = vec4(positionGeometry.xy, 0, 1);
  material.fragmentNode = Fn(() => sampleSrgb(screenUV))();
  material.depthTest = false;
  material.depthWrite = false;
  return material;
}
