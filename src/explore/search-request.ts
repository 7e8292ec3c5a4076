import type { Random } from '../math/random.ts';
import type { ThumbnailRenderer } from '../output/thumbnail-renderer.ts';
import type { GpuProber } from '../renderers/probes/gpu-prober.ts';
import type { SearchEffort } from './effort.ts';

/** What a mutation and a view search both take. */
export interface SearchRequest {
  /** The number of results. */
  count: number;
  /** The width / height of the frame that the results are composed for. */
  aspect: number;
  effort: SearchEffort;
  random: Random;
  prober: GpuProber;
  thumbnails: ThumbnailRenderer;
  signal?: AbortSignal;
}
