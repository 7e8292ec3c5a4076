import { If, uniform } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { getCameraPosition } from '../../../camera/camera-distance.ts';
import type { ResolvedView3D } from '../../../camera/resolved-view.ts';
import { getSingleMandelbox } from '../../../formulas/3d/shape.ts';
import type { Ray } from './camera-rays.ts';

/** Exceeds the length of any ray, and its quotient by `MIN_RATE` fits in f32. */
const UNBOUNDED = 1e20;
const MIN_RATE = 1e-12;

/**
 * A ray starts this many tolerances outside the cube. A closer start is faster, but changes how far within the tolerance
 * the rays stop, and with that the normals of stored presets. A ray with a larger `margin` converges over more steps.
 */
const getEntryMargin = (margin: number): number => 3 * margin - 1;

/**
 * Outside a cube of `halfSide` + `margin`·ε, the estimate of a single Mandelbox exceeds ε. docs/how-it-works-3d.md has
 * the derivation.
 */
export function computeBoundingCube({
  preset,
  isDeep,
}: Pick<ResolvedView3D, 'preset' | 'isDeep'>): { halfSide: number; margin: number } | undefined {
  const box = preset.distanceFunction ? undefined : getSingleMandelbox(preset);
  if (!box || isDeep || preset.julia || preset.marching.side !== 'outside') return undefined;
  const { scale, foldingLimit, minRadius2, fixedRadius2 } = box;
  if (Math.abs(scale) <= 1 || minRadius2 > fixedRadius2) return undefined;
  if (scale < 0) return { halfSide: 2 * foldingLimit, margin: 1 };
  const margin = (scale + 1) / (scale - 1);
  return { halfSide: 2 * foldingLimit * margin, margin };
}

/** The uniforms of `computeBoundingCube`. For any other shape, no ray leaves the cube. */
export class BoundingCube {
  private readonly halfSide = uniform(0);
  private readonly margin = uniform(0);
  private readonly entryMargin = uniform(0);
  private readonly isCameraOutside = uniform(0);

  set(view: ResolvedView3D): void {
    const cube = computeBoundingCube(view);
    this.halfSide.value = cube?.halfSide ?? UNBOUNDED;
    this.margin.value = cube?.margin ?? 0;
    this.entryMargin.value = getEntryMargin(this.margin.value);
    const isOutside = getCameraPosition(view.preset).some((coordinate) => Math.abs(coordinate) > this.halfSide.value);
    this.isCameraOutside.value = Number(isOutside);
  }

  /** Returns `depth`, or the later depth at which the ray nears the cube. */
  advanceToEntry({ origin, direction, tolerance }: Ray, depth: Node<'float'>): Node<'float'> {
    const entry = depth.toVar();
    If(this.isCameraOutside.equal(1), () => {
      const margins = tolerance.mul(this.entryMargin).toConst();
      const gaps = origin.abs().sub(margins.x.add(this.halfSide));
      const rates = margins.y.sub(direction.mul(origin.step(0).mul(2).sub(1)));
      const { x, y, z } = gaps.div(rates.max(MIN_RATE)).toConst();
      entry.assign(entry.max(x).max(y).max(z));
    });
    return entry;
  }

  /** Returns a depth beyond which the estimate exceeds the ray's tolerance. */
  computeExitDepth({ origin, direction, tolerance }: Pick<Ray, 'origin' | 'direction' | 'tolerance'>): Node<'float'> {
    const gaps = tolerance.x.mul(this.margin).add(this.halfSide).sub(origin.mul(direction.sign())).toConst();
    const rates = direction.abs().sub(tolerance.y.mul(this.margin)).toConst();
    // A face that recedes faster than the ray moves is never crossed.
    const { x, y, z } = gaps.add(rates.step(0).oneMinus().mul(UNBOUNDED)).div(rates.max(MIN_RATE)).toConst();
    return x.min(y).min(z).toConst();
  }
}
