import { ZoomIn } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { listLanes } from '../../../animation/lanes.ts';
import { createZoomFromHomeAsync, getDefaultZoomDuration } from '../../../animation/zoom-from-home.ts';
import { InputError } from '../../../parameters/input-error.ts';
import { getAnimation } from '../../../presets/animation.ts';
import { watchForPresetChange } from '../../../state/preset-change.ts';
import { getCurrentPreset, setParameter } from '../../../state/store.ts';
import { Button } from '../../ui/Button.tsx';
import { getCurrentDuration, usePlayhead } from './playhead.ts';

/** A change of the view cancels the planning. */
async function addZoom(): Promise<void> {
  const preset = getCurrentPreset();
  using presetChange = watchForPresetChange();
  const keyframes = await createZoomFromHomeAsync(preset, getDefaultZoomDuration(preset), presetChange.signal);
  const animation = { ...getAnimation(preset), loop: undefined, keyframes };
  if (listLanes({ ...preset, animation }).length === 0) throw new InputError('This is the home view. Zoom in first.');
  setParameter(['animation'], animation);
  usePlayhead.setState({ time: getCurrentDuration() });
}

export function ZoomFromHomeButton(): ReactNode {
  const [isPlanning, setIsPlanning] = useState(false);
  function planZoom(): Promise<void> {
    setIsPlanning(true);
    return addZoom().finally(() => setIsPlanning(false));
  }
  return (
    <Button
      label={isPlanning ? 'Finding a path…' : 'Zoom from home to here'}
      icon={ZoomIn}
      disabled={isPlanning}
      onClick={planZoom}
    />
  );
}
