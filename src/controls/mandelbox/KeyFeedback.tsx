import { debounce } from 'es-toolkit';
import type { ReactNode } from 'react';
import { createPortal } from 'react-dom';
import { create } from 'zustand';
import './key-feedback.css';

const VISIBLE_MILLISECONDS = 1500;

const useFeedback = create<{ text?: string }>(() => ({}));

const scheduleHide = debounce(() => useFeedback.setState({ text: undefined }), VISIBLE_MILLISECONDS);

/** Shows the value that a key has set for a moment, in place of the previous one. */
export function showKeyFeedback(text: string): void {
  useFeedback.setState({ text });
  scheduleHide();
}

/** It is outside the controls, so that it also appears while they are hidden. */
export function KeyFeedback(): ReactNode {
  const text = useFeedback((state) => state.text);
  return text && createPortal(<output className="key-feedback surface card">{text}</output>, document.body);
}
