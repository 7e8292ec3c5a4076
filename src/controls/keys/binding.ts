import type { Scene } from '../../presets/preset.ts';

export interface KeyBinding {
  /** Each is a `KeyboardEvent.code` such as `KeyW`, a chord such as `Ctrl+Shift+KeyZ` (Cmd counts as Ctrl), or `?`. */
  keys: string[];
  /** The description in the key list dialog. */
  help: string;
  /** If absent, the binding is active in every scene. */
  scene?: Scene;
}

/** By action name. */
export type KeyBindings = Record<string, KeyBinding>;

/** Returns `bindings` with each one restricted to `scene`. */
export function scopeToScene<Bindings extends KeyBindings>(scene: Scene, bindings: Bindings): Bindings {
  return Object.fromEntries(Object.entries(bindings).map(([name, binding]) => [name, { ...binding, scene }])) as never;
}
