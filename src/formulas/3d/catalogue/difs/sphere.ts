import { limitConstantDivisor } from '../../divisor.ts';
import { defineDifsFormula } from '../../formula.ts';
import {
  computePlacement,
  computeTrap,
  defineApplyOption,
  defineLengthOption,
  definePlacementFields,
  innerRadiusOption,
  placeShape,
  trapFields,
} from './placement.ts';

/** An ellipsoid, with an optional cavity. */
export const sphere = defineDifsFormula({
  name: 'dIFS sphere',
  kind: 'difs',
  fields: {
    radius: defineLengthOption('Radius', 'The outer radius.', 1),
    ...definePlacementFields(2, [3, 0, 0]),
    sizeZ: defineLengthOption('Size Z', 'Stretches the sphere along z.', 1),
    sizeY: defineLengthOption('Size Y', 'Stretches the sphere along y.', 1),
    sizeX: defineLengthOption('Size X', 'Stretches the sphere along x.', 1),
    apply: defineApplyOption(true),
    ...trapFields,
    innerRadius: innerRadiusOption,
  },
  mandelbulb3d: { name: 'SphereIFS', types: [0, 14, 14, 0, 14, 13, 13, 13, 2, 2, 1, 1, 0] },
  defaultView: {
    values: { scale: 1.3, addX: 1.6, trap: 2 },
    eye: [-1.2, 0.9, 2.9],
    target: [-2.3, 0, 0],
    iterations: 20,
  },
  constants(values) {
    const [x, y, z] = [values.sizeX, values.sizeY, values.sizeZ].map((size) => limitConstantDivisor(Math.abs(size)));
    const minSize = Math.min(x!, y!, z!);
    return {
      placement: computePlacement(values),
      trap: computeTrap(values),
      axisScales: [minSize / x!, minSize / y!, minSize / z!] as const,
      outer: values.radius * minSize,
      inner: values.innerRadius * minSize,
    };
  },
  step: (state, constants, operations) =>
    placeShape(operations, state, constants, (point) => {
      const radius = point.mul(constants.axisScales).length();
      return radius.sub(constants.outer).max(constants.inner.sub(radius));
    }),
});
