// An orbit statistic is stored beside each iteration result, in a buffer of its own.
import type { Node } from 'three/webgpu';

/**
 * `w` is the statistic's value, from 0 to 1. An image trap has its premultiplied linear colour in `rgb`. Any other kind
 * has the relief's height in `x`: a version of the value whose slope is continuous across bands too.
 */
export type StatisticValue = Node<'vec4'>;

/** Every component of the `StatisticValue` of a point that did not escape. */
export const NO_STATISTIC = -1;

/** The `uvec4` rows that a statistic adds to each active pixel. */
export const REPLAY_ROWS = 3;

/** The statistics' shader code, which loads with the first view that has one. */
export const loadStatistics = (): Promise<StatisticsModule> => import('./statistics/index.ts');

export type StatisticsModule = typeof import('./statistics/index.ts');
