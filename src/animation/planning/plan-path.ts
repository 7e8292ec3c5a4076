// Plans camera paths that stay outside the solid, at any depth. The result is the same for the same input.
import { minBy } from 'es-toolkit';
import { Vector3 } from 'three';
import { computeDistance, subtractPositions, toVector3, type Position } from '../../camera/pose.ts';
import { Random } from '../../math/random.ts';
import { isSegmentClear, measureWaypoint, type ClearanceSearch, type Waypoint } from './clearance.ts';
import { EscapeTree, traceFromRoot, type TreeNode } from './escape-tree.ts';
import { smoothPath } from './smooth-path.ts';

const SEED = 1;
const MAX_RAY_COUNT = { base: 800, perDoubling: 10 };
/** The trees are joined only by a segment that is at most this many clearances of its narrow end long. */
const MAX_CONNECTION_RATIO = 300;
/** How often the tree that is in tighter space is the one that grows. */
const NARROW_TREE_PROBABILITY = 0.7;

const getMaxRayCount = (clearance: number): number =>
  MAX_RAY_COUNT.base + MAX_RAY_COUNT.perDoubling * Math.max(0, -Math.log2(clearance));

/** Shapes lie about the origin, so this is a length that does not overshoot one by far. */
const getMaxRayLength = (...positions: Position[]): number =>
  Math.max(1, ...positions.map((position) => toVector3(position).length() / 2));

/** The node of `tree` that a straight segment from `node` is most likely to reach. */
function findConnection(tree: EscapeTree, node: TreeNode): TreeNode | undefined {
  const [x, y, z] = subtractPositions(node.position, tree.nodes[0]!.position) as [number, number, number];
  const getRatio = ({ offset, clearance }: TreeNode): number =>
    Math.hypot(offset.x - x, offset.y - y, offset.z - z) / Math.min(clearance, node.clearance);
  const nearest = minBy(tree.nodes, getRatio)!;
  return getRatio(nearest) < MAX_CONNECTION_RATIO ? nearest : undefined;
}

/** Grows a tree from each end until a straight segment joins them. Returns undefined if it finds no path. */
export function* planPath(from: Position, to: Position): ClearanceSearch<Waypoint[] | undefined> {
  const [start, end] = [yield* measureWaypoint(from), yield* measureWaypoint(to)];
  if (start.clearance === 0 || end.clearance === 0) return undefined;
  if (yield* isSegmentClear(start, end)) return [start, end];
  const random = new Random(SEED);
  const direction = new Vector3(...subtractPositions(to, from)).divideScalar(computeDistance(to, from));
  const startTree = new EscapeTree(start, direction, getMaxRayLength(from, to), random);
  const endTree = new EscapeTree(end, direction.clone().negate(), getMaxRayLength(from, to), random);
  for (let rayIndex = 0; rayIndex < getMaxRayCount(Math.min(start.clearance, end.clearance)); rayIndex++) {
    const isStartNarrow = startTree.widestNode.clearance < endTree.widestNode.clearance;
    const growsStart = isStartNarrow === random.nextBoolean(NARROW_TREE_PROBABILITY);
    const node = yield* (growsStart ? startTree : endTree).grow();
    const other = node && findConnection(growsStart ? endTree : startTree, node);
    if (!other || !(yield* isSegmentClear(node, other))) continue;
    const [startNode, endNode] = growsStart ? [node, other] : [other, node];
    return yield* smoothPath([...traceFromRoot(startNode), ...traceFromRoot(endNode).reverse()]);
  }
  return undefined;
}

/**
 * A path from `start` to a position that `isGoal` accepts, or else to the most open space that it can reach.
 * `direction` is tried first. Returns undefined if it cannot leave `start`.
 */
export function* planEscape(
  start: Waypoint,
  direction: Vector3,
  isGoal: (position: Position) => boolean,
): ClearanceSearch<Waypoint[] | undefined> {
  const tree = new EscapeTree(start, direction, getMaxRayLength(start.position), new Random(SEED));
  for (let rayIndex = 0; rayIndex < getMaxRayCount(start.clearance); rayIndex++) {
    const node = yield* tree.grow();
    if (node && isGoal(node.position)) return yield* smoothPath(traceFromRoot(node));
  }
  return tree.widestNode.parent && (yield* smoothPath(traceFromRoot(tree.widestNode)));
}
