import { getSystemErrorMap } from 'node:util';
import { kebabCase } from 'es-toolkit';
import { InputError } from '../parameters/input-error.ts';
import type { OptionError } from '../parameters/option-error.ts';

export const BAD_INPUT_STATUS = 2;

/** File system errors that indicate an invalid path, as opposed to a full or failing disk. */
const BAD_PATH_CODES = ['ENOENT', 'ENOTDIR', 'EISDIR', 'EEXIST', 'EACCES', 'EPERM', 'EROFS', 'ENAMETOOLONG', 'ELOOP'];

/** Prints `error` as one line on standard error, and sets the exit status. */
export function reportError(error: unknown): void {
  const { message = String(error), code = '', errno = 0, path } = nameFlag(error) as Partial<NodeJS.ErrnoException>;
  const reason = getSystemErrorMap().get(errno)?.[1];
  const text = reason && path ? `${path.replace(/\.partial(\.lock)?$/, '')}: ${reason}` : (reason ?? message);
  const isBadInput = error instanceof InputError || BAD_PATH_CODES.includes(code);
  console.error(`fractal-studio: ${sanitiseMessage(text)}`);
  process.exitCode = isBadInput ? BAD_INPUT_STATUS : 1;
}

/** An `OptionError` names a library option, which is the camel case of the flag. */
function nameFlag(error: unknown): unknown {
  const { option, reason } = error as Partial<OptionError>;
  return option ? new InputError(`--${kebabCase(option)}: ${reason}`) : error;
}

/** Replaces control characters, with which text from a user's file could add lines or terminal escape sequences. */
export const sanitiseMessage = (text: string): string => text.trim().replaceAll(/\s*\p{Cc}[\s\p{Cc}]*/gu, ' ');

export function printWarnings(warnings: string[]): void {
  for (const warning of warnings) console.error(sanitiseMessage(warning));
}
