import { createPreset, type MandelboxPreset } from '../preset.ts';
import { createLookAt } from '../../math/orientation.ts';

const EYE = [6.75, 3.9, 4.9] as const;

/** The 3D scene's initial view: along a face of the default Mandelbox, next to one of its circular features. */
export const initialMandelboxPreset: MandelboxPreset = createPreset('mandelbox', {
  camera: { position: EYE, quaternion: createLookAt(EYE, [5.2, 4.15, 2.9]) },
});
