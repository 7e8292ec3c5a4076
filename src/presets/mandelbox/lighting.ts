import { Vector3 } from 'three/src/math/Vector3.js';
import { toRadians } from '../../math/scalars.ts';
import {
  defineFraction,
  defineAutoNumber,
  defineEnum,
  defineColour,
  defineCustom,
  defineGroup,
  defineNumber,
  defineBoolean,
  defineOptional,
  defineVector,
  getDefault,
} from '../../parameters/declare.ts';
import type { Fields, GroupParameter, ParameterValue } from '../../parameters/parameter.ts';
import { positionSchema, type Camera } from './camera.ts';
import { effectFields } from './effects.ts';
import { defineAmount, defineAngle, defineEnabled } from './lighting-fields.ts';
import { skyParameter } from './sky.ts';
import { surfaceParameter } from './surface.ts';

export const shadingParameter = defineEnum({
  label: 'Shading',
  help: 'Headlight is the fastest: one light at the camera. Path traced adds indirect light, and accumulates while the view is at rest.',
  default: 'lit',
  options: { lit: 'Lit', headlight: 'Headlight', 'path-traced': 'Path traced' },
});

/** Fog transmittance is 2^−((density·depth / (FOG_DEPTHS·typical depth))^FOG_EXPONENT). */
export const FOG_DEPTHS = 9;
export const FOG_EXPONENT = 1.5;

/** Mandelbulb3D's fog starts at this fraction of the far distance, on its square-root depth scale. */
export const FOG_START = 1 - 28_000 / 32_767;

/** A display value is approximately linear^(1 / DISPLAY_GAMMA). */
export const DISPLAY_GAMMA = 2.2;

export const MAX_LIGHT_COORDINATE = 1e9;
export const MIN_REFERENCE_DISTANCE = 1e-300;

export interface PointLight {
  position: [x: number, y: number, z: number];
  origin?: Camera['position'];
  referenceDistance: number;
}

const definePointLight = (lightLabel: string): GroupParameter<Fields, PointLight> =>
  defineGroup(
    {
      label: `${lightLabel}: point light`,
      help: 'Gives the light a position in place of its angles. It fades with the square of the distance.',
    },
    {
      position: defineVector({
        label: 'Position',
        help: 'In world coordinates, from the origin if there is one.',
        default: [8, 8, 8],
        min: -MAX_LIGHT_COORDINATE,
        max: MAX_LIGHT_COORDINATE,
        step: 0.01,
        slider: [-20, 20],
      }),
      origin: defineOptional(
        defineCustom(
          {
            label: 'Origin',
            help: 'Three decimals that are added to the position. A lamp placed in deep flight has them.',
          },
          positionSchema,
        ),
      ),
      referenceDistance: defineNumber({
        label: 'Reference distance',
        help: 'The distance at which the light has its nominal intensity.',
        default: 5,
        min: MIN_REFERENCE_DISTANCE,
        max: MAX_LIGHT_COORDINATE,
        step: 0.01,
        slider: [0.01, 30],
      }),
    },
  );

const defineLightFields = (
  label: string,
  azimuth: number,
  elevation: number,
  colour: string,
  intensity: number,
  { enabled = true, followsCamera = false, castsShadows = false },
) => ({
  enabled: defineEnabled('this light', enabled),
  azimuth: defineAngle('Azimuth', 'Degrees about Y, from +Z (behind the camera) towards +X (its right).', azimuth, 180),
  elevation: defineAngle('Elevation', 'Degrees above the horizon.', elevation, 90),
  followsCamera: defineBoolean({
    label: 'Follows camera',
    help: 'The angles are measured in the camera’s axes, not the world’s.',
    default: followsCamera,
  }),
  colour: defineColour({ label: 'Colour', help: 'The colour of the light.', default: colour }),
  intensity: defineAmount('Intensity', 'At 1, a white surface that faces the light is white.', intensity, 5),
  castsShadows: defineBoolean({
    label: 'Casts shadows',
    help: 'Traces a shadow ray towards this light, while Shadows is on.',
    default: castsShadows,
  }),
  size: defineAutoNumber(
    defineFraction(
      'Size',
      'For path tracing: the radius of the light over its distance, or over a point light’s reference distance. Auto follows the softness of shadows.',
      0.05,
    ),
  ),
  point: defineOptional(definePointLight(label)),
  falloff: defineEnum({
    label: 'Falloff',
    help: 'The diffuse term as a function of the angle to the light. Wrapped lighting extends past the terminator.',
    default: 'cosine',
    options: { cosine: 'Cosine', squared: 'Squared', wrapped: 'Wrapped', wrappedSquared: 'Wrapped and squared' },
    advanced: true,
  }),
});

const defineExtraLight = (number: number) =>
  defineOptional(
    defineGroup(
      { label: `Light ${number}`, help: 'An additional light.', advanced: true },
      defineLightFields(`Light ${number}`, -120, 30, '#ffffff', 1, { enabled: false }),
    ),
  );

/** Lengths are fractions of the view's typical depth, so that the lighting is scale-invariant. */
export const lightingParameter = defineGroup(
  { label: 'Lighting', help: 'Lights, atmosphere and lens effects. Their range scales with the depth of the view.' },
  {
    exposure: defineAmount('Exposure', 'Scales the brightness of the image.', 1, 4),
    gamma: defineNumber({
      label: 'Gamma',
      help: 'Values above 1 lighten the midtones.',
      default: 1,
      min: 0.1,
      max: 10,
      step: 0.01,
      slider: [0.5, 2],
      advanced: true,
    }),
    model: defineEnum({
      label: 'Model',
      help: 'Mandelbulb3D sums lights in display values, and its fog thickens towards Far. An imported preset is shaded by its equations in full.',
      default: 'studio',
      options: { studio: 'Fractal Studio', mandelbulb3d: 'Mandelbulb3D' },
      advanced: true,
    }),
    sun: defineGroup(
      { label: 'Sun', help: 'The main light.' },
      defineLightFields('Sun', 62, 32, '#ffdfb5', 2.7, { castsShadows: true }),
    ),
    fill: defineGroup(
      { label: 'Fill', help: 'A second light, which is occluded like ambient light.' },
      defineLightFields('Fill', -35, 15, '#b9d0ff', 0.35, { followsCamera: true }),
    ),
    light3: defineExtraLight(3),
    light4: defineExtraLight(4),
    light5: defineExtraLight(5),
    light6: defineExtraLight(6),
    sky: skyParameter,
    surface: surfaceParameter,
    ...effectFields,
  },
);

export type Lighting = ParameterValue<typeof lightingParameter>;
export type Light = Lighting['sun'];

export const LIGHT_NAMES = ['sun', 'fill', 'light3', 'light4', 'light5', 'light6'] as const;

const unusedLight = getDefault(defineExtraLight(3).inner) as Light;

/** The lights in the order of `LIGHT_NAMES`. An absent one is returned as disabled. */
export const listAllLights = (lighting: Lighting): Light[] => LIGHT_NAMES.map((name) => lighting[name] ?? unusedLight);

/** The unit vector of the light's angles: in camera axes (x right, y up, z back) if it follows the camera. */
export const getLightDirection = ({ azimuth, elevation }: Light): Vector3 =>
  new Vector3().setFromSphericalCoords(1, toRadians(90 - elevation), toRadians(azimuth));

/** The properties of a light that are compiled into the shader, so that unused ones cost nothing. */
export interface LightLayout {
  name: (typeof LIGHT_NAMES)[number];
  isPoint: boolean;
  castsShadows: boolean;
}

/** The sun, the fill, and each additional light that is enabled. */
export const getLightLayout = (lighting: Lighting): LightLayout[] =>
  listAllLights(lighting).flatMap(({ enabled, point, castsShadows }, index) =>
    enabled || index < 2 ? [{ name: LIGHT_NAMES[index]!, isPoint: point !== undefined, castsShadows }] : [],
  );

export const DEFAULT_LIGHT_LAYOUT = getLightLayout(getDefault(lightingParameter));

type LitPreset = { shading: string; lighting: Lighting; mandelbulb3d?: string };

/** Whether `preset` is shaded by Mandelbulb3D's own equations, which take further settings from its imported file. */
export const usesMandelbulb3dShading = ({ shading, lighting, mandelbulb3d }: LitPreset): boolean =>
  shading === 'lit' && lighting.model === 'mandelbulb3d' && mandelbulb3d !== undefined;

/** Whether the shader of `preset` traces mirror reflections. Path tracing has its own. */
export const hasReflections = ({ shading, lighting }: LitPreset): boolean =>
  shading === 'lit' && lighting.reflections.enabled;

/** Whether `preset` was imported by version 0.1, which read only two lights. Later versions always write `light3`. */
export const hasIncompleteLights = ({ lighting, mandelbulb3d }: LitPreset): boolean =>
  mandelbulb3d !== undefined && lighting.light3 === undefined;

/** The number of lights, from the first of `LIGHT_NAMES`, that the shader of Mandelbulb3D's equations contains. */
export const countImportedLights = (preset: LitPreset): number =>
  LIGHT_NAMES.indexOf(
    hasIncompleteLights(preset) ? LIGHT_NAMES.at(-1)! : getLightLayout(preset.lighting).at(-1)!.name,
  ) + 1;
