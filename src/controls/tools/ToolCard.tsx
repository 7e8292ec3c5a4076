import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCloseOnEscape } from '../keys/use-escape.ts';
import { Button } from '../ui/Button.tsx';
import { Portal } from '../ui/Portal.tsx';

interface ToolCardProps {
  title: string;
  /** If true, the close button is labelled Cancel. */
  isBusy?: boolean;
  onClose(): void;
  children: ReactNode;
}

export function ToolCard({ title, isBusy, onClose, children }: ToolCardProps): ReactNode {
  useCloseOnEscape(onClose);
  return (
    <Portal name="corner">
      <section className="surface card tool-card" aria-label={title}>
        <header className="row">
          <h2>{title}</h2>
          <Button label={isBusy ? 'Cancel' : 'Close'} icon={X} variant="icon" onClick={onClose} />
        </header>
        {children}
      </section>
    </Portal>
  );
}
