import { X } from 'lucide-react';
import { useId, type ReactNode } from 'react';
import { createPortal } from 'react-dom';
import { Button } from './Button.tsx';
import { Outlet } from './Portal.tsx';
import './dialog-contents.css';

interface DialogProps {
  title: string;
  /** Called on Escape, by the close button and by a click outside. The dialog is open for as long as it is mounted. */
  onClose(): void;
  /** The buttons in the footer. */
  actions?: ReactNode;
  isWide?: boolean;
  children: ReactNode;
}

function showModal(dialog: HTMLDialogElement): () => void {
  dialog.showModal();
  dialog.focus();
  return () => dialog.close();
}

export function Dialog({ title, onClose, actions, isWide, children }: DialogProps): ReactNode {
  const titleId = useId();
  return createPortal(
    <dialog
      ref={showModal}
      className={`dialog surface ${isWide ? 'dialog-wide' : ''}`}
      aria-labelledby={titleId}
      tabIndex={-1}
      closedby="any"
      onCancel={(event) => event.target === event.currentTarget && onClose()}
    >
      <header>
        <h2 id={titleId}>{title}</h2>
        <Button label="Close" icon={X} variant="icon" onClick={onClose} />
      </header>
      <div className="dialog-body">{children}</div>
      {actions && <footer>{actions}</footer>}
      <Outlet name="modal" />
    </dialog>,
    document.body,
  );
}
