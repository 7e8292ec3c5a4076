import { omit } from 'es-toolkit';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { toAmplitude } from '../../../animation/oscillators.ts';
import { getAnimation, WAVE_SHAPES, type Oscillator } from '../../../presets/animation.ts';
import { runAndReportErrors } from '../../../state/notifications.ts';
import { getCurrentPreset, setParameter } from '../../../state/store.ts';
import { Button } from '../../ui/Button.tsx';
import { ChoiceField } from '../../ui/ChoiceField.tsx';
import { normaliseNumberText } from '../../ui/number-text.ts';
import { NumberField } from '../../ui/NumberField.tsx';
import { TextField } from '../../ui/TextField.tsx';
import { getParameterName } from './lane-name.ts';

export function OscillatorRow({ path, oscillator }: { path: string; oscillator: Oscillator }): ReactNode {
  const name = getParameterName(path);
  const { amplitude } = oscillator;
  const setField = (key: keyof Oscillator, value: unknown): boolean =>
    setParameter(['animation', 'oscillators', path, key], value);
  const remove = (): boolean =>
    setParameter(['animation', 'oscillators'], omit(getAnimation(getCurrentPreset()).oscillators!, [path]));
  return (
    <>
      <span className="lane-name" title={name}>
        {name}
      </span>
      <div className="row oscillator" role="group" aria-label={`Oscillator of ${name}`}>
        <ChoiceField
          label="Wave"
          options={WAVE_SHAPES}
          value={oscillator.shape}
          onChange={(shape) => setField('shape', shape)}
        />
        <label className="row text-muted">
          Period
          <NumberField value={oscillator.period} step={0.1} onCommit={(value) => setField('period', value)} />
        </label>
        <label className="row text-muted">
          Amplitude
          {path === 'view.re' || path === 'view.im' || typeof amplitude === 'string' ? (
            <TextField
              value={String(amplitude)}
              onCommit={(text) =>
                void runAndReportErrors(() => setField('amplitude', toAmplitude(normaliseNumberText(text))))
              }
            />
          ) : (
            <NumberField value={amplitude} step={0.01} onCommit={(value) => setField('amplitude', value)} />
          )}
        </label>
        <label className="row text-muted">
          Phase
          <NumberField value={oscillator.phase} step={5} onCommit={(value) => setField('phase', value)} />
        </label>
        <Button label="Remove the oscillator" icon={X} variant="icon" onClick={remove} />
      </div>
    </>
  );
}
