import { useInputContext, type InputContextProps } from 'leva/plugin';
import { InputError } from '../../../parameters/input-error.ts';
import { ParameterError } from '../../../parameters/parameter-error.ts';
import { formatValue, validate } from '../../../parameters/validate.ts';
import { showError } from '../../../state/notifications.ts';
import { getCurrentPreset } from '../../../state/store.ts';
import type { InputNode } from '../parameter-tree.ts';

/** Leva passes only `value` to a plugin if the input has that key, hence `initialValue`. */
export interface PluginInput {
  node: InputNode;
  initialValue: unknown;
}

export interface PluginSettings {
  node: InputNode;
}

export const normalizeInput = ({ node, initialValue }: PluginInput): { value: unknown; settings: PluginSettings } => ({
  value: initialValue,
  settings: { node },
});

export const sanitizeValue = (value: unknown, { node }: PluginSettings): unknown =>
  validate<unknown>(node.parameter.schema, value);

/** Attaches the path of `node` to the error with which `value` was rejected, so that the message names its label. */
function toParameterError(error: Error, { path }: InputNode, value: unknown): ParameterError {
  const options = { root: getCurrentPreset() };
  if (error instanceof ParameterError) return new ParameterError([...path, ...error.path], error.reason, options);
  return new ParameterError(path, error instanceof InputError ? error : `${formatValue(value)} is invalid`, options);
}

interface ParameterInput<Value> extends Omit<InputContextProps, 'value' | 'displayValue'> {
  node: InputNode;
  value: Value;
  displayValue: string;
  /** Like `onUpdate`, but reports the error of `sanitize`, which Leva discards. */
  updateValue(value: unknown): void;
  /** Updates the value and ends the undo step. */
  commitValue(value: unknown): void;
}

/** Leva's input context. A stock input has no `node` in its settings, so its label supplies `stockNode`. */
export function useParameterInput<Value>(stockNode?: InputNode): ParameterInput<Value> {
  const context = useInputContext<{ settings: PluginSettings; setValue(value: unknown): void }>();
  const node = stockNode ?? context.settings.node;

  function updateValue(value: unknown): void {
    try {
      context.setValue(value);
    } catch (levaError) {
      const { error } = levaError as { error?: Error };
      if (!error) throw levaError;
      showError(toParameterError(error, node, value));
    }
  }

  function commitValue(value: unknown): void {
    updateValue(value);
    context.emitOnEditEnd();
  }

  return { ...context, node, updateValue, commitValue } as ParameterInput<Value>;
}
