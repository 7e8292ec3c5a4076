import { defineBoolean } from '../../../../parameters/declare.ts';
import type { BooleanParameter } from '../../../../parameters/parameter.ts';
import { defineDifsFormula } from '../../formula.ts';
import { defineRotationOption, defineScaleOption, defineVec3Option } from '../../parameters.ts';
import { createSingleEulerMatrix, rotateVector } from '../../rotation.ts';

const defineMirrorOption = (axis: string, defaultValue: boolean): BooleanParameter =>
  defineBoolean({ label: `Mirror ${axis}`, help: `Takes |${axis}| after the rotation.`, default: defaultValue });

/** v ← M·(scale·v + add), then the absolute value of each mirrored component. */
export const transform = defineDifsFormula({
  name: 'dIFS transform',
  kind: 'difsTransform',
  fields: {
    add: defineVec3Option('Add', 'Added after the scale.', [0, 0, 0]),
    rotation: defineRotationOption(),
    mirrorX: defineMirrorOption('X', false),
    mirrorY: defineMirrorOption('Y', true),
    mirrorZ: defineMirrorOption('Z', false),
    scale: defineScaleOption(1),
  },
  mandelbulb3d: { name: 'transformIFS', types: [0, 0, 0, 6, 6, 6, 2, 2, 2, 0] },
  constants: ({ add, rotation, mirrorX, mirrorY, mirrorZ, scale }) => ({
    add,
    scale,
    rotation: createSingleEulerMatrix(rotation),
    signs: [mirrorX ? -1 : 1, mirrorY ? -1 : 1, mirrorZ ? -1 : 1] as const,
  }),
  step(state, { add, scale, rotation, signs }) {
    const v = rotateVector(rotation, state.v.mul(scale).add(add));
    return { v: v.max(v.mul(signs)), scale: state.scale.mul(scale) };
  },
});
