// DeepDrill's .ini. It is not parsed as TOML, because its bare numbers exceed f64.
import { InputError } from '../../parameters/input-error.ts';
import { formatValue } from '../../parameters/validate.ts';
import type { ImportResult } from '../format.ts';
import { createLocation, describeIgnoredSettings, zoomToRadius } from './location.ts';
import { assertKeysNotMisspelt, parseDecimal, parseNumber, parsePositiveDecimal } from './values.ts';

const LOCATION_KEYS = ['real', 'imag', 'zoom', 'depth', 'escape'];
/** Sections that are read, or that only tune DeepDrill's renderer. */
const UNREPORTED_SECTIONS = new Set(['', 'location', 'image', 'gpu', 'perturbation', 'approximation']);

/** Returns the values by key, by section. As in DeepDrill, spaces, quotes and case are ignored. */
function parseSections(text: string): Map<string, Map<string, string>> {
  const sections = new Map<string, Map<string, string>>();
  let section = '';
  for (const [lineIndex, rawLine] of text.toLowerCase().split('\n').entries()) {
    const line = rawLine.replace(/[#;].*/, '').replaceAll(/[\s"']/g, '');
    const [, key, value] = /^([^=]+)=(.*)$/.exec(line) ?? [];
    const values = sections.getOrInsert(section, new Map());
    if (/^\[.*\]$/.test(line)) section = line.slice(1, -1);
    else if (section !== 'location') values.set(key ?? '', value ?? '');
    else if (key && (values.get(key) ?? value) === value) values.set(key, value!);
    else if (key) throw new InputError(`line ${lineIndex + 1}: ${formatValue(key)} has two different values`);
    else if (/^[-+.\d]/.test(line))
      throw new InputError(`line ${lineIndex + 1}: expected key = value, but found ${formatValue(rawLine)}`);
  }
  return sections;
}

export function readDeepDrill(text: string): ImportResult {
  const sections = parseSections(text);
  const location = sections.get('location') ?? new Map<string, string>();
  assertKeysNotMisspelt([...location.keys()], LOCATION_KEYS);
  const { real = '0', imag = '0', zoom = '1', depth = '800', escape } = Object.fromEntries(location);
  const { width, height } = Object.fromEntries(sections.get('image') ?? []);
  const ignoredKeys = [...location.keys()].filter((key) => !LOCATION_KEYS.includes(key));
  const ignoredSections = [...sections.keys()].filter((section) => !UNREPORTED_SECTIONS.has(section));
  return createLocation(
    {
      view: {
        re: parseDecimal('real', real),
        im: parseDecimal('imag', imag),
        radius: zoomToRadius(parsePositiveDecimal('zoom', zoom)),
      },
      maxIterations: parseNumber('depth', depth),
      escapeRadius: escape === undefined ? undefined : parseNumber('escape', escape),
      image:
        width && height ? { width: parseNumber('width', width), height: parseNumber('height', height) } : undefined,
    },
    describeIgnoredSettings([...ignoredKeys, ...ignoredSections.map((section) => `[${section}]`)]),
  );
}
