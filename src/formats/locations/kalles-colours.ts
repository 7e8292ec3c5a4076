// Kalles Fraktaler's colouring: the index into a table of 1024 colours is transfer(count) / IterDiv + ColorOffset.
import { InputError } from '../../parameters/input-error.ts';
import type { ColouringSettings } from '../../presets/mandelbrot/colouring.ts';
import type { Palette } from '../../presets/palette.ts';
import { collectWarnings } from '../warnings.ts';
import { modulo, roundSignificant } from '../../math/scalars.ts';
import { hexToRgb, sampleHexColours, createUniformPalette, rgbToHex, isChannel } from '../palettes/colours.ts';
import type { KfrSettings } from './kalles-settings.ts';

const TABLE_SIZE = 1024;

/** Per transfer function: its `ColorMethod`, and the divisor that the studio applies to it. */
const TRANSFERS = {
  linear: { method: 0, unit: 100 },
  'square-root': { method: 1, unit: 10 },
  logarithm: { method: 3, unit: 1 },
  distance: { method: 7, unit: 10 },
} satisfies Record<ColouringSettings['transfer'], object>;

const STRETCHED_METHOD = 4;

const UNSUPPORTED_KEYS = ['Flat', 'InvTransition', 'TextureEnabled', 'ColorPhaseStrength'];

/** Parses the value of `key` as triples of blue, green and red. */
function readColours(settings: KfrSettings, key: string): string[] {
  const numbers =
    settings
      .getText(key)
      ?.replaceAll(/\s/g, '')
      .replace(/,$/, '')
      .split(',')
      .map((part) => (part.trim() ? Number(part) : NaN)) ?? [];
  if (numbers.length % 3 !== 0 || !numbers.every(isChannel))
    throw new InputError(`${key}: expected triples of numbers from 0 to 255`);
  return Array.from({ length: Math.min(TABLE_SIZE, numbers.length / 3) }, (_, index) =>
    rgbToHex(numbers.slice(3 * index, 3 * index + 3).toReversed()),
  );
}

const formatColours = (colours: string[]): string =>
  `${colours.flatMap((colour) => hexToRgb(colour).toReversed()).join(',')},`;

export function readKallesPalette(settings: KfrSettings): Palette | undefined {
  return settings.has('Colors') ? createUniformPalette('Kalles Fraktaler', readColours(settings, 'Colors')) : undefined;
}

/** Returns warnings for the colouring features that are enabled in the file and unsupported. */
export function describeUnsupportedColouring(settings: KfrSettings): string[] {
  const activeKeys = UNSUPPORTED_KEYS.filter((key) => settings.isEnabled(key));
  return collectWarnings({
    'The colour waves are not carried over.': settings.isEnabled('MultiColor'),
    'The colouring shader is not carried over.': settings.isEnabled('UseOpenGL', true) && settings.has('GLSL'),
    [`These colouring settings are not carried over: ${activeKeys.join(', ')}.`]: activeKeys.length > 0,
  });
}

/** Returns a warning for the colouring settings that a location import applies and a palette import does not. */
export function describeUnappliedColouring(settings: KfrSettings): string[] {
  const changedKeys = collectWarnings({
    ColorMethod: settings.isEnabled('ColorMethod'),
    IterDiv: settings.getNumber('IterDiv', 1) !== 1,
    ColorOffset: settings.isEnabled('ColorOffset'),
    InteriorColor: readColours(settings, 'InteriorColor').some((colour) => colour !== '#000000'),
    Smooth: !settings.isEnabled('Smooth', true),
    Slopes: settings.isEnabled('Slopes'),
  });
  return changedKeys.length > 0
    ? [`A palette sets only the colours, so these are not applied: ${changedKeys.join(', ')}.`]
    : [];
}

export function readKallesColouring(settings: KfrSettings): { look: object; warnings: string[] } {
  const method = settings.getNumber('ColorMethod');
  const [transfer, curve] = Object.entries(TRANSFERS).find(([, candidate]) => candidate.method === method) ?? [];
  const divisor = settings.getNumber('IterDiv', 1) || 1;
  const mapping = curve
    ? { transfer, fit: false, density: curve.unit / (TABLE_SIZE * divisor) }
    : method === STRETCHED_METHOD
      ? { transfer: 'linear', density: 1 / divisor }
      : {};
  const look = {
    ...mapping,
    smooth: settings.isEnabled('Smooth', true),
    offset: settings.getNumber('ColorOffset') / TABLE_SIZE,
    relief: {
      strength: settings.isEnabled('Slopes') ? Math.min(1, Math.abs(settings.getNumber('SlopeRatio', 20)) / 100) : 0,
    },
    interior: { colour: readColours(settings, 'InteriorColor')[0] },
  };
  const warnings = collectWarnings({
    [`ColorMethod ${method} is not carried over: the palette is fitted to the counts in view.`]:
      !curve && method !== STRETCHED_METHOD,
  });
  return { look, warnings };
}

export function writeKallesColours(
  palette: Palette,
  colouring: ColouringSettings,
): { settings: object; warnings: string[] } {
  const { stops } = palette;
  const isUniform = palette.blend === 'srgb' && stops.every(({ position }, index) => position === index / stops.length);
  const count = isUniform ? stops.length : TABLE_SIZE / (stops.length > 64 ? 1 : 4);
  // Kalles Fraktaler has no negative density, so the colours are reversed instead.
  const direction = colouring.density < 0 ? -1 : 1;
  const positions = Array.from({ length: count }, (_, index) => (direction * index) / count);
  const colours = isUniform && direction > 0 ? stops.map(({ colour }) => colour) : sampleHexColours(palette, positions);
  const { method, unit } = TRANSFERS[colouring.transfer];
  const isFitted = colouring.fit && colouring.transfer !== 'distance';
  const offset = direction * colouring.offset;
  const settings = {
    IterDiv: roundSignificant((isFitted ? 1 : unit / TABLE_SIZE) / Math.max(1e-9, Math.abs(colouring.density)), 12),
    ColorMethod: isFitted ? STRETCHED_METHOD : method,
    ColorOffset: Math.round(TABLE_SIZE * modulo(offset, 1)) % TABLE_SIZE,
    Colors: formatColours(colours),
    InteriorColor: formatColours([colouring.interior.colour]),
    Smooth: Number(colouring.smooth),
    MultiColor: 0,
    Slopes: Number(colouring.relief.strength > 0),
    SlopePower: 50,
    SlopeRatio: Math.round(100 * colouring.relief.strength),
    SlopeAngle: 45,
  };
  const warnings = collectWarnings({
    'Kalles Fraktaler fits the palette to the view in its own way. Switch "Fit to view" off for the same colours.':
      isFitted,
    'The image texture is not carried over.': colouring.picture.mapping !== 'none',
    'Lines and distance shading are not carried over.': colouring.distance.lines > 0 || colouring.distance.shading > 0,
    'Colouring by period is not carried over.': colouring.interior.byPeriod,
  });
  return { settings, warnings };
}
