// A random tree that grows towards open space. Each edge is a sphere-traced ray, so one edge can span many scales.
import { maxBy } from 'es-toolkit';
import { Vector3 } from 'three';
import { translatePosition } from '../../camera/pose.ts';
import type { Random } from '../../math/random.ts';
import { MIN_CLEARANCE_RATIO, type ClearanceSearch, type Waypoint } from './clearance.ts';

export interface TreeNode extends Waypoint {
  /** From the root. Its rounding error grows with its length, as the clearance does. */
  offset: Vector3;
  /** The direction of the edge from `parent`, which is the first to be continued. */
  direction: Vector3;
  parent?: TreeNode;
  rayCount: number;
}

/** A node's priority is the logarithm of its clearance, less this for each ray that it has cast. */
const PRIORITY_PER_RAY = 0.15;
/** A ray ends after this many steps with no new maximum of the clearance. */
const MAX_STALLED_STEPS = 24;
/** A ray also ends where the clearance falls to this fraction of its maximum. */
const MIN_PEAK_RATIO = 0.1;
/** The clearance must grow by this factor to count as a new maximum. */
const MIN_GAIN = 1.1;
/** A ray that gains nothing still adds its last point with this fraction of the initial clearance. */
const EXPLORATION_RATIO = 0.6;
/** The weight of the previous direction in a ray that bends it. */
const INERTIA = 1.5;

const computeOffsetDistance = (a: Vector3, b: Vector3): number => Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);

export class EscapeTree {
  readonly nodes: TreeNode[];
  private readonly maxRayLength: number;
  private readonly random: Random;

  /** A clearance above `maxRayLength` gives no higher priority, which keeps the tree near the shape. */
  constructor(root: Waypoint, direction: Vector3, maxRayLength: number, random: Random) {
    this.nodes = [{ ...root, offset: new Vector3(), direction, rayCount: 0 }];
    this.maxRayLength = maxRayLength;
    this.random = random;
  }

  get widestNode(): TreeNode {
    return maxBy(this.nodes, ({ clearance }) => clearance)!;
  }

  /** Casts one ray from the most promising node, and returns the node that it adds, if any. */
  *grow(): ClearanceSearch<TreeNode | undefined> {
    const parent = maxBy(
      this.nodes,
      ({ clearance, rayCount }) => Math.log(Math.min(clearance, this.maxRayLength)) - PRIORITY_PER_RAY * rayCount,
    )!;
    const node = yield* this.castRay(parent, this.pickDirection(parent));
    parent.rayCount++;
    if (!node || this.nodes.some((other) => computeOffsetDistance(other.offset, node.offset) < other.clearance))
      return undefined;
    this.nodes.push(node);
    return node;
  }

  private pickDirection({ direction, rayCount }: TreeNode): Vector3 {
    if (rayCount === 0) return direction;
    return this.random
      .nextDirection()
      .addScaledVector(direction, rayCount % 2 === 1 ? INERTIA : 0)
      .normalize();
  }

  private *castRay(parent: TreeNode, direction: Vector3): ClearanceSearch<TreeNode | undefined> {
    let [peak, lastFree]: (TreeNode | undefined)[] = [];
    let { clearance } = parent;
    let distance = 0;
    for (let stalledSteps = 0; stalledSteps < MAX_STALLED_STEPS && distance < this.maxRayLength; stalledSteps++) {
      distance += clearance;
      const offset = parent.offset.clone().addScaledVector(direction, distance);
      const position = translatePosition(this.nodes[0]!.position, offset, clearance);
      clearance = yield position;
      const peakClearance = (peak ?? parent).clearance;
      if (clearance < Math.max(MIN_CLEARANCE_RATIO * parent.clearance, MIN_PEAK_RATIO * peakClearance)) break;
      const node = { position, clearance, offset, direction, parent, rayCount: 0 };
      if (clearance > MIN_GAIN * peakClearance) [peak, stalledSteps] = [node, 0];
      if (clearance > EXPLORATION_RATIO * parent.clearance) lastFree = node;
    }
    return peak ?? lastFree;
  }
}

/** The waypoints from the root of the tree to `node`. */
export const traceFromRoot = (node: TreeNode): Waypoint[] => [...(node.parent ? traceFromRoot(node.parent) : []), node];
