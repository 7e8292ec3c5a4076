// Ultra Fractal's .upr: entries of sections `name:`, each with key=value pairs.
import { InputError } from '../../parameters/input-error.ts';
import { formatValue } from '../../parameters/validate.ts';
import { assertClosed, readEntries, splitEntries, type TextEntry } from '../entries.ts';
import type { ImportedView, ImportResult } from '../format.ts';
import { describeGradientLosses, readGradient } from '../palettes/ultra-fractal.ts';
import { collectWarnings } from '../warnings.ts';
import { createLocation, describeIgnoredSettings, zoomToRadius, type LocationParameters } from './location.ts';
import { createMissingFormulaError } from './step-sequence.ts';
import {
  assertKeysNotMisspelt,
  assertZeroStart,
  parseDecimalList,
  parseNumber,
  parsePositiveDecimal,
  parseRealPower,
} from './values.ts';

/** The entries of Standard.ufm that iterate zᵖ + c. */
const STANDARD_FORMULA = /^(mandelbrot|fastmandel|julia|fastjulia)$/i;
const SECTION_OR_PAIR = /\b([a-z]+)[ \t]*:(?=\s|$)|\b(\w+)\s*=\s*(?:"([^"]*)"|([^\s"]*))/gi;

type Settings = Record<string, string | undefined>;

interface Section {
  name: string;
  settings: Settings;
  /** Its key=value pairs, in order. A gradient repeats its keys. */
  text: string;
}

/** Returns the sections before the first `layer:`, and then those of each layer. */
function parseLayers(body: string): Section[][] {
  const layers: Section[][] = [[]];
  for (const [text, sectionName, key, quotedValue, value] of body.matchAll(SECTION_OR_PAIR)) {
    const name = sectionName?.toLowerCase();
    if (name === 'layer') layers.push([]);
    const sections = layers.at(-1)!;
    if (name) sections.push({ name, settings: Object.create(null), text: '' });
    const section = sections.at(-1);
    if (!section) continue;
    section.text += ` ${text}`;
    if (key) section.settings[key.toLowerCase()] = quotedValue ?? value;
  }
  return layers;
}

const getSettings = (sections: Section[], name: string): Settings =>
  sections.find((section) => section.name === name)?.settings ?? {};

function readFormula(settings: Settings): Partial<LocationParameters> {
  const { filename = 'Standard.ufm', entry = 'Mandelbrot', maxiter, p_bailout: bailout } = settings;
  const name = formatValue(entry);
  if (filename.toLowerCase() !== 'standard.ufm' || !STANDARD_FORMULA.test(entry))
    throw createMissingFormulaError(`${name} of ${formatValue(filename)}`);
  assertZeroStart(name, 'p_start', parseDecimalList('p_start', settings.p_start, ['0', '0']));
  const [power, imaginaryPower] = parseDecimalList('p_power', settings.p_power, ['2', '0']);
  const [re, im] = parseDecimalList('p_seed', settings.p_seed, ['-1.25', '0']);
  return {
    formula: { id: 'mandelbrot', power: parseRealPower(name, power!, imaginaryPower) },
    julia: /julia/i.test(entry) ? { re: re!, im: im! } : undefined,
    maxIterations: maxiter === undefined ? undefined : parseNumber('maxiter', maxiter),
    escapeRadius: bailout === undefined ? undefined : Math.sqrt(Number(parsePositiveDecimal('p_bailout', bailout))),
  };
}

function readEntry(entry: TextEntry): ImportedView {
  if (/^\s*::/.test(entry.body))
    throw new InputError('these Ultra Fractal parameters are compressed: save them with compression switched off');
  assertClosed(entry);
  const [header, ...layers] = parseLayers(entry.body) as [Section[], ...Section[][]];
  const layer = layers.find((sections) => getSettings(sections, 'layer').visible !== 'no') ?? layers[0] ?? header;
  const mapping = { ...getSettings(layer, 'location'), ...getSettings(layer, 'mapping') };
  assertKeysNotMisspelt(Object.keys(mapping), ['center', 'magn', 'angle']);
  if (!mapping.center?.includes('/')) throw new InputError('center: expected two numbers with a slash between them');
  const [re, im] = parseDecimalList('center', mapping.center, ['', '']);
  const rotation = parseNumber('angle', mapping.angle ?? '0');

  const { width, height, title = entry.name } = getSettings(header, 'fractal');
  const image =
    width && height ? { width: parseNumber('width', width), height: parseNumber('height', height) } : undefined;
  // At magnification 1, the view contains a rectangle of 4 by 3.
  const viewHeight = Math.max(3, image?.width ? (4 * image.height) / image.width : 0);
  const radius = zoomToRadius(parsePositiveDecimal('magn', mapping.magn ?? '1'), viewHeight / 4);

  const gradientSections = layer.filter(({ name }) => name === 'gradient' || name === 'opacity');
  const gradientText = gradientSections.map(({ text }) => text).join('');
  const palette = /\bcolor\s*=/i.test(gradientText) ? readGradient(title, gradientText) : undefined;
  const ignoredKeys = collectWarnings({
    stretch: Number(mapping.stretch ?? 1) !== 1,
    skew: Number(mapping.skew ?? 0) !== 0,
    ...Object.fromEntries(
      ['transform', 'inside', 'outside'].map((name) => [name, hasEffect(getSettings(layer, name))]),
    ),
  });
  const warnings = collectWarnings({
    [`Only one of the ${layers.length} layers is opened.`]: layers.length > 1,
    'The direction of Ultra Fractal’s rotation is assumed: if the view is turned the wrong way, negate Rotation.':
      rotation % 180 !== 0,
  });
  return createLocation(
    {
      title: title.slice(0, 200),
      ...readFormula(getSettings(layer, 'formula')),
      view: { re, im, radius, rotation },
      image,
      palette,
    },
    [...warnings, ...describeIgnoredSettings(ignoredKeys), ...describeGradientLosses(gradientText)],
  );
}

/** Whether a transformation or colouring section changes the image. */
const hasEffect = (settings: Settings): boolean => Object.keys(settings).length > 0 && settings.transfer !== 'none';

export function readUltraFractal(text: string): ImportResult {
  const entries = splitEntries(text).filter(({ body }) => /^\s*::|\b(fractal|mapping|location)[ \t]*:/i.test(body));
  return readEntries(entries, readEntry);
}
