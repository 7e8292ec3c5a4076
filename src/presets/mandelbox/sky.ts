import { defineColour, defineGroup, defineBoolean } from '../../parameters/declare.ts';
import { defineAmount, defineEnabled } from './lighting-fields.ts';

export const skyParameter = defineGroup(
  { label: 'Sky', help: 'The background, and the ambient light from it.' },
  {
    zenith: defineColour({ label: 'Zenith', help: 'The colour overhead.', default: '#2c5596' }),
    horizon: defineColour({
      label: 'Horizon',
      help: 'The colour at the horizon, and of the fog.',
      default: '#e3d2bd',
    }),
    ground: defineColour({ label: 'Ground', help: 'The colour below the horizon.', default: '#30384c' }),
    intensity: defineAmount('Sky light', 'How much the sky lights the surface.', 0.8, 3),
    followsCamera: defineBoolean({
      label: 'Follows camera',
      help: 'Draws the sky as a screen-space gradient from the bottom of the frame to the top.',
      default: false,
    }),
    ambient: defineGroup(
      {
        label: 'Ambient light',
        help: 'Sets the ambient colours independently of the sky, so that a dark sky can still light the surface.',
        advanced: true,
      },
      {
        enabled: defineEnabled('these colours', false),
        top: defineColour({
          label: 'From above',
          help: 'The ambient colour of upward-facing surfaces.',
          default: '#b4c4e0',
        }),
        bottom: defineColour({
          label: 'From below',
          help: 'The ambient colour of downward-facing surfaces.',
          default: '#6a6470',
        }),
      },
    ),
  },
);
