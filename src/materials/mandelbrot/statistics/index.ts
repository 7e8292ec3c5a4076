export { Accumulator } from './accumulator.ts';
export { StatisticLayer } from './layer.ts';
export { Replay } from './replay.ts';
