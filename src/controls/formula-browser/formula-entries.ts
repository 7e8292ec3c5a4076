// The items of the formula browser, and its search.
import type { Mandelbulb3dDirectory } from '../../formats/mandelbulb3d/directory.ts';
import { formulaFamilies, type Formula3DId } from '../../formulas/3d/index.ts';
import { loadFormulasById } from '../../formulas/3d/registry.ts';
import { getThumbnailPath } from '../../presets/mandelbox/formula-preview.ts';
import { STEP_TEMPLATE } from '../../presets/mandelbox/shader-template.ts';
import type { PartialSlot } from '../../presets/mandelbox/slots.ts';
import { WGSL_STEP_NAME } from '../../presets/mandelbox/wgsl-step.ts';

export interface FormulaEntry {
  id: PartialSlot['id'];
  name: string;
  family: string;
  /** The formula's name in Mandelbulb3D, which the search also matches. */
  alias?: string;
  /** Absent for a formula file, whose thumbnail is rendered in the page. */
  thumbnailUrl?: string;
  loadSlot(): Promise<PartialSlot>;
}

export const builtInEntries: FormulaEntry[] = Object.entries(formulaFamilies).flatMap(([family, formulas]) =>
  Object.entries(formulas).map(([key, { name, mandelbulb3d }]) => {
    const id = key as Formula3DId;
    return {
      id,
      name,
      family,
      alias: mandelbulb3d?.name,
      thumbnailUrl: getThumbnailPath(id),
      loadSlot: async () => ({ id }),
    };
  }),
);

export const wgslStepEntry: FormulaEntry = {
  id: 'wgsl',
  name: WGSL_STEP_NAME,
  family: 'WGSL',
  thumbnailUrl: getThumbnailPath('wgsl'),
  loadSlot: async () => ({ id: 'wgsl', code: STEP_TEMPLATE }),
};

/** In alphabetical order, except that transforms, whose names start with `_`, are last. */
export const createFileEntries = (directory: Mandelbulb3dDirectory): FormulaEntry[] =>
  directory.formulaNames
    .toSorted((a, b) => Number(a.startsWith('_')) - Number(b.startsWith('_')) || a.localeCompare(b))
    .map((name) => ({
      id: 'm3f',
      name,
      family: 'Your files',
      async loadSlot() {
        await loadFormulasById(['m3f']);
        return { id: 'm3f', ...(await directory.readFormula(name)) };
      },
    }));

/** Ignores case, accents and punctuation, so that "aboxmod1" matches "ABox Mod-1". */
const normaliseText = (text: string): string =>
  text
    .normalize('NFD')
    .toLowerCase()
    .replaceAll(/[^\p{L}\p{N}]/gu, '');

/** The entries whose name, alias or family contains each word of `query`. */
export function searchEntries(entries: FormulaEntry[], query: string): FormulaEntry[] {
  const terms = query.split(/\s+/).map(normaliseText);
  return entries.filter(({ name, alias = '', family }) => {
    const texts = [name, alias, family].map(normaliseText);
    return terms.every((term) => texts.some((text) => text.includes(term)));
  });
}

/** The entry whose whole name is `query`, or else the first. An empty query has none. */
export function findBestMatch(matches: FormulaEntry[], query: string): FormulaEntry | undefined {
  const text = normaliseText(query);
  return text ? (matches.find(({ name }) => normaliseText(name) === text) ?? matches[0]) : undefined;
}
