// Resolves a slot to its formula. Only the Mandelbox is registered at start-up, and `loadFormulas` imports the others.
import { isEqual, pick } from 'es-toolkit';
import { InputError } from '../../parameters/input-error.ts';
import type { Fields } from '../../parameters/parameter.ts';
import { formatValue } from '../../parameters/validate.ts';
import { mandelbox } from './catalogue/boxes/mandelbox.ts';
import type { Formula3D, FormulaCompiler, FormulaReference } from './formula.ts';

const MAX_COMPILED_FORMULAS = 64;

const definitions = new Map<string, Formula3D | FormulaCompiler>([['mandelbox', mandelbox]]);

/** By `code`, oldest first. */
const compilations = new Map<unknown, { source: FormulaReference; formula: Formula3D }>();

export function registerFormulas(formulas: Record<string, Formula3D | FormulaCompiler>): void {
  for (const [id, definition] of Object.entries(formulas)) definitions.set(id, definition);
}

function getDefinition(id: string): Formula3D | FormulaCompiler {
  const definition = definitions.get(id);
  if (!definition) throw new InputError(`there is no formula ${formatValue(id)}`);
  return definition;
}

/** The keys besides `id` that identify the formula of a slot. A built-in formula has none. */
export function getSourceFields(id: string): Fields {
  const definition = getDefinition(id);
  return 'compile' in definition ? definition.sourceFields : {};
}

/** The part of `slot` that identifies its formula, without parameter values. */
export const getFormulaReference = <Slot extends FormulaReference>(slot: Slot): Pick<Slot, 'id'> =>
  pick(slot, ['id', ...Object.keys(getSourceFields(slot.id))]);

/** Throws an `InputError` if the formula is not registered, or if its `code` does not compile. */
export function getFormula(slot: FormulaReference): Formula3D {
  const definition = getDefinition(slot.id);
  if (!('compile' in definition)) return definition;
  const source = getFormulaReference(slot);
  const cached = compilations.get(slot.code);
  const formula = cached && isEqual(cached.source, source) ? cached.formula : definition.compile(source);
  compilations.set(slot.code, { source, formula });
  if (compilations.size > MAX_COMPILED_FORMULAS) compilations.delete(compilations.keys().next().value);
  return formula.specialise?.(slot) ?? formula;
}

/** The built-in formulas of the loaded families. */
export const listRegisteredFormulas = (): [id: string, formula: Formula3D][] =>
  [...definitions].filter((entry): entry is [string, Formula3D] => !('compile' in entry[1]));

export const isFormulaRegistered = (id: string): boolean => definitions.has(id);

/** Imports and registers the modules that define `ids`. Unknown ids are ignored: validation reports them. */
export async function loadFormulasById(ids: string[]): Promise<void> {
  const missingIds = ids.filter((id) => !isFormulaRegistered(id));
  if (missingIds.length === 0) return;
  const { formulaModules } = await import('./families.ts');
  const required = formulaModules.filter((module) => module.ids.some((id) => missingIds.includes(id)));
  for (const { formulas } of await Promise.all(required.map(({ load }) => load()))) registerFormulas(formulas);
}
