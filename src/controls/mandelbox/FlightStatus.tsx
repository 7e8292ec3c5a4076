import type { ReactNode } from 'react';
import { computeCameraDistance } from '../../camera/camera-distance.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';
import { usePreset } from '../../state/store.ts';
import { Portal } from '../ui/Portal.tsx';
import { formatSpeed, useFlightStore } from './camera-controller.ts';

function formatCameraStatus(preset: MandelboxPreset): string {
  const { surfaceDistance, iterations } = computeCameraDistance(preset);
  const distance =
    surfaceDistance && (surfaceDistance < 0.01 ? surfaceDistance.toExponential(1) : surfaceDistance.toFixed(2));
  return [distance && `Distance ${distance}`, preset.iterations === 'auto' && `${iterations} iterations`]
    .filter(Boolean)
    .join(' · ');
}

/** Displays the distance to the surface, the automatic iteration count and the speed multiplier. */
export function FlightStatus(): ReactNode {
  const statusText = formatCameraStatus(usePreset('mandelbox', (preset) => preset));
  const speedMultiplier = useFlightStore((state) => state.speedMultiplier);
  return (
    <Portal name="status">
      {statusText && <span title="The estimated distance from the camera to the surface">{statusText}</span>}
      {speedMultiplier !== 1 && <span>{formatSpeed(speedMultiplier)}</span>}
    </Portal>
  );
}
