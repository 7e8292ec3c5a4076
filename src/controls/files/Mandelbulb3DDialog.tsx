import { useEffect, useMemo, useState, type ReactNode } from 'react';
import { readBlobBytes } from '../../formats/files.ts';
import type { ExportResult } from '../../formats/format.ts';
import { hasDetailChoice } from '../../formats/mandelbulb3d/exportable.ts';
import { createCheckpoint } from '../../math/time-slices.ts';
import { usePresetStore } from '../../state/store.ts';
import { withViewportSize } from '../output/viewport-size.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { pickFile } from '../../platform/browser/files.ts';
import { copyForMandelbulb3D, downloadPreset, exportCurrentPreset, getPresetSize } from './export.ts';
import { ExportPreview } from './ExportPreview.tsx';

interface Mandelbulb3DDialogProps {
  /** Applies to every later export from this tab. */
  fullDetail: boolean;
  onDetailChange(fullDetail: boolean): void;
  onClose(): void;
}

/** Edits the export options, and previews the export and its warnings. Copied lighting lasts until the dialog closes. */
export function Mandelbulb3DDialog({ fullDetail, onDetailChange, onClose }: Mandelbulb3DDialogProps): ReactNode {
  // A file can be dropped or pasted while the dialog is open.
  const preset = usePresetStore((state) => state.preset);
  const view = useMemo(() => withViewportSize(preset), [preset]);
  const size = useMemo(() => getPresetSize(view), [view]);
  const [lightingFile, setLightingFile] = useState<{ name: string; bytes: Uint8Array }>();
  const [report, setReport] = useState<Partial<ExportResult> & { errorMessage?: string }>({});
  const options = useMemo(
    () => ({ size, fullDetail, lightingFrom: lightingFile?.bytes }),
    [size, fullDetail, lightingFile],
  );
  useEffect(() => {
    const controller = new AbortController();
    const updateReport = (next: typeof report): void => void (controller.signal.aborted || setReport(next));
    exportCurrentPreset('.m3p', { ...options, checkpoint: createCheckpoint(controller.signal) }).then(
      updateReport,
      (error: Error) => updateReport({ errorMessage: error.message }),
    );
    return () => controller.abort();
  }, [view, options]);

  async function importLighting(): Promise<void> {
    const file = await pickFile();
    if (!file) return;
    const bytes = await readBlobBytes(file);
    // A trial export rejects a file without valid lighting before it replaces the current choice.
    await exportCurrentPreset('.m3p', { ...options, lightingFrom: bytes });
    setLightingFile({ name: file.name, bytes });
  }

  const hasError = report.errorMessage !== undefined;
  const actions = (
    <>
      <Button label="Copy as text" disabled={hasError} onClick={() => copyForMandelbulb3D(options).then(onClose)} />
      <Button
        label="Export .m3p"
        variant="primary"
        disabled={hasError}
        onClick={() => downloadPreset('.m3p', options).then(onClose)}
      />
    </>
  );
  return (
    <Dialog title="Export for Mandelbulb3D" onClose={onClose} actions={actions} isWide>
      {!hasError && <ExportPreview view={view} size={size} bytes={report.bytes} />}
      {hasDetailChoice(view) && <DetailChoice fullDetail={fullDetail} onChange={onDetailChange} />}
      <h3>Lighting</h3>
      <p>
        {lightingFile
          ? `From ${lightingFile.name}, for this export only.`
          : 'This view’s own, as nearly as Mandelbulb3D allows.'}
      </p>
      <div className="row">
        <Button label="Take it from a file…" disabled={hasError} onClick={importLighting} />
        {lightingFile && <Button label="Use this view’s" onClick={() => setLightingFile(undefined)} />}
      </div>
      <h3>Report</h3>
      {hasError && <p role="alert">This view cannot be exported: {report.errorMessage}</p>}
      {report.warnings?.length === 0 && <p>Everything carries over.</p>}
      {report.warnings?.map((warning) => (
        <p key={warning}>{warning}</p>
      ))}
    </Dialog>
  );
}

function DetailChoice(props: { fullDetail: boolean; onChange(fullDetail: boolean): void }): ReactNode {
  const renderOption = (isFull: boolean, label: string, help: string): ReactNode => (
    <label>
      <input type="radio" name="detail" checked={props.fullDetail === isFull} onChange={() => props.onChange(isFull)} />{' '}
      {label} <span className="text-muted">{help}</span>
    </label>
  );
  return (
    <>
      <h3>Surface</h3>
      {renderOption(false, 'As on screen.', 'The shape at this view’s iterations.')}
      {renderOption(true, 'Full detail.', 'The Mandelbox with no limit to its iterations.')}
    </>
  );
}
