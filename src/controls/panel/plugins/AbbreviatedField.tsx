import type { ReactNode } from 'react';
import { TextField, type TextFieldProps } from '../../ui/TextField.tsx';

/** Always contains every digit of `value`. While it is not focused, `abbreviation` is drawn in their place. */
export function AbbreviatedField({ abbreviation, ...rest }: TextFieldProps & { abbreviation: string }): ReactNode {
  return (
    <div className="abbreviated-field">
      <TextField {...rest} />
      {abbreviation !== rest.value && <span aria-hidden>{abbreviation}</span>}
    </div>
  );
}
