import { createPlugin } from 'leva/plugin';
import type { KeyboardEvent, ReactNode } from 'react';
import type { NumberParameter } from '../../../parameters/parameter.ts';
import { Button } from '../../ui/Button.tsx';
import { abbreviateNumber, parseNumberText } from '../../ui/number-text.ts';
import { ARROW_DIRECTIONS } from '../../ui/NumberField.tsx';
import { getAutomaticValue } from '../automatic-value.ts';
import { Leva } from '../leva-components.ts';
import type { InputNode } from '../parameter-tree.ts';
import { AbbreviatedField } from './AbbreviatedField.tsx';
import { createNumberScale, getPrecision, PRECISION_FACTORS } from './number-scale.ts';
import { normalizeInput, sanitizeValue, useParameterInput, type PluginSettings } from './parameter-plugin.ts';
import { Slider } from './Slider.tsx';
import { useHorizontalDrag } from './use-horizontal-drag.ts';

/** The number of characters that fit in the field beside a slider. */
const FIELD_LENGTH = 7;
/** The distance that a label is dragged to cover the range of its slider. */
const LABEL_DRAG_PIXELS = 400;

const getNumberParameter = ({ parameter }: InputNode): NumberParameter =>
  parameter.kind === 'autoNumber' ? parameter.inner : (parameter as NumberParameter);

function sanitizeNumber(value: unknown, settings: PluginSettings): unknown {
  if (typeof value !== 'string') return sanitizeValue(value, settings);
  const { node } = settings;
  if (node.parameter.kind === 'autoNumber' && /^\s*(auto(matic)?)?\s*$/i.test(value)) return 'auto';
  return sanitizeValue(parseNumberText(value, getNumberParameter(node).isInteger), settings);
}

function NumberInput(): ReactNode {
  const { id, node, label, value, displayValue, disabled, updateValue, commitValue } = useParameterInput<
    number | 'auto'
  >();
  const parameter = getNumberParameter(node);
  const scale = createNumberScale(parameter);
  const isAutomatic = value === 'auto';
  const hasSlider = scale.hasSlider && !isAutomatic;
  const getNumber = (): number => (isAutomatic ? getAutomaticValue(node.path, parameter) : value);

  const dragHandlers = useHorizontalDrag({
    onStart: () => scale.toFraction(getNumber()),
    onMove(position, deltaX, event) {
      const precision = getPrecision(event);
      const next = position + (deltaX * PRECISION_FACTORS[precision]) / LABEL_DRAG_PIXELS;
      updateValue(scale.toValue(next, precision));
      return next;
    },
  });

  function handleKey(event: KeyboardEvent): void {
    const direction = ARROW_DIRECTIONS[event.key];
    if (!direction) return;
    event.preventDefault();
    updateValue(scale.stepValue(getNumber(), direction, getPrecision(event)));
  }

  return (
    <Leva.Row input>
      <div className="number-label">
        <div className="drag-handle" {...dragHandlers}>
          <Leva.Label>{label}</Leva.Label>
        </div>
        {node.parameter.kind === 'autoNumber' && (
          <Button
            label="auto"
            aria-label={`Automatic ${node.label}`}
            isOn={isAutomatic}
            disabled={disabled}
            onClick={() => commitValue(isAutomatic ? getNumber() : 'auto')}
          />
        )}
      </div>
      <div className={hasSlider ? 'slider-and-field' : undefined}>
        {hasSlider && <Slider scale={scale} />}
        <AbbreviatedField
          id={id}
          value={displayValue}
          abbreviation={hasSlider && displayValue ? abbreviateNumber(Number(displayValue), FIELD_LENGTH) : displayValue}
          placeholder={isAutomatic ? 'Automatic' : undefined}
          disabled={disabled}
          onCommit={commitValue}
          onKeyDown={handleKey}
        />
      </div>
    </Leva.Row>
  );
}

/** Leva's own number input rounds its display to two decimals, and commits that display on blur. */
export const numberPlugin = createPlugin({
  component: NumberInput,
  normalize: normalizeInput,
  sanitize: sanitizeNumber,
  format: (value) => (value === 'auto' ? '' : String(value)),
});
