import { readJson, type PresetInput } from '../fixtures.ts';

/** One piece of work that the page, the command and the library can each do. */
export type Task = { preset: PresetInput } & (
  | { kind: 'image'; format: 'png' | 'exr' }
  | { kind: 'frames' }
  | { kind: 'mesh'; resolution: number }
  | { kind: 'variations'; count: number }
);

/** `scale` multiplies the usual amount of work: pixels, samples, frames, cells or variations. */
type TaskFactory = (scale: number) => Task;

const LOOP_FRAME_COUNT = 30;
const LOOP_OSCILLATOR = { shape: 'sine', period: 1, amplitude: 0.05, phase: 0 };

/** A gallery view's name, or a preset. */
type View = string | PresetInput;

/** These need few iterations and rays, so that a software GPU can render them at full size. */
const SIMPLE_3D = { version: 1, scene: 'mandelbox', formulas: [{ id: 'menger' }], iterations: 2, shading: 'headlight' };
const SIMPLE_PATHS = { ...SIMPLE_3D, shading: 'path-traced', pathTracing: { bounces: 1, denoise: false } };

/** Returns `view` with an image of `scale` times the pixels of 1920 × 1080. */
function readView(view: View, scale: number, samples: number): PresetInput {
  const [width, height] = [1920, 1080].map((length) => 2 * Math.round((length * Math.sqrt(scale)) / 2));
  const preset =
    typeof view === 'string'
      ? readJson<PresetInput>(new URL(`../../public/gallery/${view}.json`, import.meta.url))
      : view;
  return { ...preset, image: { width, height }, samples };
}

const defineImage =
  (view: View, format: 'png' | 'exr', samples: number): TaskFactory =>
  (scale) => ({ kind: 'image', format, preset: readView(view, scale, samples) });

const defineBlurredLoop =
  (view: View, samples: number): TaskFactory =>
  (scale) => {
    const animation = {
      fps: LOOP_FRAME_COUNT,
      loop: true,
      shutter: 180,
      keyframes: [{ time: scale }],
      oscillators: { 'formulas.0.scale': LOOP_OSCILLATOR },
    };
    return { kind: 'frames', preset: { ...readView(view, 1 / 9, samples), animation } };
  };

export const FEATURES: Record<string, TaskFactory> = {
  '2d-hybrid-stripes': defineImage('hybrid-flames', 'png', 4),
  '2d-exr': defineImage('winter-garland', 'exr', 4),
  '3d-hybrid': defineImage('sky-temple', 'png', 4),
  '3d-exr': defineImage('kleinian-necklace', 'exr', 4),
  'path-tracing': defineImage('porcelain-bulb', 'png', 16),
  'blurred-loop': defineBlurredLoop('menger-hall', 4),
  mesh: (scale) => ({
    kind: 'mesh',
    preset: readView('ember-bulb', 1, 1),
    resolution: Math.round(256 * Math.cbrt(scale)),
  }),
  variations: (scale) => ({ kind: 'variations', preset: readView('geode', 1, 1), count: Math.round(12 * scale) }),
  'simple-3d-exr': defineImage(SIMPLE_3D, 'exr', 1),
  'simple-path-tracing': defineImage(SIMPLE_PATHS, 'png', 1),
  'simple-loop': defineBlurredLoop(SIMPLE_3D, 2),
};
