import type { ComputeNode, Node } from 'three/webgpu';
import type { ResolvedView3D } from '../../../camera/resolved-view.ts';
import type { Size } from '../../../math/geometry.ts';
import type { GpuBuffer } from '../../gpu/buffer.ts';
import type { RayHit } from '../marching/intersection.ts';
import type { PrimaryRays } from '../primary-rays.ts';

/** The secondary-ray effects to render. During slow camera motion, the most expensive are disabled first. */
export const EFFECT_LEVELS = { none: 0, occlusion: 1, all: 2 } as const;
export type EffectLevel = keyof typeof EFFECT_LEVELS;

export const includesEffect = (effects: EffectLevel, level: EffectLevel): boolean =>
  EFFECT_LEVELS[effects] >= EFFECT_LEVELS[level];

/** Marches and shades camera rays in several kernels. A ray's index is that of `BucketLayout.getRayCentre`. */
export interface Wavefront {
  readonly kernels: ComputeNode[];
  readonly maxBucketCount: number;
  /** Submits `prepasses`, the kernels, and then `outputPass`, which can load the results. */
  submit(bucketCount: number, isShaded: boolean, prepasses: ComputeNode[], outputPass: ComputeNode): void;
  loadCameraHit(rayIndex: Node<'uint'>): RayHit;
  /** Returns what `RayShading.computeColour` does. */
  loadColour(rayIndex: Node<'uint'>): Node<'vec3'>;
  dispose(): void;
}

/** Computes the colour of a ray hit or miss. */
export interface RayShading {
  /** Every kernel that `getPrepasses` can return. */
  readonly kernels?: ComputeNode[];
  set(view: ResolvedView3D, effects: EffectLevel): void;
  /** The passes that must run before the first sample of a frame. */
  getPrepasses?(frame: Size): ComputeNode[];
  /** If there is a wavefront for `rays`, compute passes use it in place of `computeColour`. */
  createWavefront?(rays: PrimaryRays, recordBuffer: GpuBuffer<'float'>): Wavefront | undefined;
  /** Returns linear RGB. `screenPosition` is in frame heights from the centre, y up. */
  computeColour(hit: RayHit, screenPosition: Node<'vec2'>, getMeanDepth: () => Node<'float'>): Node<'vec3'>;
  dispose(): void;
}
