import { scopeToScene } from '../../keys/binding.ts';

export const toolKeys = scopeToScene('mandelbrot', {
  autoZoom: { keys: ['Space'], help: 'Zoom steadily towards the cursor, or stop' },
  findMinibrot: { keys: ['KeyT'], help: 'Find the minibrot near the cursor' },
  julia: { keys: ['KeyJ'], help: 'Open the Julia set under the cursor, or return' },
  nextFormula: { keys: ['KeyY'], help: 'Next formula' },
  nextPalette: { keys: ['KeyC'], help: 'Next palette' },
  smooth: { keys: ['KeyU'], help: 'Smooth or banded' },
  antiAliasing: { keys: ['KeyI'], help: 'Anti-aliasing on or off' },
});
