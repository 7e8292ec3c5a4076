import type { CSSProperties, ReactNode } from 'react';
import type { Size } from '../../math/geometry.ts';
import type { Preset } from '../../presets/preset.ts';
import { runAndReportErrors } from '../../state/notifications.ts';
import { Thumbnail } from '../ui/Thumbnail.tsx';
import './explore.css';
import type { CandidateSet } from './use-candidate-search.ts';

interface CandidateGridProps extends CandidateSet {
  size: Size;
  /** Precedes a tile's number in its accessible name. */
  label: string;
  getTooltip?(preset: Preset): string;
  onSelect(preset: Preset): unknown;
}

export function CandidateGrid(props: CandidateGridProps): ReactNode {
  const { candidates, isSearching, errorMessage, size, label, getTooltip, onSelect } = props;
  return (
    <>
      {errorMessage && (
        <p role="alert" className="candidate-error">
          {errorMessage}
        </p>
      )}
      <div
        className="candidate-grid"
        aria-busy={isSearching}
        data-landscape={size.width > size.height}
        style={{ '--aspect': size.width / size.height } as CSSProperties}
      >
        {candidates.map((candidate, index) => (
          <button
            key={index}
            type="button"
            className="tile"
            aria-label={`${label} ${index + 1}`}
            // A disabled button would drop the focus when its click starts the next search.
            aria-disabled={!candidate}
            title={candidate && getTooltip?.(candidate.preset)}
            onClick={() => candidate && void runAndReportErrors(() => onSelect(candidate.preset))}
          >
            <Thumbnail pixels={candidate?.pixels} size={size} />
          </button>
        ))}
      </div>
      <progress
        className="candidate-progress"
        aria-label="Searching"
        aria-hidden={!isSearching}
        value={1 + candidates.filter(Boolean).length}
        max={1 + candidates.length}
      />
    </>
  );
}
