import { float, If, uniform } from 'three/tsl';
import { Vector3, type Node } from 'three/webgpu';
import { getSides, mapAxes, type Bounds } from '../../../mesh/grid.ts';
import type { MarchContext } from '../marching/march-context.ts';

export interface SolidSettings {
  bounds: Bounds;
  /** The solid holds the points whose distance estimate is below this. */
  threshold: number;
  /** The hit epsilon, for the estimators that depend on one. */
  epsilon: number;
  /** The solid is the complement of the shape. */
  isInverted: boolean;
}

/** The shape, cut by its clip planes and by the bounds, as one function that is negative inside. */
export class Solid {
  readonly epsilon = uniform(0);
  private readonly threshold = uniform(0);
  private readonly isInverted = uniform(0);
  private readonly centre = uniform(new Vector3());
  private readonly halfSides = uniform(new Vector3());
  private readonly context: MarchContext;

  constructor(context: MarchContext) {
    this.context = context;
  }

  set({ bounds, threshold, epsilon, isInverted }: SolidSettings): void {
    this.centre.value.fromArray(mapAxes((axis) => (bounds.min[axis] + bounds.max[axis]) / 2));
    this.halfSides.value.fromArray(getSides(bounds)).multiplyScalar(0.5);
    this.threshold.value = threshold;
    this.epsilon.value = epsilon;
    this.isInverted.value = Number(isInverted);
  }

  /** Returns a bound on the signed distance. The shape is not evaluated beyond `range` from the bounds or a clip plane. */
  sampleDistance(point: Node<'vec3'>, range: Node<'float'> = float(1e30)): Node<'float'> {
    const { context } = this;
    const { x, y, z } = point.sub(this.centre).abs().sub(this.halfSides).toConst();
    const distance = x.max(y).max(z).max(context.clipPlanes.computeSignedDistance(point)).toVar();
    If(distance.lessThan(range), () => {
      const isInverted = this.isInverted.notEqual(0).toConst();
      const estimate = context.sampleDistance(point, this.epsilon, isInverted);
      distance.assign(distance.max(estimate.sub(this.threshold).mul(context.marching.stepSize.min(1))));
    });
    return distance;
  }
}
