import { isEqual } from 'es-toolkit';
import type { Size } from '../../math/geometry.ts';
import { getDefaultSize, isPanorama } from '../../presets/panorama.ts';
import { usePresetStore } from '../../state/store.ts';
import { useOutputSettings } from './settings.ts';

/** The size last chosen on an export card, unless the preset has another frame or projection than it had at that time. */
export function useExportSize(key: 'imageSize' | 'videoSize'): [size: Size, setSize: (size: Size) => void] {
  const presetFrame = usePresetStore(({ preset }) => preset.image);
  const defaultSize = usePresetStore(({ preset }) => getDefaultSize(preset));
  const hasPanorama = usePresetStore(({ preset }) => isPanorama(preset));
  const choice = useOutputSettings((settings) => settings[key]);
  const isChoiceValid =
    choice && Boolean(choice.isPanorama) === hasPanorama && (!presetFrame || isEqual(presetFrame, choice.presetFrame));
  return [
    isChoiceValid ? choice.size : defaultSize,
    (size) => void useOutputSettings.setState({ [key]: { size, presetFrame, isPanorama: hasPanorama } }),
  ];
}
