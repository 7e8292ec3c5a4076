import { useEffect, useEffectEvent } from 'react';
import { isDialogOpen, isInField } from './key-filter.ts';

/** Calls `handler` on Escape. The keymap omits that key, because its default action must still close menus. */
export function useEscape(handler: (event: KeyboardEvent) => void): void {
  const onEscape = useEffectEvent(handler);
  useEffect(() => {
    const listenerController = new AbortController();
    addEventListener('keydown', (event) => event.key === 'Escape' && onEscape(event), listenerController);
    return () => listenerController.abort();
  }, []);
}

/** Calls `onClose` on an Escape that no field, dialog or menu consumes. */
export function useCloseOnEscape(onClose: () => void): void {
  useEscape(({ target }) => {
    if (!isInField(target) && !isDialogOpen() && !document.querySelector('.menu:popover-open')) onClose();
  });
}
