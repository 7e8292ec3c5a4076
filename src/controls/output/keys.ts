import type { KeyBindings } from '../keys/binding.ts';

export const outputKeys = {
  screenshot: { keys: ['KeyF'], help: 'Save a screenshot' },
  addKeyframe: { keys: ['BracketRight'], help: 'In the timeline: add the view as a keyframe' },
  deleteKey: { keys: ['Delete'], help: 'In the timeline: delete the key at the playhead' },
  play: { keys: ['BracketLeft'], help: 'In the timeline: play or pause' },
} satisfies KeyBindings;
