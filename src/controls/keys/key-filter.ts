import { endUndoGroup } from '../../state/store.ts';

export function isInField(target: EventTarget | null): boolean {
  const selector = 'input:not([type=checkbox], [type=range], [type=color]), textarea, select, [contenteditable]';
  return target instanceof Element && target.closest(selector) !== null;
}

export const isDialogOpen = (): boolean => document.querySelector('dialog:modal') !== null;

/** A text field or modal dialog consumes every key. Any other focused control consumes the keys that operate it. */
function isHandledByControl({ code }: KeyboardEvent): boolean {
  // Not the event's target, which `releaseFocusAfterUse` may have blurred in the capture phase.
  const target = document.activeElement;
  if (isInField(target) || isDialogOpen()) return true;
  if (!(target instanceof Element)) return false;
  if (/^(Arrow|Home|End|Page)/.test(code)) return target.matches('input[type=range], [role=slider]');
  return /^(Space|Enter)$/.test(code) && target.matches('button, summary, input, a');
}

/** Shift and Alt change the precision of a drag, and must not split its undo step. */
const isModifier = ({ key }: KeyboardEvent): boolean => key === 'Shift' || key === 'Alt';

/** The US-layout code of each symbol. Symbols are matched by character, since their position depends on the layout. */
const CODES_BY_SYMBOL: Record<string, string> = {
  '?': '?',
  '+': 'Equal',
  '-': 'Minus',
  '[': 'BracketLeft',
  ']': 'BracketRight',
};

function getBindingKey({ key, code, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string | undefined {
  if (altKey) return undefined;
  // Chords, symbols, and Y and Z (which QWERTZ swaps) match by character. Other keys match by physical position.
  const letter = /^[a-z]$/i.test(key) ? `Key${key.toUpperCase()}` : code;
  if (ctrlKey || metaKey) return `Ctrl+${shiftKey ? 'Shift+' : ''}${letter}`;
  const isYOrZ = [code, letter].every((name) => /^Key[YZ]$/.test(name));
  return isYOrZ ? letter : (CODES_BY_SYMBOL[key] ?? code);
}

/**
 * Dispatches to `target` the events of `boundKeys` that no control consumes, until `signal` aborts. Attached to the
 * window, drei's KeyboardControls would fire during typing, let the page scroll, and keep a key pressed after a blur.
 */
export function forwardKeyEvents(target: EventTarget, boundKeys: ReadonlySet<string>, signal: AbortSignal): void {
  const pressedKeysByCode = new Map<string, string>();

  function releaseKey(code: string): void {
    const key = pressedKeysByCode.get(code);
    if (pressedKeysByCode.delete(code)) target.dispatchEvent(new KeyboardEvent('keyup', { code: key }));
  }

  function releaseAllKeys(): void {
    for (const code of pressedKeysByCode.keys()) releaseKey(code);
  }

  function handleKeyDown(event: KeyboardEvent): void {
    // macOS reports no release of any other key while Cmd is down.
    if (event.metaKey) releaseAllKeys();
    const key = getBindingKey(event);
    if (!key || !boundKeys.has(key) || event.defaultPrevented || isHandledByControl(event)) return;
    event.preventDefault();
    const isChord = key.startsWith('Ctrl+');
    if (event.repeat && !isChord) return;
    pressedKeysByCode.set(event.code, key);
    target.dispatchEvent(new KeyboardEvent('keydown', { code: key }));
    if (isChord) releaseKey(event.code);
  }

  const startsUndoStep = (event: KeyboardEvent): boolean =>
    pressedKeysByCode.size === 0 && !event.repeat && !isModifier(event);

  addEventListener('keydown', handleKeyDown, { signal });
  addEventListener('keyup', (event) => releaseKey(event.code), { signal, capture: true });
  // Capture phase: the undo step must end before the focused control handles the event.
  addEventListener('keydown', (event) => startsUndoStep(event) && endUndoGroup(), { signal, capture: true });
  addEventListener('pointerdown', (event) => event.isPrimary && endUndoGroup(), { signal, capture: true });
  // Assistive technology sends a click with no pointer or key event.
  addEventListener('click', (event) => event.detail === 0 && endUndoGroup(), { signal, capture: true });
  addEventListener('blur', releaseAllKeys, { signal });
  addEventListener('contextmenu', releaseAllKeys, { signal });
  signal.addEventListener('abort', releaseAllKeys);
}
