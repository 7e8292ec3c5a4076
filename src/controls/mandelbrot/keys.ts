import { scopeToScene } from '../keys/binding.ts';

export const mandelbrotKeys = scopeToScene('mandelbrot', {
  panLeft: { keys: ['ArrowLeft'], help: 'Move left' },
  panRight: { keys: ['ArrowRight'], help: 'Move right' },
  panUp: { keys: ['ArrowUp'], help: 'Move up' },
  panDown: { keys: ['ArrowDown'], help: 'Move down' },
  zoomIn: { keys: ['Equal', 'NumpadAdd'], help: 'Zoom in' },
  zoomOut: { keys: ['Minus', 'NumpadSubtract'], help: 'Zoom out' },
});
