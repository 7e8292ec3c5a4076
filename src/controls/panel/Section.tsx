import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSettings } from '../../state/settings.ts';

interface SectionHeaderProps {
  label: string;
  help?: string;
  isOpen: boolean;
  /** If absent, the section cannot be toggled. */
  onToggle?(isOpen: boolean): void;
  /** Controls beside the title. */
  children?: ReactNode;
}

export function setSectionOpen(id: string, isOpen: boolean): void {
  useSettings.setState(({ openSections }) => ({ openSections: { ...openSections, [id]: isOpen } }));
}

export function SectionHeader({ label, help, isOpen, onToggle, children }: SectionHeaderProps): ReactNode {
  return (
    <div className="section-header">
      <button
        type="button"
        aria-expanded={isOpen}
        title={help}
        disabled={!onToggle}
        onClick={() => onToggle?.(!isOpen)}
      >
        <ChevronRight size={13} aria-hidden />
        {label}
      </button>
      {children}
    </div>
  );
}

/** A collapsible part of an editor. `id` is its key in the stored `openSections` setting. */
export function Section({ id, label, children }: { id: string; label: string; children: ReactNode }): ReactNode {
  const isOpen = useSettings(({ openSections }) => openSections[id] ?? false);
  return (
    <section aria-label={label}>
      <SectionHeader label={label} isOpen={isOpen} onToggle={(value) => setSectionOpen(id, value)} />
      {isOpen && children}
    </section>
  );
}
