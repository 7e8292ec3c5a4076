import { groupSteps, resolveIteration, type StepGroup } from '../../../formulas/2d/iteration-spec.ts';
import type { StatisticKind } from '../../../presets/mandelbrot/orbit-statistic.ts';
import type { MandelbrotPreset } from '../../../presets/preset.ts';
import type { Complex } from '../floatexp.ts';
import { getOrbitCount, LOOK_AHEAD } from '../../../perturbation/reference-layout.ts';
import { toLazyProduct, createPerturbedOperations, type Perturbation, type Perturbed } from './operations.ts';

export interface KernelStep {
  power: number;
  map(full: Complex, offset: Complex, derivatives: Complex[], perturbation: Perturbation): Perturbed;
}

/** The compile-time parameters of an iterate kernel. Everything else is a uniform. */
export interface KernelVariant {
  key: string;
  groups: StepGroup<KernelStep>[];
  phaseCount: number;
  foldCount: number;
  maxPower: number;
  isHolomorphic: boolean;
  isJulia: boolean;
  statisticKind?: StatisticKind;
  /** The index increment between consecutive points of a reference orbit. */
  stride: number;
  /** The number of f32 steps per run: few enough that a normalised derivative cannot overflow. */
  runSteps: number;
}

/** `rotations` holds the rotation of each group of steps. */
export function getKernelVariant(preset: MandelbrotPreset, rotations: Complex[] = []): KernelVariant {
  const { steps, shaderKey, foldCount, maxPower, isHolomorphic } = resolveIteration(preset);
  const isJulia = preset.julia !== undefined;
  const statisticKind = preset.orbitStatistic?.kind;
  const groups = groupSteps(steps).map(({ step: { power, map }, ...phases }, groupIndex): StepGroup<KernelStep> => ({
    ...phases,
    step: {
      power,
      map: (full, offset, derivatives, perturbation) =>
        map(createPerturbedOperations(perturbation, rotations[groupIndex]!), {
          full: toLazyProduct(full),
          offset: toLazyProduct(offset),
          derivatives: derivatives.map(toLazyProduct),
          degree: 1,
        }),
    },
  }));
  return {
    key: [shaderKey, isJulia, statisticKind].join(),
    statisticKind,
    groups,
    phaseCount: steps.length,
    foldCount,
    maxPower,
    isHolomorphic,
    isJulia,
    stride: getOrbitCount(steps.length, isJulia),
    runSteps: 4 * Math.floor(LOOK_AHEAD / 2 / maxPower),
  };
}
