// Mutations of the palette and the lighting of a 3D view.
import { clamp, mapValues } from 'es-toolkit';
import { listHitIndices } from '../../camera/probe.ts';
import { CHANNEL_COUNT, CHANNELS } from '../../materials/mandelbox/probes/probe-kernel.ts';
import type { Random } from '../../math/random.ts';
import { getQuantile, roundSignificant } from '../../math/scalars.ts';
import {
  lightingParameter,
  usesMandelbulb3dShading,
  type Light,
  type Lighting,
} from '../../presets/mandelbox/lighting.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';
import type { SurfaceImage } from '../../renderers/probes/gpu-prober.ts';
import { mutateOffset, mutatePalette, pickHueRotation, rotateHue } from './palette.ts';
import type { MutationSettings } from './settings.ts';
import { perturbNumber } from './values.ts';

type Sky = Pick<Lighting['sky'], 'zenith' | 'horizon' | 'ground'>;

/** Skies, each with a colour of sunlight that suits it. */
const ATMOSPHERES: (Sky & { sun: string })[] = [
  { zenith: '#2c5596', horizon: '#e3d2bd', ground: '#30384c', sun: '#ffdfb5' },
  { zenith: '#3d7fd0', horizon: '#d5e6f2', ground: '#5b6573', sun: '#fff4e2' },
  { zenith: '#2a2a66', horizon: '#f0955a', ground: '#2e1c2a', sun: '#ffc48a' },
  { zenith: '#16213f', horizon: '#27355a', ground: '#0a0d18', sun: '#fff0dc' },
  { zenith: '#0d6f8c', horizon: '#1b8c96', ground: '#06263a', sun: '#f2fbe6' },
  { zenith: '#5a4a94', horizon: '#f2bfc4', ground: '#33283f', sun: '#ffe6d6' },
  { zenith: '#8d99a8', horizon: '#e8e6e1', ground: '#4a4844', sun: '#ffffff' },
];

/** How often the palette repeats over most of the visible surface. More cycles look like noise. */
const PALETTE_CYCLES = [0.25, 0.7] as const;
const MAX_DENSITY = 20;
/** In degrees from the camera's axis. A light from the side shows relief, and leaves most of the view lit. */
const SUN_ANGLES = { azimuth: [25, 70], elevation: [15, 50] } as const;

/** The density at which the palette spans the colour source's values in `image`. */
function fitDensity({ source, density }: Lighting['surface'], image: SurfaceImage, random: Random): number {
  const channel = source === 'trap' ? CHANNELS.trap : CHANNELS.colourIndex;
  const values = Float32Array.from(listHitIndices(image), (index) => image.channels[index * CHANNEL_COUNT + channel]!);
  const spread = getQuantile(values.sort(), 0.9) - getQuantile(values, 0.1);
  return spread > 0 ? Math.min(MAX_DENSITY, random.nextLogUniform(...PALETTE_CYCLES) / spread) : density;
}

function mutateColours(
  preset: MandelboxPreset,
  strength: number,
  random: Random,
  image?: SurfaceImage,
): MandelboxPreset {
  const { lighting } = preset;
  const palette = mutatePalette(preset.palette, strength, random);
  // An imported palette is fitted to one range of values, which its density and offset select.
  if (usesMandelbulb3dShading(preset) || !lighting.surface.repeats) return { ...preset, palette };
  const density = image
    ? fitDensity(lighting.surface, image, random)
    : clamp(lighting.surface.density * Math.exp(random.nextGaussian(strength / 2)), -MAX_DENSITY, MAX_DENSITY);
  const offset = mutateOffset(lighting.surface.offset, strength, random);
  const surface = { ...lighting.surface, density: roundSignificant(density, 3), offset };
  return { ...preset, palette, lighting: { ...lighting, surface } };
}

function mutateSunDirection(sun: Light, strength: number, isReframed: boolean, random: Random): Light {
  // A light in world axes can be behind what a new camera sees.
  if (random.nextBoolean(strength) || (isReframed && !sun.followsCamera)) {
    const [azimuth, elevation] = [random.nextFloat(...SUN_ANGLES.azimuth), random.nextFloat(...SUN_ANGLES.elevation)];
    return {
      ...sun,
      followsCamera: true,
      azimuth: random.nextSign() * Math.round(azimuth),
      elevation: Math.round(elevation),
    };
  }
  const perturbAngle = (key: 'azimuth' | 'elevation'): number =>
    Math.round(perturbNumber(lightingParameter.fields.sun.fields[key], sun[key], strength, random));
  return { ...sun, azimuth: perturbAngle('azimuth'), elevation: perturbAngle('elevation') };
}

function mutateLighting(lighting: Lighting, strength: number, isReframed: boolean, random: Random): Lighting {
  const { zenith, horizon, ground } = lighting.sky;
  const degrees = pickHueRotation(strength / 4, random);
  const { sun: colour, ...sky } = random.nextBoolean(strength)
    ? random.pickElement(ATMOSPHERES)
    : {
        ...mapValues({ zenith, horizon, ground }, (value) => rotateHue(value, degrees)),
        sun: lighting.sun.colour,
      };
  const gloss = perturbNumber(lightingParameter.fields.surface.fields.gloss, lighting.surface.gloss, strength, random);
  return {
    ...lighting,
    sun: { ...mutateSunDirection(lighting.sun, strength, isReframed, random), colour },
    sky: { ...lighting.sky, ...sky },
    surface: { ...lighting.surface, gloss },
  };
}

/** `image` is the probe of a child whose shape and camera are new. */
export function mutateAppearance3D(
  preset: MandelboxPreset,
  { strength, targets }: MutationSettings,
  random: Random,
  image?: SurfaceImage,
): MandelboxPreset {
  const coloured = targets.includes('palette') ? mutateColours(preset, strength, random, image) : preset;
  if (!targets.includes('lighting')) return coloured;
  return { ...coloured, lighting: mutateLighting(coloured.lighting, strength, image !== undefined, random) };
}
