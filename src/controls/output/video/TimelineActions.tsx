import { Circle, DiamondMinus, DiamondPlus, Paintbrush, RefreshCw, Repeat, Rotate3d, Video } from 'lucide-react';
import type { ReactNode } from 'react';
import { insertKeyframe, keepCameraTracks, roundToMilliseconds, scaleKeyframes } from '../../../animation/editing.ts';
import { enableLoop } from '../../../animation/loop.ts';
import { createTurntable } from '../../../animation/turntable.ts';
import { validate } from '../../../parameters/validate.ts';
import { durationSchema, getAnimation, getDuration, type Animation } from '../../../presets/animation.ts';
import { hasWebGpu, useCanvasStore } from '../../../state/canvas.ts';
import { getCurrentPreset, getScenePreset, setParameter, useScene } from '../../../state/store.ts';
import { useKeyPress } from '../../keys/use-keys.ts';
import { getUp } from '../../mandelbox/camera-controller.ts';
import { Button } from '../../ui/Button.tsx';
import { NumberField } from '../../ui/NumberField.tsx';
import { EndlessZoomButton } from './EndlessZoomButton.tsx';
import { deleteKey, findKey, useLanes } from './key-edits.ts';
import { PlayButton } from './PlayButton.tsx';
import { setKeyframes, usePlayhead } from './playhead.ts';
import { useRecorder } from './use-recorder.ts';
import { ZoomFromHomeButton } from './ZoomFromHomeButton.tsx';

/** The interval between the last keyframe and an appended one. */
const NEW_SEGMENT_SECONDS = 3;

function setKeyframeAt(time: number): void {
  if (setKeyframes(insertKeyframe(getCurrentPreset(), time))) usePlayhead.setState({ time, laneId: undefined });
}

function addTurntable(): void {
  setParameter(['animation'], createTurntable(getScenePreset('mandelbox'), getUp()));
  usePlayhead.setState({ time: 0 });
}

function toggleLoop(): void {
  const preset = getCurrentPreset();
  if (getAnimation(preset).loop) setParameter(['animation', 'loop'], undefined);
  else setParameter(['animation'], enableLoop(preset));
}

export function TimelineActions({ animation, onExport }: { animation: Animation; onExport(): void }): ReactNode {
  const { keyframes, loop = false } = animation;
  const duration = getDuration(animation);
  const { time, isPlaying, laneId } = usePlayhead();
  const [isRecording, setRecording] = useRecorder();
  const canExport = useCanvasStore(hasWebGpu);
  const scene = useScene();
  const isOnKeyframe = !isPlaying && keyframes.some((keyframe) => keyframe.time === time);
  const selectedLaneId = findKey(useLanes(), laneId, time) && laneId;
  const addKeyframe = (): void =>
    setKeyframeAt(roundToMilliseconds(isOnKeyframe ? duration + NEW_SEGMENT_SECONDS : time));

  function deleteSelection(): void {
    if (isOnKeyframe) deleteKey(selectedLaneId, time);
  }

  function scaleDuration(seconds: number): void {
    setKeyframes(scaleKeyframes(keyframes, validate(durationSchema, seconds)));
    usePlayhead.setState({ time: roundToMilliseconds((time * seconds) / duration) });
  }

  useKeyPress('addKeyframe', addKeyframe);
  useKeyPress('deleteKey', deleteSelection);

  return (
    <div className="row timeline-actions">
      <PlayButton disabled={duration === 0} />
      <span className="row text-muted timeline-clock">
        {time.toFixed(1)} /
        <NumberField
          aria-label="Length in seconds"
          value={duration}
          disabled={duration === 0}
          onCommit={scaleDuration}
        />
        s
      </span>
      <Button label="Loop" icon={Repeat} variant="icon" isOn={loop} disabled={duration === 0} onClick={toggleLoop} />
      <Button label="Add keyframe" icon={DiamondPlus} shortcut="addKeyframe" onClick={addKeyframe} />
      <Button
        label="Replace this keyframe with the view"
        icon={RefreshCw}
        variant="icon"
        disabled={!isOnKeyframe}
        onClick={() => setKeyframeAt(time)}
      />
      <Button
        label={selectedLaneId ? 'Delete this key' : 'Delete this keyframe'}
        icon={DiamondMinus}
        variant="icon"
        disabled={!isOnKeyframe}
        onClick={deleteSelection}
      />
      <Button
        label="Keep only the path, and give the whole animation the current colouring"
        icon={Paintbrush}
        variant="icon"
        disabled={keyframes.length === 0}
        onClick={() => setKeyframes(keepCameraTracks(keyframes))}
      />
      <ZoomFromHomeButton />
      {scene === 'mandelbox' ? (
        <Button label="Turntable" icon={Rotate3d} onClick={addTurntable} />
      ) : (
        <EndlessZoomButton />
      )}
      <Button
        label={isRecording ? 'Stop recording' : 'Record my flight'}
        icon={Circle}
        isOn={isRecording}
        onClick={() => setRecording(!isRecording)}
      />
      <Button
        label={canExport ? 'Export video' : 'Export video (needs WebGPU)'}
        icon={Video}
        disabled={duration === 0 || !canExport}
        onClick={onExport}
      />
    </div>
  );
}
