// Temporal upsampling. One thread per output pixel finds its surface point in the previous frame, and blends the colour
// there with the nearest samples of a jittered low-resolution frame.
import { textureStore, uniform, vec2, vec3, vec4 } from 'three/tsl';
import { Matrix3, Matrix4, Vector2, Vector3, type ComputeNode, type Node, type StorageTexture } from 'three/webgpu';
import { getOrientation, subtractPositions } from '../../camera/pose.ts';
import type { ResolvedView3D } from '../../camera/resolved-view.ts';
import type { Vector2 as Pair } from '../../math/matrix2.ts';
import type { Framebuffer } from '../gpu/framebuffer.ts';
import { createPixelKernel, type PixelKernel } from '../gpu/kernel.ts';
import { encodeSrgb } from '../gpu/screen-material.ts';
import { RayGenerator } from './marching/camera-rays.ts';

/** A sample's weight is 2^−(this·d²), at a distance of d output pixels. */
const SAMPLE_FALLOFF = 3;
/** The weight of the samples' bilinear interpolation, which colours a pixel that has no history and no sample nearby. */
const INTERPOLATION_WEIGHT = 0.03;
/** Limits the weight of the history, so that new samples replace it within about ten frames. */
const MAX_HISTORY_WEIGHT = 3;
/** The history's weight is divided by 1 + this·(the uncertainty of its position, in pixels). */
const PARALLAX_PENALTY = 1.5;
/** The history may differ from the samples' interpolation by this multiple of their contrast, which removes ghosting. */
const MAX_HISTORY_DEVIATION = 2;

/** The finite-difference step of the projection's Jacobian, in `uv`. */
const DIFFERENCE_STEP = 1e-3;
/** A ray that starts inside the solid hits at depth 0. */
const MIN_DEPTH = 1e-9;

/** The four samples around a pixel. A value is the colour and the inverse depth, which is 0 for a miss. */
interface Neighbourhood {
  interpolated: Node<'vec4'>;
  /** The maximum minus the minimum. */
  range: Node<'vec4'>;
  /** The weighted sum of the colours, and the sum of the weights. */
  sum: Node<'vec4'>;
}

export class ReprojectionPass {
  private readonly kernel: PixelKernel;
  private readonly rayGenerator = new RayGenerator(vec3(0));
  /** A point p appeared in the previous frame where `rotation`·(p + `translation`) appears in this one. */
  private readonly rotation = uniform(new Matrix3());
  private readonly translation = uniform(new Vector3());
  /** The relative change of `near` back to the previous frame. A ray's offset from the eye is proportional to `near`. */
  private readonly nearChange = uniform(0);
  private readonly aspect = uniform(0);
  private readonly jitter = uniform(new Vector2());
  private readonly target: Framebuffer;

  /**
   * In place of a sample count, `samples` holds the depth, and `history` and `target` a sum of weights. `displayTexture`
   * receives the colours of `target` in sRGB.
   */
  constructor(samples: Framebuffer, history: Framebuffer, target: Framebuffer, displayTexture: StorageTexture) {
    this.target = target;
    this.kernel = createPixelKernel('reproject', (pixel, index) => {
      const uv = vec2(pixel).add(0.5).div(target.sizeNode).toConst();
      const { interpolated, range, sum } = this.gatherSamples(samples, uv);
      const { motion, parallax } = this.computeMotion(uv, interpolated.w);
      const previousUv = uv.add(motion).toConst();
      const previous = sampleCatmullRom(history, previousUv);
      const isInFrame = previousUv.sub(0.5).abs().lessThan(vec2(0.5)).all();
      const uncertainty = parallax.mul(target.sizeNode).length().mul(range.w);
      const weight = previous.w.clamp(0, MAX_HISTORY_WEIGHT).div(uncertainty.mul(PARALLAX_PENALTY).add(1));
      // Scaling the whole deviation preserves its hue, which a clamp per channel would not.
      const deviation = previous.xyz.max(0).sub(interpolated.xyz).toConst();
      const deviationScale = range.xyz.length().mul(MAX_HISTORY_DEVIATION).div(deviation.length().max(1e-6)).min(1);
      const weighted = vec4(deviation.mul(deviationScale).add(interpolated.xyz), 1).mul(weight).toConst();
      const total = isInFrame.select(weighted, vec4(0)).uniformFlow().add(sum).toConst();
      const colour = total.xyz.div(total.w).toConst();
      target.pixels.node.element(index).assign(vec4(colour, total.w));
      textureStore(displayTexture, pixel, encodeSrgb(colour)).toWriteOnly();
    });
  }

  /** The pass, for the current size of `target`. */
  get pass(): ComputeNode {
    return this.kernel.withDispatchSize(this.target.size);
  }

  /** `history` shows `previous`, and `samples` shows `view` with an offset of `jitter` pixels. */
  set(previous: ResolvedView3D, view: ResolvedView3D, jitter: Pair): void {
    const [from, to] = [previous.preset.camera, view.preset.camera];
    const rotation = getOrientation(to).multiply(getOrientation(from).invert());
    this.rotation.value.setFromMatrix4(new Matrix4().makeRotationFromQuaternion(rotation));
    this.translation.value.fromArray(subtractPositions(to.position, from.position)).divideScalar(view.unit);
    this.nearChange.value = to.near > 0 ? from.near / to.near - 1 : 0;
    this.rayGenerator.set(view);
    this.aspect.value = view.frame.width / view.frame.height;
    this.jitter.value.fromArray(jitter);
  }

  dispose(): void {
    this.kernel.dispose();
  }

  private gatherSamples(samples: Framebuffer, uv: Node<'vec2'>): Neighbourhood {
    const position = uv.mul(samples.sizeNode).sub(0.5).sub(this.jitter).toConst();
    const pixelsPerSample = this.target.sizeNode.div(samples.sizeNode).toConst();
    const [interpolated, sum] = [vec4(0).toVar(), vec4(0).toVar()];
    const [minimum, maximum] = [vec4(1e30).toVar(), vec4(0).toVar()];
    for (const corner of [vec2(0, 0), vec2(1, 0), vec2(0, 1), vec2(1, 1)]) {
      const { xyz: colour, w: depth } = samples.loadPixel(position.floor().add(corner)).toConst();
      const value = vec4(colour, depth.step(0).div(depth.max(MIN_DEPTH))).toConst();
      const offset = position.fract().sub(corner).abs().toConst();
      interpolated.addAssign(value.mul(offset.x.oneMinus().mul(offset.y.oneMinus())));
      sum.addAssign(vec4(colour, 1).mul(offset.mul(pixelsPerSample).lengthSq().mul(SAMPLE_FALLOFF).negate().exp2()));
      minimum.assign(minimum.min(value));
      maximum.assign(maximum.max(value));
    }
    sum.addAssign(vec4(interpolated.xyz, 1).mul(INTERPOLATION_WEIGHT));
    return { interpolated, range: maximum.sub(minimum).toConst(), sum };
  }

  /**
   * Returns the offset in `uv` to the previous frame, and its derivative by `inverseDepth`. It inverts the projection by
   * one Newton step, so that it serves every lens. Points are multiplied by `inverseDepth`, so the sky is finite.
   */
  private computeMotion(uv: Node<'vec2'>, inverseDepth: Node<'float'>): Record<'motion' | 'parallax', Node<'vec2'>> {
    const castRay = (offset: Node<'vec2'>): Record<'point' | 'direction', Node<'vec3'>> => {
      const screenPosition = uv.add(offset).sub(0.5).mul(vec2(this.aspect, -1)).toConst();
      const { origin, direction } = this.rayGenerator.generateRay(screenPosition);
      return { point: origin.mul(inverseDepth).add(direction).toConst(), direction };
    };
    const { point, direction } = castRay(vec2(0));
    const differentiate = (step: Node<'vec2'>): Node<'vec3'> =>
      castRay(step).point.sub(point).div(DIFFERENCE_STEP).toConst();
    const [alongU, alongV] = [differentiate(vec2(DIFFERENCE_STEP, 0)), differentiate(vec2(0, DIFFERENCE_STEP))];
    const previousPoint = point.sub(direction).mul(this.nearChange).add(point);
    const shift = this.rotation.mul(this.translation.mul(inverseDepth).add(point)).sub(previousPoint).toConst();
    // Cramer's rule in the basis of `alongU`, `alongV` and `direction`, with the perspective division.
    const [uAxis, vAxis] = [alongV.cross(direction).toConst(), direction.cross(alongU).toConst()];
    const divisor = shift.add(direction).dot(alongU.cross(alongV)).toConst();
    const project = (vector: Node<'vec3'>): Node<'vec2'> => vec2(vector.dot(uAxis), vector.dot(vAxis)).div(divisor);
    return { motion: project(shift).toConst(), parallax: project(this.translation).toConst() };
  }
}

/** Bilinear interpolation, repeated in every frame, would blur the image. */
function sampleCatmullRom(image: Framebuffer, uv: Node<'vec2'>): Node<'vec4'> {
  const position = uv.mul(image.sizeNode).sub(0.5).toConst();
  const [corner, t] = [position.floor().toConst(), position.fract().toConst()];
  const s = t.oneMinus().toConst();
  const overshoot = t.mul(s).mul(-0.5).toConst();
  const weights = [
    overshoot.mul(s),
    t.mul(1.5).sub(2.5).mul(t).mul(t).add(1),
    s.mul(1.5).sub(2.5).mul(s).mul(s).add(1),
    overshoot.mul(t),
  ].map((weight) => weight.toConst());
  const sum = vec4(0).toVar();
  for (const [row, { y }] of weights.entries()) {
    for (const [column, { x }] of weights.entries())
      sum.addAssign(image.loadPixel(corner.add(vec2(column - 1, row - 1))).mul(x.mul(y)));
  }
  return sum;
}
