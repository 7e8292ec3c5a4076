import { Break, float, If, int, Loop, uniform, vec2 } from 'three/tsl';
import { Vector2, type Node } from 'three/webgpu';
import { getViewTransform } from '../../camera/navigation.ts';
import type { Size } from '../../math/geometry.ts';
import type { MandelbrotPreset } from '../../presets/preset.ts';
import type { KernelVariant } from '../mandelbrot/iterate/variant.ts';
import { packEscape, packInterior, packOutOfIterations } from '../mandelbrot/result.ts';
import { assignFloatExp, normaliseFloatExp, exp2Exact, declareFloatExp } from '../mandelbrot/floatexp.ts';

export const AUTOMATIC_LIMIT = 2 ** 13;
/** A fragment shader cannot be resumed, so this bounds its run time. */
export const MAX_WEBGL_ITERATIONS = 2 ** 16;

/** An orbit that returns within this distance of a checkpoint is classified as periodic (Brent's cycle detection). */
const CYCLE_TOLERANCE = 2 ** -22;
const MAX_DERIVATIVE = 2 ** 16;

/** Iterates a point of the complex plane in f32, without perturbation, in a single invocation. */
export class DirectIteration {
  private readonly centre = uniform(new Vector2());
  private readonly julia = uniform(new Vector2());
  /** The offsets in the complex plane of one pixel to the right and of one pixel up. */
  private readonly axes = [uniform(new Vector2()), uniform(new Vector2())] as const;
  private readonly frameHeight = uniform(1);
  private readonly iterationLimit = uniform(0, 'int');
  private readonly escapeRadius = uniform(0);
  private readonly variant: KernelVariant;

  constructor(variant: KernelVariant) {
    this.variant = variant;
  }

  set({ view, julia, maxIterations, escapeRadius }: MandelbrotPreset, { height }: Size): void {
    const [xx, xy, yx, yy] = getViewTransform(view);
    const pixelSize = (2 * Number(view.radius)) / height;
    this.centre.value.set(Number(view.re), Number(view.im));
    if (julia) this.julia.value.set(Number(julia.re), Number(julia.im));
    this.axes[0].value.set(xx * pixelSize, yx * pixelSize);
    this.axes[1].value.set(xy * pixelSize, yy * pixelSize);
    this.frameHeight.value = height;
    this.iterationLimit.value =
      maxIterations === 'auto' ? AUTOMATIC_LIMIT : Math.min(maxIterations, MAX_WEBGL_ITERATIONS);
    this.escapeRadius.value = escapeRadius;
  }

  /** Returns the packed iteration result at `screenPosition`, in frame heights from the centre. */
  computeResult(screenPosition: Node<'vec2'>): Node<'uvec4'> {
    const { variant, axes, escapeRadius } = this;
    const { step } = variant.groups[0]!;
    const log2Power = float(Math.log2(step.power));
    const { x, y } = screenPosition.mul(this.frameHeight).toVar();
    const point = axes[0].mul(x).add(axes[1].mul(y)).add(this.centre).toVar();
    const c = variant.isJulia ? this.julia : point;
    const z = vec2(variant.isJulia ? point : vec2(0)).toVar();
    const derivatives = declareFloatExp({
      parts: axes.map((axis) => (variant.isJulia ? axis : vec2(0))),
      exponent: int(0),
    });
    const deltaCScale = float(variant.isJulia ? 0 : 1).toVar();
    const [checkpoint, checkpointCount] = [vec2(z).toVar(), int(0).toVar()];
    const result = packOutOfIterations(this.iterationLimit.toUint()).toVar();

    Loop({ start: 1, end: this.iterationLimit, condition: '<=' }, ({ i: count }) => {
      const next = step.map(z, z, derivatives.parts, {});
      const nextDerivatives = next.derivatives.map((derivative, axis) =>
        derivative(axes[axis]!.mul(deltaCScale)).toVar(),
      );
      z.assign(next.full(c));
      derivatives.parts.forEach((component, axis) => component.assign(nextDerivatives[axis]!));

      If(z.dot(z).greaterThan(escapeRadius.pow2()), () => {
        const escapedZ = { parts: [z], exponent: int(0) };
        result.assign(packEscape({ count: count.toUint(), z: escapedZ, derivatives, log2Power, escapeRadius }));
        Break();
      });
      If(z.distance(checkpoint).lessThan(CYCLE_TOLERANCE), () => {
        result.assign(packInterior(count.sub(checkpointCount).toUint(), count.toUint()));
        Break();
      });
      If(count.greaterThan(checkpointCount.mul(2)), () => {
        checkpoint.assign(z);
        checkpointCount.assign(count);
      });
      If(derivatives.parts[0]!.abs().add(derivatives.parts[1]!.abs()).dot(vec2(1)).greaterThan(MAX_DERIVATIVE), () => {
        assignFloatExp(derivatives, normaliseFloatExp(derivatives));
        if (!variant.isJulia) deltaCScale.assign(exp2Exact(derivatives.exponent.negate()));
      });
    });
    return result;
  }
}
