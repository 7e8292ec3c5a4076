import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { runAndReportErrors } from '../../state/notifications.ts';
import { getKeyLabel, type Action } from '../keys/keymap.ts';

interface ButtonProps extends Omit<ComponentProps<'button'>, 'onClick' | 'children'> {
  label: string;
  icon?: LucideIcon;
  /** `icon` shows the label only on hover; `primary` marks the main choice of a dialog. */
  variant?: 'plain' | 'icon' | 'primary';
  /** If defined, the button is a toggle in this state. */
  isOn?: boolean;
  /** The action whose key is shown in the tooltip. */
  shortcut?: Action;
  /** May be asynchronous. An error is shown as a notification. */
  onClick?(): unknown;
}

export function Button({
  label,
  icon: Icon,
  variant = 'plain',
  isOn,
  shortcut,
  onClick,
  className = '',
  title = variant === 'icon' || shortcut ? label : undefined,
  ...rest
}: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      className={`button button-${variant} ${className}`}
      aria-label={label}
      aria-pressed={isOn}
      title={shortcut ? `${title} (${getKeyLabel(shortcut)})` : title}
      onClick={(event) => {
        // After a click, Space and Enter should not press the button again.
        if (event.detail > 0 && !event.currentTarget.closest('dialog')) event.currentTarget.blur();
        if (onClick) void runAndReportErrors(onClick);
      }}
      {...rest}
    >
      {Icon && <Icon size={16} strokeWidth={1.75} aria-hidden />}
      {variant !== 'icon' && <span>{label}</span>}
    </button>
  );
}
