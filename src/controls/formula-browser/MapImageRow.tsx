import { ImagePlus } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { pickFile } from '../../platform/browser/files.ts';
import { importMap } from '../../presets/mandelbox/decode-map.ts';
import { embedMaps } from '../../presets/mandelbox/embed-maps.ts';
import { removeUnusedMaps } from '../../presets/mandelbox/maps.ts';
import { runAndReportErrors } from '../../state/notifications.ts';
import { editPreset, getScenePreset, usePreset, usePresetStore } from '../../state/store.ts';
import { Button } from '../ui/Button.tsx';
import './formula-browser.css';
import { readStoredMap } from './select-formula.ts';

async function pickMapImage(mapNumber: number): Promise<void> {
  const file = await pickFile('image/png,image/jpeg,image/bmp');
  if (!file) return;
  const dataUrl = importMap(mapNumber, await file.bytes());
  editPreset('mandelbox', (preset) => ({
    maps: removeUnusedMaps({ ...preset, maps: { ...preset.maps, [mapNumber]: dataUrl } }).maps,
  }));
}

/** Completes the edit that changed a map number. A separate undo step would be redone as soon as it was undone. */
async function embedStoredMaps(): Promise<void> {
  const preset = getScenePreset('mandelbox');
  const embedded = await embedMaps(preset, readStoredMap);
  if (embedded !== preset && usePresetStore.getState().preset === preset) usePresetStore.setState({ preset: embedded });
}

/** Shows the image that a slot samples, and replaces it with a file. */
export default function MapImageRow({ mapNumber }: { mapNumber: number }): ReactNode {
  const dataUrl = usePreset('mandelbox', ({ maps }) => maps?.[mapNumber]);
  useEffect(() => void (dataUrl || runAndReportErrors(embedStoredMaps)), [mapNumber, dataUrl]);
  return (
    <div className="map-image row">
      {dataUrl ? <img src={dataUrl} alt={`Map ${mapNumber}`} /> : <span>Map {mapNumber} has no image.</span>}
      <Button label="Choose an image…" icon={ImagePlus} onClick={() => pickMapImage(mapNumber)} />
    </div>
  );
}
