import { create } from 'zustand';
import { getAnimation, getDuration, type Keyframe } from '../../../presets/animation.ts';
import { ensureInitialKeyframe, roundToMilliseconds } from '../../../animation/editing.ts';
import { createAnimationSampler } from '../../../animation/sampler.ts';
import { createPresetTrack } from '../../../animation/preset-track.ts';
import type { Track } from '../../../animation/track.ts';
import type { Preset } from '../../../presets/preset.ts';
import { setPreview } from '../../../state/canvas.ts';
import { getAnimatedPreset } from '../../../state/exported-preset.ts';
import { getCurrentPreset, setPreset, setParameter, usePresetStore } from '../../../state/store.ts';

interface Playhead {
  time: number;
  isPlaying: boolean;
  /** The lane whose key at `time` is selected. Without one, the whole keyframe is. */
  laneId?: string;
}

export const usePlayhead = create<Playhead>(() => ({ time: 0, isPlaying: false }));

// A time in one animation means nothing in the other scene, or once a view without keyframes is opened.
usePresetStore.subscribe(({ preset }, { preset: previous }) => {
  if (preset.scene !== previous.scene || (previous.animation && !preset.animation)) usePlayhead.setState({ time: 0 });
});

const previewTracks = new WeakMap<Preset, Track<Preset>>();

export const getCurrentDuration = (): number => getDuration(getAnimation(getCurrentPreset()));

export const setKeyframes = (keyframes: Keyframe[], undoGroup?: string): boolean =>
  setParameter(['animation', 'keyframes'], keyframes, undoGroup);

/** Each frame keeps the cycling speed, so that a preset exported during playback is complete. */
function createPreviewTrack(preset: Preset): Track<Preset> {
  const getFrame = createAnimationSampler(preset);
  return (time) => {
    const frame = getFrame(time);
    if (frame.scene !== 'mandelbrot' || preset.scene !== 'mandelbrot') return frame;
    return { ...frame, look: { ...frame.look, cycling: preset.look.cycling } };
  };
}

/** Displays the animation at `time`, in seconds, without changing the preset. */
export function previewTime(time: number): void {
  const getFrame = previewTracks.getOrInsertComputed(getCurrentPreset(), () => createPreviewTrack(getAnimatedPreset()));
  usePlayhead.setState({ time });
  setPreview(getFrame(time));
}

export function endPreview(): void {
  usePlayhead.setState({ isPlaying: false });
  setPreview(undefined);
}

/** Makes the animation's state at `time` the current preset, so that it can be edited. */
export function seekTo(time: number, undoGroup?: string, preset: Preset = getAnimatedPreset()): void {
  const animation = { ...getAnimation(preset), keyframes: ensureInitialKeyframe(preset) };
  endPreview();
  usePlayhead.setState({ time });
  if (animation.keyframes.length > 0) setPreset({ ...createPresetTrack(preset)(time), animation }, undoGroup);
}

export const pausePlayback = (): void => seekTo(roundToMilliseconds(usePlayhead.getState().time));

export function togglePlaying(): void {
  const { time, isPlaying } = usePlayhead.getState();
  if (isPlaying) pausePlayback();
  else if (getCurrentDuration() > 0)
    usePlayhead.setState({ isPlaying: true, time: time < getCurrentDuration() ? time : 0 });
}

/** Advances the playhead by `seconds`. A loop starts again, and any other animation stops on its last frame. */
export function advancePlayback(seconds: number): void {
  const [time, duration] = [usePlayhead.getState().time + seconds, getCurrentDuration()];
  if (time < duration || getAnimation(getCurrentPreset()).loop) previewTime(time % duration);
  else seekTo(duration);
}
