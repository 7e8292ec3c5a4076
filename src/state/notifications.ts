import { create } from 'zustand';
import { InputError } from '../parameters/input-error.ts';
import { formatError } from './error-messages.ts';

export interface NotificationEntry {
  text: string;
  /** Additional lines, such as the warnings of an import. */
  details?: readonly string[];
  isError?: boolean;
  /** It describes the last change of the preset, so an undo or the next opened view dismisses it. */
  isAboutEdit?: boolean;
}

const MAX_NOTIFICATIONS = 4;

export const useNotifications = create<{ notifications: NotificationEntry[] }>(() => ({ notifications: [] }));

/** Shows a notification over the canvas, replacing any with the same `text`. */
export function showNotification(text: string, options: Omit<NotificationEntry, 'text'> = {}): void {
  useNotifications.setState(({ notifications }) => ({
    notifications: [...notifications.filter((notification) => notification.text !== text), { text, ...options }].slice(
      -MAX_NOTIFICATIONS,
    ),
  }));
}

/** Reports work that the last edit discarded. */
export const showUndoNotification = (text: string): void =>
  showNotification(text, { details: ['Undo restores it.'], isAboutEdit: true });

export function dismissNotification(notification: NotificationEntry): void {
  useNotifications.setState(({ notifications }) => ({
    notifications: notifications.filter((other) => other !== notification),
  }));
}

export function dismissEditNotifications(): void {
  useNotifications.setState(({ notifications }) => ({
    notifications: notifications.filter(({ isAboutEdit }) => !isAboutEdit),
  }));
}

/** Shows `error` as a notification, unless it is an `AbortError`. */
export function showError(error: unknown): void {
  if (error instanceof Error && error.name === 'AbortError') return;
  if (!(error instanceof InputError)) console.error(error);
  showNotification(formatError(error), { isError: true });
}

/** Runs a user action, and passes any error that it throws to `showError`. */
export async function runAndReportErrors(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    showError(error);
  }
}
