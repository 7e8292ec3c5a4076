import { useEffect, useEffectEvent, useRef } from 'react';

/**
 * Takes over the commit of the Leva text field with the DOM id `id`, which displays `text`. By itself, Leva commits its
 * display text on every blur, even after Escape, parses "1,5" as 1, and discards invalid text without a message.
 */
export function useStockField(id: string | undefined, text: string, onCommit: (text: string) => void): void {
  // Leva updates its display one render after the value, so a difference from `text` does not prove typing.
  const isEditedRef = useRef(false);

  /** Restores the display text, and returns the typed text if that differs. */
  const takeDraft = useEffectEvent((input: HTMLInputElement): string | undefined => {
    const draft = input.value;
    if (!isEditedRef.current || draft === text) return undefined;
    input.setRangeText(text, 0, draft.length);
    input.dispatchEvent(new Event('input', { bubbles: true }));
    isEditedRef.current = false;
    return draft;
  });
  const commitDraft = useEffectEvent(onCommit);

  // A new value replaces the typed text.
  useEffect(() => void (isEditedRef.current = false), [text]);

  useEffect(() => {
    if (id === undefined) return;
    const input = document.getElementById(id) as HTMLInputElement;
    const listenerController = new AbortController();
    const options = { signal: listenerController.signal, capture: true };
    input.addEventListener('input', () => (isEditedRef.current = true), options);
    input.addEventListener('keydown', ({ key }) => key === 'Escape' && takeDraft(input), options);
    input.addEventListener(
      'blur',
      (event) => {
        event.stopImmediatePropagation();
        const draft = takeDraft(input);
        if (draft !== undefined) commitDraft(draft);
      },
      options,
    );
    return () => listenerController.abort();
  }, [id]);
}
