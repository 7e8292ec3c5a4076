import { ArrowDown, ArrowUp, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../../ui/Button.tsx';

interface ListItemButtonsProps {
  index: number;
  itemCount: number;
  onMove(targetIndex: number): void;
  onRemove(): void;
}

/** The buttons that move and remove one item of a list. */
export function ListItemButtons({ index, itemCount, onMove, onRemove }: ListItemButtonsProps): ReactNode {
  return (
    <>
      <Button label="Move up" icon={ArrowUp} variant="icon" disabled={index === 0} onClick={() => onMove(index - 1)} />
      <Button
        label="Move down"
        icon={ArrowDown}
        variant="icon"
        disabled={index === itemCount - 1}
        onClick={() => onMove(index + 1)}
      />
      <Button label="Remove" icon={X} variant="icon" onClick={onRemove} />
    </>
  );
}
