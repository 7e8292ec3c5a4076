import type { LucideIcon } from 'lucide-react';
import { useId, useRef, type ReactNode, type ToggleEvent } from 'react';
import { Button } from './Button.tsx';

const MENU_WIDTH = 270;
const MARGIN = 10;

/** A button with a drop-down menu, which any click inside it closes. */
export function Menu({ label, icon, children }: { label: string; icon: LucideIcon; children: ReactNode }): ReactNode {
  const id = useId();
  const button = useRef<HTMLButtonElement>(null);

  function positionMenu({ currentTarget: menu }: ToggleEvent<HTMLElement>): void {
    const { left, bottom } = button.current!.getBoundingClientRect();
    menu.style.left = `${Math.min(left, innerWidth - MENU_WIDTH - MARGIN)}px`;
    menu.style.top = `${bottom + MARGIN}px`;
  }

  return (
    <>
      <Button ref={button} label={label} icon={icon} popoverTarget={id} />
      <div
        ref={closeOnClick}
        id={id}
        className="menu surface"
        popover="auto"
        style={{ width: MENU_WIDTH }}
        onBeforeToggle={positionMenu}
      >
        {children}
      </div>
    </>
  );
}

// A DOM listener, because React's `onClick` does not receive events from buttons that a `Portal` renders here.
function closeOnClick(menu: HTMLDivElement): () => void {
  const close = (): void => menu.hidePopover();
  menu.addEventListener('click', close);
  return () => menu.removeEventListener('click', close);
}
