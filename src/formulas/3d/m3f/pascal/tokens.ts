import { InputError } from '../../../../parameters/input-error.ts';
import { formatValue } from '../../../../parameters/validate.ts';

/** A comment, or a token in the first group. An unterminated comment extends to the end. */
const TOKEN_PATTERN = /\/\/.*|\{[^}]*\}?|\(\*[^]*?(?:\*\)|$)|(\d+(?:\.\d*)?(?:e[-+]?\d+)?|\w+|:=|<[=>]|>=|\S)/gi;

/** The tokens of Pascal source, in lower case. */
export class TokenStream {
  readonly #tokens: string[];
  #index = 0;

  constructor(source: string) {
    this.#tokens = [...source.toLowerCase().matchAll(TOKEN_PATTERN)].flatMap(([, token]) => token ?? []);
  }

  /** The next token, or an empty string at the end. */
  peek(): string {
    return this.#tokens[this.#index] ?? '';
  }

  /** Consumes and returns the next token if it is one of `candidates`. */
  accept(...candidates: string[]): string | undefined {
    return candidates.includes(this.peek()) ? this.#tokens[this.#index++] : undefined;
  }

  expect(token: string): void {
    if (!this.accept(token)) throw this.createSyntaxError(`"${token}"`);
  }

  expectName(): string {
    if (!/^[a-z_]/.test(this.peek())) throw this.createSyntaxError('a name');
    return this.accept(this.peek())!;
  }

  createSyntaxError(expected: string): InputError {
    const found = this.peek() ? formatValue(this.#tokens.slice(this.#index, this.#index + 6).join(' ')) : 'its end';
    return new InputError(`its [SOURCE] section has ${found} where ${expected} is expected`);
  }
}
