import { useMemo, useState, type ReactNode } from 'react';
import { LowPrecisionDecimal } from '../../../bignum/decimal.ts';
import { complexToScreen } from '../../../camera/navigation.ts';
import type { View2D } from '../../../presets/mandelbrot/view.ts';
import type { FormulaSelection } from '../../../formulas/2d/iteration-spec.ts';
import { computeZoomTarget } from '../../../perturbation/finder/zoom-target.ts';
import type { Minibrot } from '../../../perturbation/finder/find-minibrot.ts';
import { hasWebGpu } from '../../../state/canvas.ts';
import { editPreset, usePreset } from '../../../state/store.ts';
import { Button } from '../../ui/Button.tsx';
import { getMinRadius } from '../zoom-limit.ts';
import { Inset } from './Inset.tsx';
import { getMarkerStyle, OverlayMarkers } from '../../tools/OverlayMarkers.tsx';

export interface FinderResult extends FormulaSelection {
  minibrot: Minibrot;
  /** The view in which the search started. */
  startView: View2D;
}

const DEPTH_FRACTIONS = { '½': 1 / 2, '¾': 3 / 4, '⅞': 7 / 8, All: 1 };

/** A fixed `maxIterations` below this multiple of the period cannot resolve the minibrot, so a jump sets `auto`. */
const MIN_PERIOD_COUNT = 100;

/** Marks the nucleus, and previews the view at a selected fraction of the logarithmic zoom towards it. */
export function MinibrotResult({ minibrot, formula, hybrid, startView }: FinderResult): ReactNode {
  const [depthFraction, setDepthFraction] = useState(1);
  const preset = usePreset('mandelbrot', (current) => current);
  const { view, maxIterations: limit } = preset;
  const maxIterations = limit !== 'auto' && limit < MIN_PERIOD_COUNT * minibrot.period ? ('auto' as const) : limit;
  const destination = useMemo(
    () => ({
      formula,
      hybrid,
      julia: undefined,
      view: computeZoomTarget(startView, minibrot, depthFraction),
      maxIterations,
    }),
    [formula, hybrid, startView, minibrot, depthFraction, maxIterations],
  );
  const previewPreset = useMemo(() => ({ ...preset, ...destination, engine: 'auto' as const }), [preset, destination]);
  const isTooDeep = new LowPrecisionDecimal(destination.view.radius).lt(getMinRadius());
  const markerPosition = complexToScreen(view, minibrot.nucleus);
  const hasMarker = !preset.julia && Math.hypot(...markerPosition) < 10 && view.radius !== destination.view.radius;

  return (
    <>
      <span>
        Period {minibrot.period.toLocaleString('en')}, size{' '}
        {new LowPrecisionDecimal(minibrot.size).toSignificantDigits(2).toString()}
      </span>
      {hasWebGpu() && <Inset preset={previewPreset} label="The view that the jump leads to" />}
      <div className="row choices" role="group" aria-label="How far to go">
        {Object.entries(DEPTH_FRACTIONS).map(([label, value]) => (
          <Button
            key={label}
            label={label}
            title={`${label} of the way`}
            isOn={depthFraction === value}
            onClick={() => setDepthFraction(value)}
          />
        ))}
        <Button
          label="Jump"
          variant="primary"
          disabled={isTooDeep}
          onClick={() => editPreset('mandelbrot', () => destination)}
        />
      </div>
      {isTooDeep && <span className="text-muted">A view this deep needs WebGPU.</span>}
      {hasMarker && (
        <OverlayMarkers>
          <div className="ring-marker" style={{ ...getMarkerStyle(markerPosition), width: 26 }} />
        </OverlayMarkers>
      )}
    </>
  );
}
