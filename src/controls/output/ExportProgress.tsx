import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../ui/Button.tsx';
import { Portal } from '../ui/Portal.tsx';
import { useExports } from './exports.ts';

export function ExportProgress(): ReactNode {
  const exports = useExports((state) => state.exports);
  return (
    <Portal name="corner">
      {exports.map(({ id, label, fraction, timeLeft, cancel }) => (
        <section key={id} className="surface card export-progress">
          <span>
            {label} <span className="text-muted">{timeLeft}</span>
          </span>
          <Button label="Cancel export" icon={X} variant="icon" onClick={cancel} />
          <progress aria-label={label} value={fraction} />
        </section>
      ))}
    </Portal>
  );
}
