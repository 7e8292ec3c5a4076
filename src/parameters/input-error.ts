/** An error in user input. `message` is one line that names the cause, and is displayed verbatim. */
export class InputError extends Error {
  override name = 'InputError';
}
