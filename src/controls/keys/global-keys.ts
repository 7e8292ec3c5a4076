import type { KeyBindings } from './binding.ts';

export const globalKeys = {
  showMandelbrot: { keys: ['Digit2'], help: 'The 2D scene' },
  showMandelbox: { keys: ['Digit3'], help: 'The 3D scene' },
  home: { keys: ['KeyH'], help: 'Go to the home view' },
  mutate: { keys: ['Digit1'], help: 'Mutate: choose among 12 variations of the view' },
  saveView: { keys: ['KeyZ'], help: 'Save the view' },
  loadView: { keys: ['KeyX'], help: 'Load the saved view' },
  undo: { keys: ['Ctrl+KeyZ'], help: 'Undo' },
  redo: { keys: ['Ctrl+Shift+KeyZ', 'Ctrl+KeyY'], help: 'Redo' },
  hideControls: { keys: ['KeyG'], help: 'Hide everything but the image' },
  listKeys: { keys: ['?'], help: 'List the keys' },
} satisfies KeyBindings;
