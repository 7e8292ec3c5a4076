import { useEffect, useState } from 'react';
import { flushSync } from 'react-dom';
import { getAnimation, MAX_KEYFRAMES, type Animation } from '../../../presets/animation.ts';
import { parsePreset, type Preset, type Scene } from '../../../presets/preset.ts';
import { recordingToKeyframes, type RecordedSample } from '../../../animation/editing.ts';
import { showNotification } from '../../../state/notifications.ts';
import { getCurrentPreset, getScenePreset, setParameter, usePresetStore, useScene } from '../../../state/store.ts';
import { getCurrentDuration, usePlayhead } from './playhead.ts';

const INTERVAL_MILLISECONDS = 250;

/** Samples the preset every `INTERVAL_MILLISECONDS` while recording. Stopping converts the samples to keyframes. */
export function useRecorder(): [isRecording: boolean, setRecording: (isOn: boolean) => void] {
  const scene = useScene();
  const [isRecording, setRecording] = useState(false);

  useEffect(() => {
    if (!isRecording) return;
    const samples: RecordedSample[] = [];
    function recordSample(): void {
      if (samples.length < MAX_KEYFRAMES)
        samples.push({ time: performance.now() / 1000, preset: getScenePreset(scene) as Preset });
      if (getCurrentPreset().scene !== scene || samples.length === MAX_KEYFRAMES) setRecording(false);
    }
    recordSample();
    const timer = setInterval(recordSample, INTERVAL_MILLISECONDS);
    // In the capture phase and synchronously, so that the session's own listener then saves the keyframes.
    const stopRecording = (): void => flushSync(() => setRecording(false));
    addEventListener('pagehide', stopRecording, { capture: true });
    return () => {
      clearInterval(timer);
      removeEventListener('pagehide', stopRecording, { capture: true });
      recordSample();
      const keyframes = recordingToKeyframes(samples);
      if (keyframes.length === 0) return showNotification('Nothing moved, so the keyframes are as they were.');
      // A loop would squeeze the last segment of the flight, to return to its start.
      const animation = { ...getAnimation(getScenePreset(scene)), loop: undefined, keyframes };
      if (getCurrentPreset().scene !== scene) return storeInOtherScene(scene, animation);
      setParameter(['animation'], animation);
      usePlayhead.setState({ time: getCurrentDuration() });
    };
  }, [isRecording, scene]);

  return [isRecording, setRecording];
}

function storeInOtherScene(scene: Scene, animation: Animation): void {
  usePresetStore.setState({ parked: parsePreset({ ...getScenePreset(scene), animation }) });
  showNotification('The recording has ended. Its keyframes are in the scene that you left.');
}
