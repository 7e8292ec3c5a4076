import { z } from 'zod';
import { formulas3D } from '../formulas/3d/index.ts';
import type { Fields, Parameter } from '../parameters/parameter.ts';
import { getSlotFields } from '../presets/mandelbox/shape.ts';
import { sceneFields } from '../presets/preset.ts';

/** The values of these keys are user text, which is not normalised. */
const FREE_TEXT_KEYS = new Set(['title', 'name', 'code', 'values']);

const foldCase = (keyword: string): string => keyword.trim().toLowerCase();

const collectFieldKeywords = (fields: Fields): unknown[] => [
  ...Object.keys(fields),
  ...Object.values(fields).flatMap(collectKeywords),
];

function collectKeywords(parameter: Parameter): unknown[] {
  if (parameter.kind === 'group') return collectFieldKeywords(parameter.fields);
  if (parameter.kind === 'optional') return collectKeywords(parameter.inner);
  const keywords: unknown[] = [];
  z.toJSONSchema(parameter.schema, {
    io: 'input',
    unrepresentable: 'any',
    override: ({ jsonSchema: { properties = {}, enum: choices = [], const: constant } }) =>
      void keywords.push(...Object.keys(properties), ...choices, constant),
  });
  return keywords;
}

/** Maps the case-folded form of every preset key and enum value to its canonical form. */
function buildKeywordMap(): Map<string, string> {
  const scenes = Object.entries(sceneFields).flatMap(([scene, fields]) => [scene, ...collectFieldKeywords(fields)]);
  const slots = Object.keys(formulas3D).flatMap((id) => [id, ...collectFieldKeywords(getSlotFields({ id }))]);
  const keywords = ['version', 'scene', 'bypass', ...slots, ...scenes].filter((keyword) => typeof keyword === 'string');
  return new Map(keywords.map((keyword) => [foldCase(keyword), keyword]));
}

/** Returns `value` with keys and enum values in canonical case, and with strings trimmed. */
export function normaliseKeyCase(value: unknown, keywords: Map<string, string> = buildKeywordMap()): unknown {
  if (typeof value === 'string') return keywords.get(foldCase(value)) ?? value.trim();
  if (Array.isArray(value)) return value.map((item) => normaliseKeyCase(item, keywords));
  if (typeof value !== 'object' || value === null) return value;
  const normalised: Record<string, unknown> = Object.create(null);
  for (const [originalKey, item] of Object.entries(value)) {
    const canonicalKey = keywords.get(foldCase(originalKey)) ?? originalKey;
    // A duplicate key keeps its spelling, so that validation reports it.
    const key = Object.hasOwn(value, canonicalKey) || canonicalKey in normalised ? originalKey : canonicalKey;
    normalised[key] = FREE_TEXT_KEYS.has(key) ? item : normaliseKeyCase(item, keywords);
  }
  return { ...normalised };
}
