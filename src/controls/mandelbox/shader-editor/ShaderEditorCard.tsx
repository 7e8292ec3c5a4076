import { upperFirst } from 'es-toolkit';
import { Play, X } from 'lucide-react';
import { useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import { getDevice } from '../../../materials/gpu/buffer.ts';
import { getShaderDiagnostics } from '../../../materials/mandelbox/fields/user-field.ts';
import { CODE_KIND_NAMES, getShaderCode } from '../../../presets/mandelbox/shader-code.ts';
import type { Diagnostic } from '../../../presets/mandelbox/user-wgsl.ts';
import { useCanvasStore } from '../../../state/canvas.ts';
import { usePreset } from '../../../state/store.ts';
import { Button } from '../../ui/Button.tsx';
import { CodeEditor } from './CodeEditor.tsx';
import { getCodeKind, returnToFormulas, runCode, getShaderTemplate, useShaderEditorStore } from './editor-state.ts';
import './shader-editor.css';
import { useIsShaderAllowed, useShaderCode } from './permissions.ts';

const DEBOUNCE_MILLISECONDS = 400;
const NO_DIAGNOSTICS: Diagnostic[] = [];

/** The WGSL editor. Typed code runs as soon as it compiles. Code from a file or link runs only after a click on Run. */
export default function ShaderEditorCard(): ReactNode {
  const code = useShaderCode();
  const presetKind = usePreset('mandelbox', (preset) => getShaderCode(preset)?.kind);
  const draft = useShaderEditorStore((state) => state.draft);
  const isAllowed = useIsShaderAllowed();
  // A draft restored after an undo or a change of formula must not run by itself, so only the last typed one does.
  const [typedDraft, setTypedDraft] = useState<typeof draft>();
  const text = draft && draft.of === code ? draft.text : (code?.replace(/\r\n?/g, '\n') ?? getShaderTemplate());
  const kind = getCodeKind(text);
  const title = upperFirst(CODE_KIND_NAMES[kind]);
  // Text of the other kind would replace the running code, so it needs a click on Run.
  const runsAutomatically = isAllowed && kind === (presetKind ?? kind);
  const diagnostics = useDiagnostics(
    text,
    () => draft === typedDraft && runsAutomatically && draft?.text === text && runCode(text),
  );
  const [firstDiagnostic] = diagnostics ?? [];

  function handleEdit(editedText: string): void {
    const editedDraft = { text: editedText, of: code };
    setTypedDraft(editedDraft);
    useShaderEditorStore.setState({ draft: editedDraft });
  }

  return (
    <section className="shader-editor-card surface card stack" aria-label={title}>
      <header className="row">
        <strong>{title}</strong>
        {isAllowed && (
          <Button
            label="Close the editor"
            icon={X}
            variant="icon"
            onClick={() => useShaderEditorStore.setState({ isOpen: false })}
          />
        )}
      </header>
      {!isAllowed && (
        <p role="alert">This view has its own shader code. It runs on your GPU, and only when you click Run.</p>
      )}
      <CodeEditor text={text} diagnostics={diagnostics ?? NO_DIAGNOSTICS} onEdit={handleEdit} />
      {firstDiagnostic && (
        <p role="alert" className="shader-error">
          Line {firstDiagnostic.line}: {firstDiagnostic.message}
        </p>
      )}
      <footer className="row">
        {presetKind === 'function' && <Button label="Back to the formulas" onClick={returnToFormulas} />}
        {(!isAllowed || code === undefined || draft?.text === text) && (
          <Button
            label="Run"
            icon={Play}
            variant="primary"
            disabled={firstDiagnostic !== undefined}
            onClick={() => runCode(text)}
          />
        )}
      </footer>
    </section>
  );
}

/** Returns the latest compiler diagnostics for `text`, debounced. Calls `onValid` if there are none. */
function useDiagnostics(text: string, onValid: () => void): Diagnostic[] | undefined {
  const host = useCanvasStore((state) => state.host);
  const [diagnostics, setDiagnostics] = useState<Diagnostic[]>();
  const reportValid = useEffectEvent(onValid);
  useEffect(() => {
    if (!host) return;
    let isCurrent = true;
    const timer = setTimeout(async () => {
      const result = await getShaderDiagnostics(getDevice(host.gpuRenderer), text, getCodeKind(text));
      if (!isCurrent) return;
      setDiagnostics(result);
      if (result.length === 0) reportValid();
    }, DEBOUNCE_MILLISECONDS);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [text, host]);
  return diagnostics;
}
