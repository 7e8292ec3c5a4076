import { throttle } from 'es-toolkit';
import { useEffect, useState, type ReactNode } from 'react';
import { getExportError } from '../../formats/mandelbulb3d/exportable.ts';
import { getCurrentPreset, usePresetStore } from '../../state/store.ts';
import { Portal } from '../ui/Portal.tsx';

/** `getExportError` evaluates a distance estimate, so it is throttled to this interval during navigation. */
const INTERVAL_MILLISECONDS = 250;

/** Shows in the status line why the current preset cannot be exported to Mandelbulb3D, if that is so. */
export function ExportableStatus(): ReactNode {
  const [reason, setReason] = useState(() => getExportError(getCurrentPreset()));
  useEffect(() => {
    const updateReason = throttle(() => setReason(getExportError(getCurrentPreset())), INTERVAL_MILLISECONDS, {
      edges: ['trailing'],
    });
    const unsubscribe = usePresetStore.subscribe(updateReason);
    return () => {
      updateReason.cancel();
      unsubscribe();
    };
  }, []);
  return <Portal name="status">{reason && <span>Not exportable: {reason}</span>}</Portal>;
}
