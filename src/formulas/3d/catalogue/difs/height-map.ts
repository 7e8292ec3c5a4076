import { defineDifsFormula } from '../../formula.ts';
import type { Real, Vector } from '../../operations.ts';
import { defineFloatOption, defineIntegerOption, defineMapOption, defineRotationOption } from '../../parameters.ts';
import { createEulerMatrix, rotateVector } from '../../rotation.ts';
import { defineOffsetOption } from './placement.ts';

const CHANNEL_HELP = '0 red, 1 green, 2 blue, 3 the point’s own height.';

/** A half-space whose surface is displaced by an image map. */
export const heightMap = defineDifsFormula({
  name: 'dIFS height map',
  kind: 'difs',
  fields: {
    map: defineMapOption(10),
    offsetX: defineOffsetOption('Offset X', 'Moves the image along x, in image widths.'),
    offsetY: defineOffsetOption('Offset Y', 'Moves the image along y, in image heights.'),
    offsetHeight: defineOffsetOption('Height offset', 'Lowers the surface.'),
    scaleX: defineFloatOption('Scale X', 'The repetitions of the image per unit of x.', 0.2, [-1, 1]),
    scaleY: defineFloatOption('Scale Y', 'The repetitions of the image per unit of y.', 0.2, [-1, 1]),
    height: defineFloatOption('Height', 'The displacement where the image is brightest.', -0.1, [-2, 2]),
    rotation: defineRotationOption(),
    channel: defineIntegerOption('Channel', `The source of the height: ${CHANNEL_HELP}`, 0, [0, 3]),
    trapChannel: defineIntegerOption('Trap channel', `The source of the colour value: ${CHANNEL_HELP}`, 1, [0, 3]),
    trapOffset: defineOffsetOption('Trap offset', 'Added to the trap channel, before the scale.'),
    trapScale: defineOffsetOption('Trap scale', 'The colour value per unit of the trap channel.', 1),
  },
  mandelbulb3d: { name: 'HeightMapIFS', types: [2, 1, 1, 1, 1, 1, 1, 6, 6, 6, 2, 2, 1, 1] },
  defaultView: { values: { rotation: [-90, 0, 0], height: 0.8, trapScale: 3 }, eye: [1.5, 2.6, 2.6], iterations: 1 },
  getMapNumbers: ({ map }) => [map],
  constants: ({ rotation, channel, trapChannel, ...values }) => ({
    ...values,
    rotation: createEulerMatrix(rotation),
    channel: channel & 3,
    trapChannel: trapChannel & 3,
  }),
  step(state, constants, { vector, select, variable, when }, { maps }) {
    const { map, offsetX, offsetY, offsetHeight, scaleX, scaleY, height, trapOffset, trapScale } = constants;
    const { x, y, z } = rotateVector(constants.rotation, state.v);
    const midDistance = height.mul(0.5).sub(offsetHeight).sub(z);
    const [distance, trap] = [variable(midDistance), variable(state.trap)];
    const selectChannel = (colour: Vector, channel: Real): Real =>
      [colour.x, colour.y, colour.z].reduce((value, part, index) => select(channel.equal(index), part, value), z);
    when(midDistance.abs().greaterThan(height.abs().add(state.stopDistance)).not(), () => {
      const colour = maps.sampleFlat(map, vector(x.mul(scaleX).sub(offsetX), y.mul(scaleY).sub(offsetY), 0));
      distance.set(selectChannel(colour, constants.channel).mul(height).sub(offsetHeight).sub(z));
      trap.set(selectChannel(colour, constants.trapChannel).add(trapOffset).mul(trapScale));
    });
    return { distance: distance.get(), trap: trap.get() };
  },
});
