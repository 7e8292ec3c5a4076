import { createPlugin } from 'leva/plugin';
import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import { LowPrecisionDecimal } from '../../../bignum/decimal.ts';
import { showNotification } from '../../../state/notifications.ts';
import { Button } from '../../ui/Button.tsx';
import { copyText } from '../../../platform/browser/clipboard.ts';
import { Leva } from '../leva-components.ts';
import { AbbreviatedField } from './AbbreviatedField.tsx';
import { normalizeInput, sanitizeValue, useParameterInput } from './parameter-plugin.ts';

/** The number of characters that fit in the field. */
const FIELD_LENGTH = 17;

/** Keeps the magnitude visible where the field would cut off the exponent, or show only leading zeros. */
function abbreviateDecimal(text: string): string {
  if (text.length <= FIELD_LENGTH || !/e|^[+-]?0?\.0000/i.test(text)) return text;
  const [mantissa = '', exponent = ''] = new LowPrecisionDecimal(text).toExponential().split('e');
  const maxLength = FIELD_LENGTH - exponent.length - 1;
  return `${mantissa.length > maxLength ? `${mantissa.slice(0, maxLength - 2)}…` : mantissa}e${exponent}`;
}

function DecimalInput(): ReactNode {
  const { id, node, label, value, displayValue, disabled, commitValue } = useParameterInput<string>();

  async function copyValue(): Promise<void> {
    await copyText(value);
    showNotification(`${node.label} copied, with every digit.`);
  }

  return (
    <Leva.Row input>
      <Leva.Label>{label}</Leva.Label>
      <div className="row">
        <AbbreviatedField
          id={id}
          value={displayValue}
          abbreviation={abbreviateDecimal(displayValue)}
          disabled={disabled}
          onCommit={commitValue}
        />
        <Button label={`Copy ${node.label}`} icon={Copy} variant="icon" disabled={disabled} onClick={copyValue} />
      </div>
    </Leva.Row>
  );
}

/** An arbitrary-precision decimal. It stays a string, so it is never rounded to a double. */
export const decimalPlugin = createPlugin({
  component: DecimalInput,
  normalize: normalizeInput,
  sanitize: sanitizeValue,
  format: String,
});
