import { parse, TomlError } from 'smol-toml';
import { InputError } from '../../parameters/input-error.ts';

/** Parses `text` in lower case: every key is in lower case, and no value that is read depends on case. */
export function parseToml(text: string): Record<string, unknown> {
  try {
    return parse(text.toLowerCase());
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new InputError(`line ${error.line}: ${error.message.split('\n')[0]}`);
  }
}
