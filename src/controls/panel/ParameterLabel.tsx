import { isEqual } from 'es-toolkit';
import { useInputContext } from 'leva/plugin';
import { RotateCcw } from 'lucide-react';
import { useEffect, type MouseEvent, type ReactNode } from 'react';
import { showNotification } from '../../state/notifications.ts';
import { endUndoGroup } from '../../state/store.ts';
import { useDisabledReason, useRowButton } from './panel-state.ts';
import type { InputNode } from './parameter-tree.ts';
import { useParameterInput } from './plugins/parameter-plugin.ts';
import { useStockField } from './use-stock-field.ts';

/** The `label` option of every input: the name, the help, and a reset button that marks a changed value. */
export function ParameterLabel({ node }: { node: InputNode }): ReactNode {
  const { label, help, defaultValue, parameter } = node;
  const { id, value, disabled } = useInputContext();
  const { commitValue } = useParameterInput(node);
  const disabledReason = useDisabledReason(node.key);
  const { RowButton } = useRowButton();
  const description = disabledReason ? `Disabled. ${disabledReason}` : help;
  const isStockField = node.type === 'value' && (parameter.kind === 'colour' || parameter.kind === 'text');

  useStockField(isStockField ? id : undefined, String(value), (text) =>
    commitValue(parameter.kind === 'colour' ? text.trim().replace(/^#?/, '#') : text),
  );

  // Leva's inputs accept no ARIA attributes, and the name computed from this label would include the reset button's.
  useEffect(() => {
    const control = document.getElementById(id)!;
    if (node.type === 'switch' || parameter.kind !== 'vector') control.ariaLabel = label;
    control.ariaDescription = description;
  });

  function resetValue(event: MouseEvent): void {
    event.preventDefault();
    endUndoGroup();
    commitValue(defaultValue);
    // The button is about to be removed, so a keyboard user continues from the control.
    if (event.detail === 0) document.getElementById(id)!.focus();
  }

  return (
    <span className="parameter-label" title={description}>
      {RowButton && !disabled && <RowButton node={node} />}
      {/* A touch screen has no tooltips. */}
      <span onClick={() => disabledReason && showNotification(`${label} is disabled. ${disabledReason}`)}>{label}</span>
      {!disabled && !isEqual(value, defaultValue) && (
        <button
          type="button"
          className="row-button reset-button"
          aria-label={`Reset ${label}`}
          title="Changed. Reset to the default"
          onClick={resetValue}
        >
          <RotateCcw size={11} aria-hidden />
        </button>
      )}
    </span>
  );
}
