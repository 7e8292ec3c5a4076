import { lintGutter, setDiagnostics } from '@codemirror/lint';
import { basicSetup, EditorView } from 'codemirror';
import { useEffect, useEffectEvent, useRef, type ReactNode } from 'react';
import type { Diagnostic } from '../../../presets/mandelbox/user-wgsl.ts';
import { wgsl } from './wgsl-language.ts';

interface CodeEditorProps {
  text: string;
  diagnostics: Diagnostic[];
  onEdit(text: string): void;
}

export function CodeEditor({ text, diagnostics, onEdit }: CodeEditorProps): ReactNode {
  const parentRef = useRef<HTMLDivElement>(null);
  const viewRef = useRef<EditorView>(undefined);
  const reportEdit = useEffectEvent((editedText: string) => editedText !== text && onEdit(editedText));

  useEffect(() => {
    const view = new EditorView({
      parent: parentRef.current!,
      extensions: [
        basicSetup,
        wgsl,
        lintGutter(),
        // The user reviews untrusted code here, so no part of a line may be scrolled out of view.
        EditorView.lineWrapping,
        EditorView.darkTheme.of(true),
        EditorView.contentAttributes.of({ 'aria-label': 'WGSL code' }),
        EditorView.updateListener.of(({ docChanged, state }) => docChanged && reportEdit(state.doc.toString())),
      ],
    });
    viewRef.current = view;
    return () => view.destroy();
  }, []);

  useEffect(() => {
    const view = viewRef.current!;
    if (view.state.doc.toString() !== text)
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } });
  }, [text]);

  useEffect(() => {
    const view = viewRef.current!;
    const { doc } = view.state;
    const lintDiagnostics = diagnostics.map(({ line, message }) => {
      const { from, to } = doc.line(Math.min(line, doc.lines));
      return { from, to, message, severity: 'error' as const };
    });
    view.dispatch(setDiagnostics(view.state, lintDiagnostics));
  }, [diagnostics]);

  return <div ref={parentRef} className="code-editor" />;
}
