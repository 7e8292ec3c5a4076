import type { Scene } from '../../presets/preset.ts';

/** The labels of what a mutation may change, by scene. */
export const mutationTargets = {
  mandelbox: {
    parameters: 'Parameters',
    formulas: 'Formulas and slots',
    julia: 'Julia',
    palette: 'Palette',
    lighting: 'Lighting',
  },
  mandelbrot: { palette: 'Palette', colouring: 'Colouring', lighting: 'Lighting' },
} satisfies Record<Scene, Record<string, string>>;

export type MutationTarget = { [S in Scene]: keyof (typeof mutationTargets)[S] }[Scene];

export const ALL_TARGETS = [...new Set(Object.values(mutationTargets).flatMap(Object.keys))] as MutationTarget[];

export interface MutationSettings {
  /** In (0, 1]. */
  strength: number;
  targets: MutationTarget[];
  /** The indices of the slots that keep their formula, values and position. */
  lockedSlots: number[];
  /** Every child must be exportable to Mandelbulb3D. */
  requiresMandelbulb3d: boolean;
}

export const DEFAULT_MUTATION_SETTINGS: MutationSettings = {
  strength: 0.5,
  targets: ALL_TARGETS,
  lockedSlots: [],
  requiresMandelbulb3d: false,
};
