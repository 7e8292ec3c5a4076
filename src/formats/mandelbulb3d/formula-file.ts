// Opens one formula file as a view.
import { CpuProber } from '../../camera/cpu-prober.ts';
import { frameShapeOnCpu } from '../../camera/framing.ts';
import { isDifsSlot } from '../../formulas/3d/hybrid-rules.ts';
import { MAX_NAME_LENGTH } from '../../formulas/3d/m3f/index.ts';
import { loadFormulasById } from '../../formulas/3d/registry.ts';
import { DEFAULT_IMAGE } from '../../presets/image.ts';
import { embedMaps, readNoiseMap } from '../../presets/mandelbox/embed-maps.ts';
import { setFormula } from '../../presets/mandelbox/slots.ts';
import { createPreset, type MandelboxPreset } from '../../presets/preset.ts';
import type { InputFile } from '../format.ts';
import { decodeFormulaFile } from './directory.ts';

/** A transform has no surface of its own, so it is applied to the Mandelbox or to a dIFS box. */
export async function readFormulaFile({
  bytes,
  fileName,
  directory,
}: InputFile): Promise<{ preset: MandelboxPreset; warnings: string[] }> {
  await loadFormulasById(['m3f', 'difs-box']);
  const name = fileName.replace(/(\.m3f)?(\.txt)?$/i, '').slice(0, MAX_NAME_LENGTH) || 'Formula';
  const slot = { id: 'm3f', count: 1, name, code: await decodeFormulaFile(bytes) } as const;
  const mandelbox = createPreset('mandelbox', { title: name });
  const base = isDifsSlot(slot) ? setFormula(mandelbox, 0, { id: 'difs-box' }) : mandelbox;
  const preset = await embedMaps(
    setFormula(base, 0, slot),
    async (mapNumber) => (await directory?.readMap(mapNumber)) ?? readNoiseMap(mapNumber),
  );
  const prober = new CpuProber();
  const framed = frameShapeOnCpu(preset, DEFAULT_IMAGE.width / DEFAULT_IMAGE.height, prober);
  if (framed) return { preset: framed, warnings: [] };
  const warning = prober.isExhausted
    ? 'The formula is too slow to frame on opening, so it has the home view. Try Frame the shape.'
    : 'With its default options the formula has no visible surface.';
  return { preset, warnings: [warning] };
}
