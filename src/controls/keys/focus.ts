import { useCanvasStore } from '../../state/canvas.ts';

/** Controls that are blurred after a click. A gradient stop or a keyframe keeps the focus, to receive Delete. */
const CLICK_CONTROLS = 'input:is([type=checkbox], [type=radio], [type=range]), summary, .tile, .panel button';

/** `:is` ignores `:open` in a browser that lacks it. */
const isClosedSelect = (element: Element): boolean => element.matches('select:not(:is(:open))');

function blurActiveElement(predicate: (element: HTMLElement) => boolean): boolean {
  const element = document.activeElement;
  if (!(element instanceof HTMLElement) || element.closest('dialog') || !predicate(element)) return false;
  element.blur();
  return true;
}

/**
 * Removes the focus from a control when an interaction with it ends, until `signal` aborts, so that the keys reach the
 * view. Tab continues from the blurred control, and a control operated by keyboard keeps the focus until Enter or Escape.
 */
export function releaseFocusAfterUse(signal: AbortSignal): void {
  const captureOptions = { signal, capture: true };
  let isPointerInput = false;

  function handleViewGesture({ target }: Event): void {
    if (useCanvasStore.getState().element?.contains(target as Node)) blurActiveElement(() => true);
  }

  function handleKeyCapture(event: KeyboardEvent): void {
    // No event reports that a list opened with the pointer was dismissed, so the next key press releases it.
    const isReleased = isPointerInput && event.key !== 'Tab' && blurActiveElement(isClosedSelect);
    // The list is still the target of this event, and its default action would select another option.
    if (isReleased && /^(Arrow|Home|End|Page)/.test(event.code)) {
      addEventListener('keydown', () => event.preventDefault(), { signal, once: true });
    }
    isPointerInput = false;
  }

  function handleKeyDown(event: KeyboardEvent): void {
    if (event.isComposing) return;
    if (event.key === 'Escape' && !event.defaultPrevented) blurActiveElement(() => true);
    if (event.key === 'Enter') blurActiveElement((element) => element.matches('input:not(form *), [role=slider]'));
  }

  addEventListener('pointerdown', () => (isPointerInput = true), captureOptions);
  addEventListener('pointerdown', handleViewGesture, captureOptions);
  addEventListener('wheel', handleViewGesture, { ...captureOptions, passive: true });
  addEventListener('keydown', handleKeyCapture, captureOptions);
  addEventListener('keydown', handleKeyDown, { signal });
  // An open list consumes the `keydown` of the key that closes it.
  addEventListener('keyup', ({ key }) => /^(Enter|Escape)$/.test(key) && blurActiveElement(isClosedSelect), { signal });
  // Capture phase: a dialog that the click opens would return the focus to the control when it closes.
  addEventListener(
    'click',
    () => isPointerInput && blurActiveElement((element) => element.matches(CLICK_CONTROLS)),
    captureOptions,
  );
  addEventListener(
    'change',
    () => isPointerInput && blurActiveElement((element) => element.matches('select, [type=color]')),
    { signal },
  );
}
