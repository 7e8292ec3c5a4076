// The second kernel of a path-traced sample. Each thread traces queued paths one after another (path regeneration), so
// no lane waits for the longest path of its subgroup. Threads alternate between a fixed number of marching steps and one
// shading phase, in which all those whose rays have ended take part together.
import { bool, Break, float, If, uniform } from 'three/tsl';
import type { ComputeNode, Node } from 'three/webgpu';
import { createKernel } from '../../gpu/kernel.ts';
import { repeatNamed, repeatWhile } from '../../tsl/loops.ts';
import { Path } from './path.ts';
import type { PathQueue } from './path-queue.ts';
import type { PathScene } from './path-scene.ts';
import type { RadianceBuffer } from './radiance-buffer.ts';

const WORKGROUP_SIZE = 64;
/** Fewer steps run the shading phase with fewer lanes. More steps leave lanes idle while they wait for it. */
const STEPS_PER_PHASE = 16;
/** Enough to fill the largest GPUs. */
const MAX_THREADS = 2 ** 17;
/** A path ends after the steps of this many rays of maximum length, which bounds the duration of a dispatch. */
const MAX_PATH_STEP_FACTOR = 8;
/** A thread takes at most this multiple of its share of the paths, so that one workgroup cannot take them all. */
const MAX_LOAD_FACTOR = 8;

export class BounceKernel {
  private readonly kernel: ComputeNode;
  private readonly maxPathsPerThread = uniform(0);

  /** `sampleCount` is the number of previous samples in `target`. */
  constructor(scene: PathScene, queue: PathQueue, target: RadianceBuffer, sampleCount: Node<'float'>) {
    this.kernel = createKernel('traceBounces', [WORKGROUP_SIZE], () => {
      const path = new Path(scene);
      const [pathCount, remainingPaths] = [queue.loadCount(), this.maxPathsPerThread.toVar()];
      const [hasPath, remainingSteps] = [bool(false).toVar(), float(0).toVar()];
      repeatWhile(bool(true), () => {
        If(path.isMarching.not(), () => {
          If(hasPath, () => {
            hasPath.assign(path.resolveBounce().and(remainingSteps.greaterThan(0)));
            If(hasPath.not(), () => target.finishSample(path, sampleCount));
          });
          If(hasPath.not().and(remainingPaths.greaterThan(0)), () => {
            const index = queue.claimIndex();
            hasPath.assign(index.lessThan(pathCount));
            If(hasPath, () => path.start(queue.load(index)));
            remainingPaths.subAssign(1);
            remainingSteps.assign(scene.context.maxSteps.mul(MAX_PATH_STEP_FACTOR));
          });
          If(hasPath, () => path.scatter());
        });
        If(hasPath.not(), () => void Break());
        repeatNamed('stepIndex', STEPS_PER_PHASE, () => void If(path.isMarching, () => path.advance()));
        remainingSteps.subAssign(STEPS_PER_PHASE);
      });
    });
  }

  /** Sets the dispatch for at most `pathCount` paths, and returns the pass. */
  withPathCount(pathCount: number): ComputeNode {
    const workgroupCount = Math.ceil(Math.min(pathCount / 2, MAX_THREADS) / WORKGROUP_SIZE);
    this.maxPathsPerThread.value = Math.ceil((MAX_LOAD_FACTOR * pathCount) / (workgroupCount * WORKGROUP_SIZE));
    this.kernel.dispatchSize = [workgroupCount, 1, 1];
    return this.kernel;
  }

  dispose(): void {
    this.kernel.dispose();
  }
}
