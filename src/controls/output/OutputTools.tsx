import { Camera, Clapperboard, FileImage, Video } from 'lucide-react';
import { lazy, Suspense, useEffect, useState, type ReactNode } from 'react';
import { getDisplayedPreset, hasWebGpu, useCanvasStore } from '../../state/canvas.ts';
import { getExportedPreset } from '../../state/exported-preset.ts';
import { usePresetStore } from '../../state/store.ts';
import { useKeyPress } from '../keys/use-keys.ts';
import { Button } from '../ui/Button.tsx';
import { Portal } from '../ui/Portal.tsx';
import { ExportProgress } from './ExportProgress.tsx';
import './output.css';
import { removeExpiredFiles } from '../../platform/browser/temporary-files.ts';

async function takeScreenshot(): Promise<void> {
  // Playback and palette cycling continue while a module loads, so the preset is read first.
  const preset = getExportedPreset(getDisplayedPreset());
  if (hasWebGpu()) await (await import('./save-image.ts')).saveScreenshot(preset);
  else await (await import('./save-canvas.ts')).saveCanvas();
}

const ImageExportCard = lazy(async () => ({ default: (await import('./ImageExportCard.tsx')).ImageExportCard }));
const Timeline = lazy(async () => ({ default: (await import('./video/Timeline.tsx')).Timeline }));
const VideoCard = lazy(async () => ({ default: (await import('./video/VideoCard.tsx')).VideoCard }));

export function OutputTools(): ReactNode {
  const [card, setCard] = useState<'image' | 'video'>();
  const [hasTimeline, setHasTimeline] = useState(false);
  const canExport = useCanvasStore(hasWebGpu);
  const hasKeyframes = usePresetStore(({ preset }) => Boolean(preset.animation?.keyframes.length));
  const closeCard = (): void => setCard(undefined);
  useKeyPress('screenshot', takeScreenshot);
  useEffect(() => void removeExpiredFiles().catch(console.warn), []);

  function openVideoCard(): void {
    setHasTimeline(true);
    setCard('video');
  }

  return (
    <>
      <Portal name="tools">
        <Button
          label="Timeline"
          icon={Clapperboard}
          variant="icon"
          isOn={hasTimeline}
          className={hasKeyframes && !hasTimeline ? 'has-badge' : ''}
          title={hasKeyframes ? 'Timeline: this view has keyframes' : undefined}
          onClick={() => setHasTimeline(!hasTimeline)}
        />
      </Portal>
      <Portal name="export">
        <Button label="Screenshot" icon={Camera} shortcut="screenshot" onClick={takeScreenshot} />
        <Button label="Image…" icon={FileImage} disabled={!canExport} onClick={() => setCard('image')} />
        <Button label="Video…" icon={Video} disabled={!canExport} onClick={openVideoCard} />
        {!canExport && <p className="text-muted export-note">Image and video exports need WebGPU.</p>}
      </Portal>
      <Suspense>{card === 'image' && <ImageExportCard onClose={closeCard} />}</Suspense>
      <Suspense>{card === 'video' && <VideoCard onClose={closeCard} />}</Suspense>
      <Suspense>{hasTimeline && <Timeline onExport={openVideoCard} />}</Suspense>
      <ExportProgress />
    </>
  );
}
