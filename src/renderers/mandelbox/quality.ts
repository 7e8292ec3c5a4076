import { clamp } from 'es-toolkit';
import type { EffectLevel } from '../../materials/mandelbox/shading/ray-shading.ts';
import type { Size } from '../../math/geometry.ts';
import { getLightLayout, hasReflections } from '../../presets/mandelbox/lighting.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';

/** The quality of a preview frame, rendered while the view changes. */
export interface Quality {
  effects: EffectLevel;
  /** The fraction of the canvas's width and height. */
  scale: number;
  /** If present, the frame is accumulated with the previous ones in an image of this scale. */
  reprojectedScale?: number;
}

export const BEST_QUALITY: Quality = { effects: 'all', scale: 1 };
const SCALES = Array.from({ length: 24 }, (_, level) => 2 ** (-level / 4));
const MIN_PREVIEW_HEIGHT = 40;

/** In descending order: effects are disabled first, then the resolution decreases. */
const QUALITY_LEVELS: Quality[] = [
  BEST_QUALITY,
  { effects: 'occlusion', scale: 1 },
  ...SCALES.map((scale): Quality => ({ effects: 'none', scale })),
];

/** Reprojection recovers up to this multiple of the samples' resolution. */
const UPSAMPLING_FACTOR = 3;
/** The work per output pixel, relative to a ray with headlight shading. */
const REPROJECTION_WORK = 0.08;
/** Reprojected frames of fewer rows have no effects. */
const MIN_HEIGHT_WITH_EFFECTS = 90;

/** Hysteresis: a higher level is selected only if this multiple of its work fits the budget. */
const HEADROOM = 1.25;

/** Returns the work per pixel, relative to headlight shading. */
export function getWorkPerPixel(preset: MandelboxPreset, effects: EffectLevel): number {
  const { shading, lighting } = preset;
  if (shading === 'headlight') return 1;
  const occlusion = effects !== 'none' && lighting.occlusion.enabled ? 0.5 : 0;
  const shadowCount = getLightLayout(lighting).filter(({ castsShadows }) => castsShadows).length;
  const rays =
    effects === 'all' ? 2 * shadowCount * Number(lighting.shadows.enabled) + 2 * Number(lighting.glow.enabled) : 0;
  const hitCount = effects === 'all' && hasReflections(preset) ? 1 + lighting.reflections.bounces : 1;
  return (1.2 + occlusion + rays) * hitCount;
}

export function scaleFrame({ width, height }: Size, scale: number): Size {
  const clampedScale = clamp(MIN_PREVIEW_HEIGHT / height, scale, 1);
  return { width: Math.ceil(width * clampedScale), height: Math.ceil(height * clampedScale) };
}

export function getReprojectionWork({ width, height }: Size, { reprojectedScale = 0 }: Quality): number {
  return width * height * reprojectedScale ** 2 * REPROJECTION_WORK;
}

/** In descending order. The resolution decreases first, because reprojection recovers it. */
function listReprojectedLevels({ height }: Size): Quality[] {
  const listLevels = (effects: EffectLevel, minHeight: number): Quality[] =>
    SCALES.filter((scale) => scale * height >= minHeight).map((scale) => ({
      effects,
      scale,
      reprojectedScale: Math.min(1, UPSAMPLING_FACTOR * scale),
    }));
  return [
    BEST_QUALITY,
    ...listLevels('all', MIN_HEIGHT_WITH_EFFECTS),
    ...listLevels('none', Math.min(height, MIN_PREVIEW_HEIGHT)),
  ];
}

/** The best quality whose work is within the budget. */
export function chooseQuality(
  preset: MandelboxPreset,
  frame: Size,
  budget: number,
  currentQuality: Quality,
  canReproject = false,
): Quality {
  const getWork = (quality: Quality): number =>
    frame.width * frame.height * quality.scale ** 2 * getWorkPerPixel(preset, quality.effects) +
    getReprojectionWork(frame, quality);
  const currentWork = getWork(currentQuality);
  const isWithinBudget = (work: number): boolean => work * (work > currentWork ? HEADROOM : 1) <= budget;
  const levels = canReproject ? listReprojectedLevels(frame) : QUALITY_LEVELS;
  return levels.find((quality) => isWithinBudget(getWork(quality))) ?? levels.at(-1)!;
}
