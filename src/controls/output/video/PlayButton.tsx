import { Pause, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../../ui/Button.tsx';
import { togglePlaying, usePlayhead } from './playhead.ts';

export function PlayButton({ disabled }: { disabled?: boolean }): ReactNode {
  const isPlaying = usePlayhead((state) => state.isPlaying);
  return (
    <Button
      label={isPlaying ? 'Pause' : 'Play'}
      icon={isPlaying ? Pause : Play}
      variant="icon"
      shortcut="play"
      disabled={disabled}
      onClick={togglePlaying}
    />
  );
}
