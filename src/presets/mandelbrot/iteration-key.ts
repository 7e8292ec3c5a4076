import { pick } from 'es-toolkit';
import type { MandelbrotPreset } from '../preset.ts';
import { STATISTIC_KEYS } from './orbit-statistic.ts';

/** Equal for two presets if every point of the complex plane has the same result in both, at one iteration limit. */
export function getIterationKey({
  formula,
  hybrid,
  julia,
  escapeRadius,
  engine,
  orbitStatistic,
}: MandelbrotPreset): string {
  const statistic = orbitStatistic && pick(orbitStatistic, ['kind', 'memory', ...STATISTIC_KEYS[orbitStatistic.kind]]);
  return JSON.stringify([hybrid ?? formula, julia, escapeRadius, engine, statistic]);
}
