import type { ReactNode } from 'react';
import { InputError } from '../../parameters/input-error.ts';
import { ParameterError } from '../../parameters/parameter-error.ts';
import { showError } from '../../state/notifications.ts';
import { parseNumberText, roundSum } from './number-text.ts';
import { TextField, type TextFieldProps } from './TextField.tsx';

interface NumberFieldProps extends Omit<TextFieldProps, 'value' | 'onCommit' | 'step'> {
  value: number;
  /** The increment of the up and down arrow keys. */
  step?: number;
  /** Parses "1,920" as 1920. Otherwise that text is rejected as ambiguous. */
  isInteger?: boolean;
  onCommit(value: number): void;
}

export const ARROW_DIRECTIONS: Record<string, number> = { ArrowUp: 1, ArrowDown: -1 };

/** Displays every digit of a number, and rejects text that is not a number, such as "1,5". */
export function NumberField({ value, step = 1, isInteger, onCommit, ...rest }: NumberFieldProps): ReactNode {
  function commitValue(getValue: () => number): void {
    try {
      onCommit(getValue());
    } catch (error) {
      const label = rest['aria-label'];
      // A `ParameterError` names its parameter itself.
      const isUnnamed = label && error instanceof InputError && !(error instanceof ParameterError);
      showError(isUnnamed ? new InputError(`${label}: ${error.message}`) : error);
    }
  }

  return (
    <TextField
      value={String(value)}
      onCommit={(text) => commitValue(() => parseNumberText(text, isInteger))}
      onKeyDown={(event) => {
        const direction = ARROW_DIRECTIONS[event.key];
        if (!direction) return;
        event.preventDefault();
        commitValue(() => roundSum(value + direction * step * (event.shiftKey ? 10 : 1)));
      }}
      {...rest}
    />
  );
}
