import { Copy, Waves } from 'lucide-react';
import type { ReactNode } from 'react';
import { roundToMilliseconds } from '../../../animation/editing.ts';
import { getLanePaths, type Key } from '../../../animation/lanes.ts';
import { canOscillate } from '../../../animation/oscillators.ts';
import { getAtPath } from '../../../parameters/paths.ts';
import { EASINGS } from '../../../presets/animation.ts';
import { Button } from '../../ui/Button.tsx';
import { ChoiceField } from '../../ui/ChoiceField.tsx';
import { addOscillator } from './add-oscillator.ts';
import { getCurrentDuration } from './playhead.ts';
import { moveKey, setEasing } from './key-edits.ts';
import { getLaneName, getParameterName } from './lane-name.ts';

/** The easing of the selected key, and the oscillators that its parameter can take. */
export function KeyTools({ laneId, selectedKey }: { laneId: string; selectedKey: Key }): ReactNode {
  const { time, easing, preset } = selectedKey;
  const numberPaths = getLanePaths(laneId)
    .flatMap((path) => {
      const value = getAtPath(preset, path);
      return Array.isArray(value) ? value.map((_, index) => [...path, String(index)]) : [path];
    })
    .filter((path) => canOscillate(preset, path) && !path.includes('quaternion'));
  return (
    <div className="row key-tools">
      <span className="text-muted">{getLaneName(laneId)}</span>
      <ChoiceField
        label="Motion to the next key"
        options={EASINGS}
        value={easing}
        onChange={(next) => setEasing(laneId, time, next)}
      />
      <Button
        label="Copy to the end"
        icon={Copy}
        onClick={() => moveKey(laneId, time, roundToMilliseconds(getCurrentDuration() + 1), true)}
      />
      {numberPaths.map((path) => (
        <Button
          key={path.join('.')}
          label={
            numberPaths.length > 1 ? `Oscillate ${getParameterName(path.join('.')).split(' › ').at(-1)}` : 'Oscillate'
          }
          icon={Waves}
          onClick={() => addOscillator(path)}
        />
      ))}
    </div>
  );
}
