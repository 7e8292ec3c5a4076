import { isEqual } from 'es-toolkit';
import { Crosshair } from 'lucide-react';
import { useRef, type ReactNode } from 'react';
import type { Vector2 } from '../../../math/matrix2.ts';
import { InputError } from '../../../parameters/input-error.ts';
import { screenToComplex, complexToScreen, type ComplexPoint } from '../../../camera/navigation.ts';
import type { FinderProgress } from '../../../perturbation/finder/find-minibrot.ts';
import { searchForMinibrot } from '../../../renderers/mandelbrot/minibrot-search.ts';
import { startWorker } from '../../../platform/browser/browser-host.ts';
import { getScenePreset } from '../../../state/store.ts';
import { useKeyPress } from '../../keys/use-keys.ts';
import { Button } from '../../ui/Button.tsx';
import { getCursorOrCentre } from './cursor.ts';
import { MinibrotResult, type FinderResult } from './MinibrotResult.tsx';
import { deactivateTool, usePointerTool } from '../../tools/pointer-tool.ts';
import { ToolCard } from '../../tools/ToolCard.tsx';
import { useAsyncTask } from './use-async-task.ts';
import { usePresetChange } from './use-preset-change.ts';

/** The card closes when its target is this many screen radii from the centre of the view. */
const MAX_TARGET_DISTANCE = 4;

export function MinibrotFinder(): ReactNode {
  const { state, start, close } = useAsyncTask<FinderProgress, FinderResult>();
  const searchPointRef = useRef<ComplexPoint>(undefined);

  // The card stays open during a pan or zoom near its target, after its own jump, and after the undo of that jump.
  usePresetChange(({ formula, hybrid, julia, view }, previous, undoGroup) => {
    if (formula !== previous.formula || hybrid !== previous.hybrid || julia) return close();
    if (!state || view === previous.view) return;
    const result = state.isDone ? state.result : undefined;
    const target = result?.minibrot.nucleus ?? searchPointRef.current!;
    const distance = Math.hypot(...complexToScreen(view, target));
    const isJump = result !== undefined && (distance === 0 || isEqual(view, result.startView));
    if (!isJump && !(undoGroup !== undefined && distance < MAX_TARGET_DISTANCE)) close();
  });

  function startSearch(screenPoint: Vector2): void {
    deactivateTool();
    void start(async (signal, onProgress) => {
      const { formula, hybrid, julia, view } = getScenePreset('mandelbrot');
      if (julia) throw new InputError('A Julia set has no minibrots. J leaves it.');
      searchPointRef.current = screenToComplex(view, screenPoint);
      const request = { formula, hybrid, near: searchPointRef.current, radius: view.radius };
      const minibrot = await searchForMinibrot({ startWorker }, request, signal, onProgress);
      if (!minibrot) throw new InputError('No minibrot was found there. Point at the middle of a pattern, or zoom in.');
      return { minibrot, formula, hybrid, startView: view };
    });
  }

  const { isActive, toggle } = usePointerTool('finder', { release: (_, screenPoint) => startSearch(screenPoint) });
  useKeyPress('findMinibrot', () => startSearch(getCursorOrCentre()));

  return (
    <>
      <Button
        label="Find a minibrot"
        icon={Crosshair}
        variant="icon"
        shortcut="findMinibrot"
        isOn={isActive}
        onClick={toggle}
      />
      {isActive && !state && (
        <ToolCard title="Minibrot" onClose={deactivateTool}>
          Click the middle of a pattern.
        </ToolCard>
      )}
      {state && (
        <ToolCard title="Minibrot" isBusy={!state.isDone} onClose={close}>
          {state.isDone ? <MinibrotResult {...state.result} /> : <SearchProgress progress={state.progress} />}
        </ToolCard>
      )}
    </>
  );
}

function SearchProgress({ progress: { period, progress } = { period: 1 } }: { progress?: FinderProgress }): ReactNode {
  const periodText = period.toLocaleString('en');
  return (
    <>
      {progress === undefined
        ? `Looking for the period: past ${periodText}`
        : `Period ${periodText}: closing in on the nucleus`}
      <progress value={progress} />
    </>
  );
}
