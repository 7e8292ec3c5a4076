import { useCallback, type ReactNode } from 'react';
import { createPortal } from 'react-dom';
import { create } from 'zustand';

/**
 * The regions of the layout that any control can render into:
 * - `tools`: icon buttons down the left edge
 * - `export`: buttons in the Export menu
 * - `overlay`: covers the canvas exactly, and lets the pointer through unless a child sets `pointer-events`
 * - `corner`: cards above the status line, on the left
 * - `dock`: a strip under the canvas
 * - `status`: short texts in the status line
 * - `modal`: inside the open dialog, outside which the page is inert
 */
type OutletName = 'tools' | 'export' | 'overlay' | 'corner' | 'dock' | 'status' | 'modal';

const useOutlets = create<Partial<Record<OutletName, HTMLElement | null>>>(() => ({}));

export const useOutlet = (name: OutletName): HTMLElement | null | undefined => useOutlets((outlets) => outlets[name]);

/** Renders `children` into the `Outlet` called `name`. */
export function Portal({ name, children }: { name: OutletName; children: ReactNode }): ReactNode {
  const outlet = useOutlet(name);
  return outlet && createPortal(children, outlet);
}

export function Outlet({ name, className = '' }: { name: OutletName; className?: string }): ReactNode {
  const registerOutlet = useCallback((element: HTMLElement | null) => useOutlets.setState({ [name]: element }), [name]);
  return <div ref={registerOutlet} className={`outlet-${name} ${className}`} />;
}
