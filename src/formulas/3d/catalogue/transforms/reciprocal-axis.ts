import { limitDivisor } from '../../divisor.ts';
import { defineFormula, type Formula3D } from '../../formula.ts';
import type { Real } from '../../operations.ts';
import { defineFloatOption } from '../../parameters.ts';

/** Maps one axis to a finite interval, which stretches a shape into infinite columns. */
export const defineReciprocalAxis = (axis: 'X' | 'Y'): Formula3D =>
  defineFormula({
    name: `Reciprocal ${axis}`,
    kind: 'transform',
    fields: {
      limit1: defineFloatOption('Limit 1', 'The first term saturates at the reciprocal of this value.', 0.67, [0.1, 3]),
      limit2: defineFloatOption(
        'Limit 2',
        'The second term saturates at the reciprocal of this value.',
        0.67,
        [0.1, 3],
      ),
      linear: defineFloatOption('Linear', `The weight of ${axis.toLowerCase()} in the first term.`, 1, [0, 3]),
      square: defineFloatOption('Square', `The weight of ${axis.toLowerCase()}² in the second term.`, 1, [0, 3]),
    },
    mandelbulb3d: { name: `_reciprocal${axis}3b`, types: [22, 22, 0, 0] },
    step({ v: { x, y, z } }, { limit1, limit2, linear, square }, operations) {
      // 1/limit − 1/(|u| + limit), in a form without cancellation.
      const saturate = (u: Real, limit: Real): Real =>
        u.abs().div(limitDivisor(operations, u.abs().add(limit).mul(limit)));
      const compress = (u: Real): Real =>
        saturate(u.mul(linear), limit1)
          .add(saturate(u.mul(u).mul(square), limit2))
          .mul(u.sign());
      return { v: axis === 'X' ? operations.vector(compress(x), y, z) : operations.vector(x, compress(y), z) };
    },
  });
