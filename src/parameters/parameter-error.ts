import { InputError } from './input-error.ts';

interface ParameterErrorOptions extends ErrorOptions {
  /** The value that `path` leads into. A formula slot's parameters depend on the `id` in it. */
  root?: unknown;
}

/** An invalid value at `path`. `message` names it by key, for the command; the page names it by label. */
export class ParameterError extends InputError {
  readonly path: readonly PropertyKey[];
  /** An error here is about a value nested in the one at `path`, such as a parameter of a keyframe. */
  readonly reason: string | InputError;
  readonly root: unknown;

  constructor(path: readonly PropertyKey[], reason: string | InputError, options: ParameterErrorOptions = {}) {
    super(`${path.join('.')}: ${typeof reason === 'string' ? reason : reason.message}`, options);
    this.path = path;
    this.reason = reason;
    this.root = options.root;
  }
}
