import type { Scene } from '../presets/preset.ts';
import { createPersisted } from './persisted.ts';

/** Per-device settings, which are not part of a preset. */
interface Settings {
  /** Rendered pixels per device pixel, along each axis. */
  resolution: number;
  /** If undefined, the panel is open when the viewport is large enough. */
  isPanelOpen?: boolean;
  /** Keyed by the dotted path of the section. */
  openSections: Record<string, boolean>;
  /** Whether the user has navigated in each scene, which hides its hint. */
  hasMovedIn: Partial<Record<Scene, boolean>>;
}

const defaults: Settings = { resolution: 1, openSections: { view: true }, hasMovedIn: {} };

export const useSettings = createPersisted('settings', defaults);
