import type { NumberParameter } from '../../../../parameters/parameter.ts';
import { defineDifsFormula } from '../../formula.ts';
import { defineFloatOption } from '../../parameters.ts';
import { composeRotations, rotateVector, type Matrix } from '../../rotation.ts';
import type { BoundConstants } from '../../operations.ts';
import { defineLengthOption, defineOffsetOption } from './placement.ts';

type Branch = { offset: number; scale: number; rotation: Matrix };

const defineAngleOption = (label: string, defaultValue: number): NumberParameter =>
  defineFloatOption(label, 'The rotation of this map, in degrees.', defaultValue, [-180, 180]);
const defineBranchScale = (label: string, defaultValue: number): NumberParameter =>
  defineLengthOption(label, 'The scale factor of this map.', defaultValue);
const defineBranchOffset = (label: string, defaultValue: number): NumberParameter =>
  defineOffsetOption(label, 'Added to x before this map’s rotation.', defaultValue);

const createBranch = (offset: number, scale: number, angle: number, tilt = 0): Branch => ({
  offset,
  scale,
  rotation: composeRotations([
    [0, 1, -angle],
    [0, 2, -tilt],
  ]).xyz,
});

/** The three maps of a fern: one along the stem, and one for the branch on each side. */
export const fern = defineDifsFormula({
  name: 'dIFS fern',
  kind: 'difsTransform',
  fields: {
    stemOffset: defineBranchOffset('Stem offset', 2),
    stemScale: defineBranchScale('Stem scale', 1.14),
    stemAngle: defineAngleOption('Stem angle', 2.75),
    stemTilt: defineAngleOption('Stem tilt', 1.5),
    scale1: defineBranchScale('Scale 1', 2.85),
    angle1: defineAngleOption('Angle 1', -67),
    scale2: defineBranchScale('Scale 2', 1.74),
    angle2: defineAngleOption('Angle 2', -68),
    offset1: defineBranchOffset('Offset 1', 1.18),
    offset2: defineBranchOffset('Offset 2', 0.95),
    clip: defineOffsetOption('Clip', 'The slope of the boundary between the stem and the branches.', 0.5),
  },
  mandelbulb3d: { name: 'FernTransform', types: [1, 1, 4, 4, 1, 4, 1, 4, 1, 1, 1] },
  constants: (values) => ({
    stem: createBranch(values.stemOffset, values.stemScale, values.stemAngle, values.stemTilt),
    first: createBranch(values.offset1, values.scale1, values.angle1),
    second: createBranch(values.offset2, values.scale2, values.angle2),
    clip: values.clip,
  }),
  step({ v, scale }, { stem, first, second, clip }, { select, vector }) {
    const isBranch = v.x.add(clip.mul(v.y.abs())).add(stem.offset).greaterThan(0);
    const isFirst = v.y.lessThan(0);
    const y = select(isBranch, v.y.abs(), v.y);
    const mapPoint = ({ offset, rotation }: BoundConstants<Branch>): typeof v =>
      rotateVector(rotation, vector(v.x.add(offset), y, v.z));
    const factor = select(isBranch, select(isFirst, first.scale, second.scale), stem.scale);
    const point = select(isBranch, select(isFirst, mapPoint(first), mapPoint(second)), mapPoint(stem));
    return { v: point.mul(factor), scale: scale.mul(factor) };
  },
});
