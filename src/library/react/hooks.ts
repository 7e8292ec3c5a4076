import { useFrame, useThree, type RootState } from '@react-three/fiber';
import { useEffect, useMemo, useReducer, useState } from 'react';
import type { WebGPURenderer } from 'three/webgpu';
import { InputError } from '../../parameters/input-error.ts';
import { areDependenciesLoaded, loadDependencies } from '../../presets/dependencies.ts';
import type { PresetInput } from '../../camera/load-preset.ts';
import { parsePreset, type Preset } from '../../presets/preset.ts';

/** Returns a function that throws its argument in the next render, where an error boundary catches it. */
function useErrorReporter(): (error: unknown) => void {
  const [failure, reportError] = useReducer(
    (_: unknown, error: unknown) => ({ error }),
    undefined as { error: unknown } | undefined,
  );
  if (failure) throw failure.error;
  return reportError;
}

/** Returns `undefined` while the preset's formulas load. */
export function useParsedPreset(input: PresetInput): Preset | undefined {
  const reportError = useErrorReporter();
  const [loadedInput, setLoadedInput] = useState<PresetInput>();
  const isLoaded = loadedInput === input || areDependenciesLoaded(input);
  useEffect(() => {
    if (!isLoaded) loadDependencies(input).then(() => setLoadedInput(input), reportError);
  }, [input, isLoaded, reportError]);
  return useMemo(() => (isLoaded ? parsePreset(input) : undefined), [input, isLoaded]);
}

export function useGpuRenderer(): WebGPURenderer {
  const gpuRenderer = useThree((three) => three.gl) as unknown as Partial<WebGPURenderer>;
  if (gpuRenderer.backend && 'isWebGPUBackend' in gpuRenderer.backend) return gpuRenderer as WebGPURenderer;
  throw new InputError('a fractal needs WebGPU: use a browser that has it, and pass gl={createRenderer} to the Canvas');
}

/** Calls `advance` in each frame, and requests frames after each render of the component until it returns true. */
export function useFramesUntilFinished(advance: (three: RootState) => boolean): void {
  const reportError = useErrorReporter();
  const invalidate = useThree((three) => three.invalidate);
  useEffect(() => invalidate());
  useFrame((three) => {
    try {
      if (!advance(three)) invalidate();
    } catch (error) {
      reportError(error);
    }
  });
}
