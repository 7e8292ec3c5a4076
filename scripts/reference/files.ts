import { readFileSync } from 'node:fs';
import { format } from 'prettier';
import { createPresetJsonSchema } from './json-schema.ts';
import { createLimitsSection } from './limits.ts';
import { createParameterSections } from './parameters.ts';

const PAGE_PATH = 'docs/presets.md';
const SCHEMA_PATH = 'public/preset.schema.json';
const GENERATED_MARKER = '<!-- `npm run reference` writes the rest of this page from the declarations. -->';

/** The expected contents of each generated file, by path. */
export async function generateReferenceFiles(): Promise<Record<string, string>> {
  const [introduction] = readFileSync(PAGE_PATH, 'utf8').split(GENERATED_MARKER);
  const page = [introduction, GENERATED_MARKER, ...createLimitsSection(), ...createParameterSections()].join('\n\n');
  return {
    [PAGE_PATH]: await format(page, { filepath: PAGE_PATH }),
    [SCHEMA_PATH]: await format(JSON.stringify(createPresetJsonSchema()), { filepath: SCHEMA_PATH, printWidth: 120 }),
  };
}
