import { InputError } from '../../parameters/input-error.ts';

/** A Mandelbulb3D preset needs formula files or maps that are absent or unusable. */
export class MissingFormulasError extends InputError {
  /** The formulas that have no file. */
  readonly absentNames: string[];
  /** Each other cause: a file that cannot be translated, or an absent map. */
  readonly reasons: string[];

  constructor(absentNames: string[], reasons: string[] = []) {
    const absence = `this Mandelbulb3D preset needs formulas that Fractal Studio lacks: ${absentNames.join(', ')}`;
    super([...reasons, ...(absentNames.length > 0 ? [absence] : [])].join('; '));
    this.absentNames = absentNames;
    this.reasons = reasons;
  }
}
