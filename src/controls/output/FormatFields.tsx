import type { ReactNode } from 'react';
import {
  canBeTransparent,
  imageFormats,
  isFormatAvailable,
  type ImageFormatId,
} from '../../output/encoders/image-formats.ts';
import type { Scene } from '../../presets/preset.ts';
import { useScene } from '../../state/store.ts';
import { ChoiceField } from '../ui/ChoiceField.tsx';
import { useOutputSettings } from './settings.ts';

/** The names of those of `formats` that suit `scene`, by id. */
export const getFormatNames = (formats: readonly ImageFormatId[], scene: Scene): Record<string, string> =>
  Object.fromEntries(formats.filter((id) => isFormatAvailable(id, scene)).map((id) => [id, imageFormats[id].name]));

/** Shown only where the scene has a background and `format` has alpha. */
export function TransparencyField({ format }: { format: ImageFormatId }): ReactNode {
  const isTransparent = useOutputSettings((settings) => settings.isTransparent);
  if (!canBeTransparent(format, useScene())) return null;
  return (
    <label className="labelled">
      Alpha
      <ChoiceField
        label="Alpha"
        options={{ opaque: 'Opaque', transparent: 'Transparent background' }}
        value={isTransparent ? 'transparent' : 'opaque'}
        onChange={(id) => useOutputSettings.setState({ isTransparent: id === 'transparent' })}
      />
    </label>
  );
}
