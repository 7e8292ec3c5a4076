import type { Scene } from '../../presets/preset.ts';
import { mandelboxKeys } from '../mandelbox/keys.ts';
import { mandelbrotKeys } from '../mandelbrot/keys.ts';
import { toolKeys } from '../mandelbrot/tools/keys.ts';
import { outputKeys } from '../output/keys.ts';
import type { KeyBinding } from './binding.ts';
import { globalKeys } from './global-keys.ts';

/** Every key binding. The key handlers and the key list dialog both read this table. */
const keymap = { ...mandelbrotKeys, ...toolKeys, ...mandelboxKeys, ...outputKeys, ...globalKeys };

export type Action = keyof typeof keymap;

export function getBindings(scene: Scene): (KeyBinding & { name: Action })[] {
  return Object.entries<KeyBinding>(keymap)
    .map(([name, binding]) => ({ ...binding, name: name as Action }))
    .filter((binding) => (binding.scene ?? scene) === scene);
}

const KEY_LABELS: Record<string, string> = {
  ArrowLeft: '←',
  ArrowRight: '→',
  ArrowUp: '↑',
  ArrowDown: '↓',
  Equal: '+',
  Minus: '−',
  Comma: ',',
  Period: '.',
  BracketLeft: '[',
  BracketRight: ']',
};

/** Returns the display label of the first key that is bound to `action`. */
export function getKeyLabel(action: Action): string {
  const [key = ''] = keymap[action].keys;
  return KEY_LABELS[key] ?? key.replace(/Key|Digit/, '');
}
