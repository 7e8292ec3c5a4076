import { House, Orbit, Scan } from 'lucide-react';
import type { ReactNode } from 'react';
import { hasWebGpu, useCanvasStore } from '../../state/canvas.ts';
import { isEmbedded } from '../../state/link.ts';
import { setPreset, getScenePreset } from '../../state/store.ts';
import { ExploreTools } from '../explore/ExploreTools.tsx';
import { useKeyPress } from '../keys/use-keys.ts';
import { LightingPresetButton } from '../lighting-presets/LightingPresetButton.tsx';
import { Button } from '../ui/Button.tsx';
import { Portal } from '../ui/Portal.tsx';
import { FlightStatus } from './FlightStatus.tsx';
import { KeyFeedback } from './KeyFeedback.tsx';
import { ShaderEditorButton } from './shader-editor/ShaderEditorButton.tsx';
import { useFlightStore } from './camera-controller.ts';
import { useCompleteLights } from './use-complete-lights.ts';
import { resetToHomeView } from './reset.ts';
import { useFlightGestures } from './use-flight-gestures.ts';
import { toggleOrbit, useFlightKeys } from './use-flight-keys.ts';
import { useGpuDistance } from './use-gpu-distance.ts';

const resetView3D = (): void => setPreset(resetToHomeView(getScenePreset('mandelbox')));
const frameShape = async (): Promise<void> => (await import('./frame-shape.ts')).frameCurrentShape();

export function MandelboxControls(): ReactNode {
  useFlightKeys();
  useFlightGestures();
  useGpuDistance();
  useCompleteLights();
  useKeyPress('home', resetView3D);
  useKeyPress('frameShape', frameShape);
  const isOnWebGpu = useCanvasStore(hasWebGpu);
  const isOrbiting = useFlightStore((state) => state.isOrbiting);
  return (
    <>
      <Portal name="tools">
        <Button label="Home view" icon={House} variant="icon" shortcut="home" onClick={resetView3D} />
        <Button label="Frame the shape" icon={Scan} variant="icon" shortcut="frameShape" onClick={frameShape} />
        <Button
          label="Orbit mode"
          icon={Orbit}
          variant="icon"
          isOn={isOrbiting}
          shortcut="orbit"
          onClick={toggleOrbit}
        />
      </Portal>
      {!isEmbedded() && <ExploreTools scene="mandelbox" />}
      {isOnWebGpu && <LightingPresetButton />}
      {isOnWebGpu && <ShaderEditorButton />}
      <FlightStatus />
      <KeyFeedback />
    </>
  );
}
