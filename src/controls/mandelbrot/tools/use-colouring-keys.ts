import { useRef } from 'react';
import { formulas2D, type Formula2DId } from '../../../formulas/2d/index.ts';
import { getDefault } from '../../../parameters/declare.ts';
import { samplesParameter } from '../../../presets/image.ts';
import { getScenePreset, setParameter } from '../../../state/store.ts';
import { useKeyPress } from '../../keys/use-keys.ts';
import { getNextPalette } from '../../palette/choices.ts';
import { resetView } from '../reset-view.ts';

const FORMULA_IDS = Object.keys(formulas2D) as Formula2DId[];

/** Binds the keys that cycle the formula and the palette, and toggle smoothing and anti-aliasing. */
export function useColouringKeys(): void {
  const antiAliasingSamplesRef = useRef(getDefault(samplesParameter));

  useKeyPress('nextFormula', () => {
    const { formula } = getScenePreset('mandelbrot');
    resetView({
      formula: { ...formula, id: FORMULA_IDS[(FORMULA_IDS.indexOf(formula.id) + 1) % FORMULA_IDS.length]! },
    });
  });
  useKeyPress('nextPalette', () => setParameter(['palette'], getNextPalette(getScenePreset('mandelbrot').palette)));
  useKeyPress('smooth', () => setParameter(['look', 'smooth'], !getScenePreset('mandelbrot').look.smooth));
  useKeyPress('antiAliasing', () => {
    const sampleCount = getScenePreset('mandelbrot').samples;
    if (sampleCount > 1) antiAliasingSamplesRef.current = sampleCount;
    setParameter(['samples'], sampleCount > 1 ? 1 : antiAliasingSamplesRef.current);
  });
}
