import { pickBy } from 'es-toolkit';
import { InputError } from '../../../parameters/input-error.ts';
import type { FormulaFile } from './file.ts';
import { createProgram, type Program } from './graph/program.ts';
import { createOptionBlock } from './options.ts';
import { translateSource } from './pascal/translate-source.ts';
import { RECORD_FIELDS, type Outputs } from './record.ts';
import { translateCode, XMM_LANE_NAMES } from './x86/translate-code.ts';

/** Keeps the fields of the record, and the xmm lanes that a later call reads. */
function linkOutputs(outputs: Outputs, lanes: string[] = []): Program {
  const program = createProgram(pickBy(outputs, (_, name) => name in RECORD_FIELDS || lanes.includes(name)) as Outputs);
  const readLanes = Object.keys(program.inputs).filter(
    (name) => XMM_LANE_NAMES.includes(name) && !lanes.includes(name),
  );
  return readLanes.length > 0 ? linkOutputs(outputs, [...lanes, ...readLanes]) : program;
}

/**
 * Translates `file` for the integer options among `values`, which are those of all its options in order. Throws an
 * `InputError` that names the cause if that is impossible.
 */
export function translateFormula(file: FormulaFile, values: number[]): Program {
  const { body } = file;
  const optionBlock = createOptionBlock(file.options, values);
  const program = linkOutputs(
    typeof body === 'string' ? translateSource(body, file) : translateCode(body, file, optionBlock),
  );
  const unknownInput = Object.keys(program.inputs).find(
    (name) => !(name in RECORD_FIELDS) && !XMM_LANE_NAMES.includes(name),
  );
  if (unknownInput) throw new InputError(`it reads ${unknownInput} of the iteration record, which is not supported`);
  return program;
}
