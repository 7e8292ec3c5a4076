import { z } from 'zod';
import { InputError } from './input-error.ts';
import { ParameterError } from './parameter-error.ts';

const MAX_FORMATTED_LENGTH = 40;

const TYPE_NAMES: Record<string, string> = {
  array: 'a list',
  tuple: 'a list',
  object: 'an object',
  record: 'an object',
  boolean: 'true or false',
  int: 'a whole number',
  number: 'a number',
  string: 'text in quotes',
};

const PARSE_OPTIONS = { error: getDefaultMessage, reportInput: true };

/** Returns `value` with its defaults filled in, or throws an `InputError` that names the invalid field. */
export function validate<Value>(schema: z.ZodType<Value>, value: unknown): Value {
  const result = schema.safeParse(value, PARSE_OPTIONS);
  if (result.success) return result.data;
  // A misspelt key also causes a missing-key issue, so the unknown key is reported first.
  const { issues } = result.error;
  throw createIssueError(issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0]!, value);
}

/**
 * Validates the output of `base` with the schema that `selectSchema` returns for it.
 * An `InputError` from `selectSchema` is reported at `selectorKey`.
 */
export function createDependentSchema<Base, Value>(
  base: z.ZodType<Base>,
  selectSchema: (value: Base) => z.ZodType<Value>,
  selectorKey: string,
): z.ZodType<Value> {
  return base.transform((input, context) => {
    try {
      const { data, error } = selectSchema(input).safeParse(input, PARSE_OPTIONS);
      // Unlike other issues, an unknown key would not stop the checks of the enclosing schema.
      for (const issue of error?.issues ?? [])
        context.issues.push({ ...issue, continue: false } as z.core.$ZodRawIssue);
      return data!;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      context.issues.push({ code: 'custom', input, path: [selectorKey], message: error.message });
      return z.NEVER;
    }
  });
}

/** Formats `value` for an error message, truncating a long string. */
export function formatValue(value: unknown): string {
  if (typeof value === 'object' && value !== null) return Array.isArray(value) ? 'a list' : 'an object';
  if (typeof value !== 'string') return String(value);
  return JSON.stringify(value.length > MAX_FORMATTED_LENGTH ? `${value.slice(0, MAX_FORMATTED_LENGTH)}…` : value);
}

/** The message for an issue whose schema defines none. */
function getDefaultMessage(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'invalid_type':
      return `expected ${TYPE_NAMES[issue.expected] ?? issue.expected}`;
    case 'invalid_value':
      return `expected one of ${issue.values.map(formatValue).join(', ')}`;
    case 'too_big':
    case 'too_small': {
      const [comparison, limit] = issue.code === 'too_big' ? ['at most', issue.maximum] : ['at least', issue.minimum];
      const unit = { array: ' in the list', string: ' characters' }[issue.origin as string] ?? '';
      return `expected ${issue.exact ? 'exactly' : issue.inclusive ? comparison : 'more than'} ${limit}${unit}`;
    }
    default:
      return undefined;
  }
}

function createIssueError(issue: z.core.$ZodIssue, root: unknown): InputError {
  const { path, message, input } = issue;
  if (issue.code === 'unrecognized_keys')
    return new InputError(`unknown key "${[...path, formatValue(issue.keys[0]).slice(1, -1)].join('.')}"`);
  const isLength = ['too_big', 'too_small'].includes(issue.code) && typeof input !== 'number';
  const actual =
    input === undefined ? 'it is missing' : `found ${formatValue(isLength ? (input as unknown[]).length : input)}`;
  const reason = message.startsWith('expected') ? `${message}, but ${actual}` : message;
  return path.length > 0 ? new ParameterError(path, reason, { root }) : new InputError(reason);
}
