import { mapValues } from 'es-toolkit';
import type { ReactNode } from 'react';
import type { Size } from '../../../math/geometry.ts';
import { getAnimation, getDuration, getFrameCount } from '../../../presets/animation.ts';
import { DEFAULT_IMAGE } from '../../../presets/image.ts';
import { getAnimatedPreset } from '../../../state/exported-preset.ts';
import { setParameter, usePresetStore, useScene } from '../../../state/store.ts';
import { Button } from '../../ui/Button.tsx';
import { ChoiceField } from '../../ui/ChoiceField.tsx';
import { NumberField } from '../../ui/NumberField.tsx';
import { useExportSize } from '../export-size.ts';
import { ExportCard } from '../ExportCard.tsx';
import { DirectoryField } from '../DirectoryField.tsx';
import { getFormatNames, TransparencyField } from '../FormatFields.tsx';
import { resolveImageSettings, useOutputSettings } from '../settings.ts';
import { saveFrames } from './save-frames.ts';
import { saveVideo } from './save-video.ts';

const SIZE_PRESETS: Record<string, Size> = {
  '720p': { width: 1280, height: 720 },
  '1080p': DEFAULT_IMAGE,
  '1440p': { width: 2560, height: 1440 },
  '4K': { width: 3840, height: 2160 },
  Square: { width: 1080, height: 1080 },
  Portrait: { width: 1080, height: 1920 },
};

const roundUpToEven = ({ width, height }: Size): Size => ({
  width: width + (width % 2),
  height: height + (height % 2),
});

const FRAME_FORMATS = ['png', 'png16', 'exr', 'depth'] as const;

function setFormat(id: string): void {
  const frameFormat = FRAME_FORMATS.find((format) => format === id);
  useOutputSettings.setState({ frameFormat, ...(!frameFormat && { videoFormat: id as 'mp4' | 'webm' }) });
}

export function VideoCard({ onClose }: { onClose(): void }): ReactNode {
  const [chosenSize, setSize] = useExportSize('videoSize');
  const animation = getAnimation({ animation: usePresetStore(({ preset }) => preset.animation) });
  const settings = useOutputSettings();
  const scene = useScene();
  const frameFormat = settings.frameFormat && resolveImageSettings(settings.frameFormat, scene).format;
  const size = frameFormat ? chosenSize : roundUpToEven(chosenSize);
  const isEmpty = getDuration(animation) === 0;

  return (
    <ExportCard title="Video" size={size} sizePresets={SIZE_PRESETS} onResize={setSize} onClose={onClose}>
      <label className="labelled">
        Format
        <ChoiceField
          label="Format"
          options={{
            mp4: 'MP4',
            webm: 'WebM',
            ...mapValues(getFormatNames(FRAME_FORMATS, scene), (name) => `ZIP: ${name}`),
          }}
          value={frameFormat ?? settings.videoFormat}
          onChange={setFormat}
        />
      </label>
      <div className="labelled">
        FPS
        <div className="row">
          <NumberField
            aria-label="Frames per second"
            value={animation.fps}
            onCommit={(fps) => setParameter(['animation', 'fps'], fps)}
          />
          <span title="Motion blur: the degrees of each frame over which its samples are spread">Shutter</span>
          <NumberField
            aria-label="Shutter"
            value={animation.shutter ?? 0}
            onCommit={(shutter) => setParameter(['animation', 'shutter'], shutter)}
          />
        </div>
      </div>
      {frameFormat && <TransparencyField format={frameFormat} />}
      <DirectoryField />
      <footer className="row">
        <span className="text-muted">{isEmpty ? 'Add keyframes first' : `${getFrameCount(animation)} frames`}</span>
        <Button
          label={frameFormat ? 'Save frames' : 'Save video'}
          variant="primary"
          disabled={isEmpty}
          onClick={() =>
            frameFormat ? saveFrames(getAnimatedPreset(), size, frameFormat) : saveVideo(getAnimatedPreset(), size)
          }
        />
      </footer>
    </ExportCard>
  );
}
