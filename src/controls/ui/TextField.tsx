import { flushSync } from 'react-dom';
import { useState, type ComponentProps, type KeyboardEvent, type ReactNode } from 'react';

export interface TextFieldProps extends Omit<ComponentProps<'input'>, 'value' | 'onChange'> {
  value: string;
  /** Called on Enter or on leaving the field, and only if the user typed in it. */
  onCommit(text: string): void;
}

/** Displays `value`, except while the user is typing, when changes of `value` do not overwrite the draft. */
export function TextField({ value, onCommit, onKeyDown, ...rest }: TextFieldProps): ReactNode {
  const [draft, setDraft] = useState<string>();

  function commit(): void {
    setDraft(undefined);
    if (draft !== undefined) onCommit(draft);
  }

  function handleKey(event: KeyboardEvent<HTMLInputElement>): void {
    if (event.nativeEvent.isComposing) return;
    // Escape discards the draft without closing a dialog around the field.
    if (event.key === 'Escape' && draft !== undefined && event.currentTarget.closest('dialog')) event.preventDefault();
    // Both keys also blur the field during this event, and `onBlur` must not see the draft.
    if (event.key === 'Enter') flushSync(commit);
    else if (event.key === 'Escape') flushSync(() => setDraft(undefined));
    else if (draft === undefined) onKeyDown?.(event);
  }

  return (
    <input
      className="field"
      autoComplete="off"
      spellCheck={false}
      value={draft ?? value}
      onChange={(event) => setDraft(event.target.value)}
      onBlur={commit}
      onKeyDown={handleKey}
      {...rest}
    />
  );
}
