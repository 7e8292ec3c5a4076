import { uniqBy } from 'es-toolkit';
import { useEffect, useMemo, type CSSProperties, type ReactNode } from 'react';
import { getAnimation, getDuration } from '../../../presets/animation.ts';
import { usePresetStore } from '../../../state/store.ts';
import { useRowButton } from '../../panel/panel-state.ts';
import { Portal } from '../../ui/Portal.tsx';
import { findKey, useLanes } from './key-edits.ts';
import { KeyButton } from './KeyButton.tsx';
import { KeyRow } from './KeyRow.tsx';
import { KeyTools } from './KeyTools.tsx';
import { getLaneName } from './lane-name.ts';
import { OscillatorRow } from './OscillatorRow.tsx';
import { usePlayhead } from './playhead.ts';
import { Ruler } from './Ruler.tsx';
import { TimelineActions } from './TimelineActions.tsx';
import { usePlayback } from './use-playback.ts';
import './timeline.css';

/** The rows are longer than the animation, so that a key can be put after the last. */
const getEndTime = (duration: number): number => (duration === 0 ? 5 : 1.25 * duration);

export function Timeline({ onExport }: { onExport(): void }): ReactNode {
  const stored = usePresetStore(({ preset }) => preset.animation);
  const animation = useMemo(() => getAnimation({ animation: stored }), [stored]);
  const lanes = useLanes();
  const { time, laneId } = usePlayhead();
  const selectedKey = findKey(lanes, laneId, time);
  const endTime = Math.max(time, getEndTime(getDuration(animation)));
  usePlayback();
  useEffect(() => {
    useRowButton.setState({ RowButton: KeyButton });
    return () => useRowButton.setState({ RowButton: undefined });
  }, []);

  // Memoised, because playback renders this in every frame.
  const rows = useMemo(
    () => (
      <>
        <KeyRow
          name="Keyframes"
          keys={uniqBy(animation.keyframes, (keyframe) => keyframe.time).map((keyframe) => ({ time: keyframe.time }))}
          endTime={endTime}
        />
        {lanes.map(({ id, keys }) => (
          <KeyRow key={id} name={getLaneName(id)} laneId={id} keys={keys} endTime={endTime} />
        ))}
        {Object.entries(animation.oscillators ?? {}).map(([path, oscillator]) => (
          <OscillatorRow key={path} path={path} oscillator={oscillator} />
        ))}
      </>
    ),
    [animation, lanes, endTime],
  );

  return (
    <Portal name="dock">
      <section className="surface timeline" aria-label="Timeline">
        <div className="timeline-lanes" style={{ '--playhead': `${(100 * time) / endTime}%` } as CSSProperties}>
          <span />
          <Ruler animation={animation} endTime={endTime} />
          {rows}
        </div>
        {selectedKey && <KeyTools laneId={laneId!} selectedKey={selectedKey} />}
        <TimelineActions animation={animation} onExport={onExport} />
      </section>
    </Portal>
  );
}
