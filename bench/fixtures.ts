import { readFileSync } from 'node:fs';

/** A preset as a user writes it: `version` and each default may be omitted. */
export type PresetInput = Record<string, unknown>;

export const FIXTURE_DIRECTORY = new URL('../tests/fixtures/', import.meta.url);

export function readJson<Value>(url: URL): Value {
  return JSON.parse(readFileSync(url, 'utf8'));
}

export function readDeepZoomPreset(name: string): PresetInput {
  const url = new URL(`deep-zoom/${name}.json`, FIXTURE_DIRECTORY);
  const {
    formula: id,
    power,
    hybrid,
    julia,
    centre,
    radius,
    maxIterations,
  } = readJson<PresetInput & { centre: object }>(url);
  return { scene: 'mandelbrot', formula: { id, power }, hybrid, julia, view: { ...centre, radius }, maxIterations };
}

export function readMandelboxPreset(name: string): PresetInput & { iterations: number } {
  const url = new URL(`mandelbox/${name}.json`, FIXTURE_DIRECTORY);
  return readJson<{ preset: PresetInput & { iterations: number } }>(url).preset;
}
