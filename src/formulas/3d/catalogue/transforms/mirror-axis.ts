import { defineFormula, type Formula3D } from '../../formula.ts';
import type { Real } from '../../operations.ts';
import { defineFloatOption } from '../../parameters.ts';

/** u ← |u + offset| − offset, along one axis. */
export const defineMirrorAxis = (axis: 'X' | 'Y' | 'Z'): Formula3D =>
  defineFormula({
    name: `Mirror ${axis}`,
    kind: 'transform',
    fields: { offset: defineFloatOption('Offset', 'The negated coordinate of the mirror plane.', 0, [-2, 2]) },
    mandelbulb3d: { name: `_Abs${axis}`, types: [0] },
    step({ v }, { offset }, { vector }) {
      const foldAxis = (name: string, u: Real): Real => (name === axis ? u.add(offset).abs().sub(offset) : u);
      return { v: vector(foldAxis('X', v.x), foldAxis('Y', v.y), foldAxis('Z', v.z)) };
    },
  });
