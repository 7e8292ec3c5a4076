import { clamp, mapValues } from 'es-toolkit';
import { createPlugin, formatVector, normalizeVector, type InternalVectorSettings } from 'leva/plugin';
import { useEffect, type ReactNode } from 'react';
import { roundSignificant } from '../../../math/scalars.ts';
import type { VectorParameter } from '../../../parameters/parameter.ts';
import { parseNumberText, roundSum } from '../../ui/number-text.ts';
import { Leva } from '../leva-components.ts';
import { AXIS_NAMES } from '../parameter-tree.ts';
import { useStockField } from '../use-stock-field.ts';
import { sanitizeValue, useParameterInput, type PluginInput, type PluginSettings } from './parameter-plugin.ts';

type VectorSettings = InternalVectorSettings & PluginSettings;

/** The number of steps in which a drag covers the `slider` range of the parameter. */
const DRAG_STEP_COUNT = 400;
/** The limit of `Number.prototype.toFixed`. */
const MAX_DECIMAL_COUNT = 100;

/** The number of decimals with which `toFixed`, which Leva formats a coordinate with, loses no digit of `value`. */
function countDecimals(value: number): number {
  const [mantissa = '', exponent] = Math.abs(value).toExponential().split('e');
  return clamp(mantissa.replace('.', '').length - 1 - Number(exponent), 0, MAX_DECIMAL_COUNT);
}

function normalizeInput({ node, initialValue }: PluginInput): { value: number[]; settings: VectorSettings } {
  const { min, max, step, slider } = node.parameter as VectorParameter;
  const vector = initialValue as number[];
  const dragStep = slider ? Math.max(step, roundSignificant((slider[1] - slider[0]) / DRAG_STEP_COUNT, 1)) : step;
  const { settings } = normalizeVector(vector, { min, max, step: dragStep }, AXIS_NAMES.slice(0, vector.length));
  return { value: vector, settings: { ...settings, node } as VectorSettings };
}

function sanitizeVector(vector: unknown[], settings: VectorSettings): number[] {
  const coordinates = vector.map((value) => (typeof value === 'string' ? parseNumberText(value) : value));
  return sanitizeValue(coordinates, settings) as number[];
}

/** Names one of Leva's coordinate fields, and commits the text typed in it. */
function CoordinateBinding({ axis }: { axis: number }): ReactNode {
  const { id, node, value, commitValue } = useParameterInput<number[]>();
  const fieldId = axis === 0 ? id : `${id}.${AXIS_NAMES[axis]}`;
  const coordinate = value[axis]!;
  useStockField(fieldId, coordinate.toFixed(countDecimals(coordinate)), (text) =>
    commitValue((value as unknown[]).with(axis, text)),
  );
  useEffect(() => {
    const attributes = { ariaLabel: `${node.label} ${AXIS_NAMES[axis]}`, title: String(coordinate) };
    Object.assign(document.getElementById(fieldId)!, attributes);
  });
  return null;
}

function VectorInput(): ReactNode {
  const { label, value, settings, updateValue } = useParameterInput<number[]>();
  const vectorSettings = settings as VectorSettings;
  const coordinates = formatVector(value, vectorSettings) as Record<string, number>;
  const coordinateSettings = mapValues(coordinates, (coordinate, name) => ({
    ...vectorSettings[name],
    pad: countDecimals(coordinate),
  }));

  function stepCoordinate(change: Record<string, number>): void {
    updateValue(Object.values({ ...coordinates, ...mapValues(change, roundSum) }));
  }

  return (
    // Leva's drag handles do not distinguish a touch that scrolls the panel from one that drags.
    <div
      className="vector-input"
      onPointerDownCapture={(event) => event.pointerType === 'touch' && event.stopPropagation()}
    >
      <Leva.Row>
        <Leva.Label>{label}</Leva.Label>
        <Leva.Vector value={coordinates} settings={coordinateSettings} onUpdate={stepCoordinate} />
      </Leva.Row>
      {value.map((_, axis) => (
        <CoordinateBinding key={axis} axis={axis} />
      ))}
    </div>
  );
}

/** Leva's vector input, for three or four coordinates, with every digit displayed. */
export const vectorPlugin = createPlugin({
  component: VectorInput,
  normalize: normalizeInput,
  sanitize: sanitizeVector,
  format: formatVector,
});
