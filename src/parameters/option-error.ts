import type { z } from 'zod';
import { InputError } from './input-error.ts';
import { ParameterError } from './parameter-error.ts';
import { validate } from './validate.ts';

/** An invalid option of a library function. The command words it with the name of its flag. */
export class OptionError extends InputError {
  readonly option: string;
  readonly reason: string;

  constructor(option: string, reason: string) {
    super(`${option}: ${reason}`);
    this.option = option;
    this.reason = reason;
  }
}

/** Returns `options` with their defaults filled in, or throws an `OptionError` for the first invalid one. */
export function validateOptions<Options>(schema: z.ZodType<Options>, options: unknown): Options {
  try {
    return validate(schema, options);
  } catch (error) {
    throw error instanceof ParameterError ? new OptionError(String(error.path[0]), String(error.reason)) : error;
  }
}
