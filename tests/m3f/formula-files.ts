import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { extractParameters } from '../../src/formats/mandelbulb3d/binary.ts';
import { slotsStruct } from '../../src/formats/mandelbulb3d/layout.ts';
import { EMPTY_SLOT } from '../../src/formats/mandelbulb3d/slots.ts';

/** It is laid out as Mandelbulb3D's directory is. */
export const FIXTURE_DIRECTORY = resolve(import.meta.dirname, '../fixtures/m3f');

export const getFormulaPath = (name) => `${FIXTURE_DIRECTORY}/M3Formulas/${name}.m3f`;

export const createFileSlot = (name, values) => ({
  id: 'm3f',
  name,
  code: readFileSync(getFormulaPath(name), 'utf8'),
  ...values,
});

export const createSourceFile = (statements, declarations = '') => `[OPTIONS]
.Version = 9
.Double Scale = 3
[SOURCE]
procedure Test(var x, y, z, w: Double; PIteration3D: TPIteration3D);
${declarations}
begin
${statements}
end;
[END]`;

/** Returns a binary Mandelbulb3D file whose slots are `[name, ...options]`. */
export function createMandelbulb3dFile(slots) {
  const file = readFileSync(`${import.meta.dirname}/../fixtures/mandelbulb3d/default-front.m3p`);
  const bytes = extractParameters(new Uint8Array(file));
  const toStoredSlot = ([name, ...options]) => ({
    ...EMPTY_SLOT,
    count: 1,
    number: 20,
    name,
    optionCount: options.length,
    options: Object.assign([...EMPTY_SLOT.options], options),
  });
  slotsStruct.set(
    bytes,
    slotsStruct.get(bytes).map((_, index) => (slots[index] ? toStoredSlot(slots[index]) : EMPTY_SLOT)),
  );
  return bytes;
}
