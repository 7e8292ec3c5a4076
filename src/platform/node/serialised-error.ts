// The structured clone of an IPC message drops an error's subclass and its system fields.
import { InputError } from '../../parameters/input-error.ts';

export interface SerialisedError extends Pick<NodeJS.ErrnoException, 'message' | 'code' | 'errno' | 'path'> {
  isInputError: boolean;
}

export function serialiseError(error: unknown): SerialisedError {
  const { message = String(error), code, errno, path } = error as Partial<NodeJS.ErrnoException>;
  return { message, code, errno, path, isInputError: error instanceof InputError };
}

export function deserialiseError({ message, isInputError, ...systemFields }: SerialisedError): Error {
  return Object.assign(isInputError ? new InputError(message) : new Error(message), systemFields);
}
