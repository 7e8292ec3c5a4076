import { range } from 'es-toolkit';
import type { Random } from '../../math/random.ts';
import { parsePreset, type Preset } from '../../presets/preset.ts';
import type { SurfaceImage } from '../../renderers/probes/gpu-prober.ts';
import type { SearchRequest } from '../search-request.ts';
import { selectDiverse, type Scored } from '../selection.ts';
import { mutateAppearance2D } from './appearance-2d.ts';
import { mutateAppearance3D } from './appearance-3d.ts';
import { scoreImage } from './image-score.ts';
import type { MutationSettings } from './settings.ts';

type AppearanceRequest = SearchRequest & { settings: MutationSettings };

const SCORING_HEIGHT = 45;

/** Chooses the colouring and the lighting of a series of siblings, so that each differs from the earlier ones. */
export class AppearanceSelector {
  private readonly siblings: Scored[] = [];
  private readonly request: AppearanceRequest;
  private readonly random: Random;

  constructor(request: AppearanceRequest, random: Random) {
    this.request = request;
    this.random = random;
  }

  /** Returns the best of a few mutations of `preset`. `image` is its probe, if its shape and camera are new. */
  async select(preset: Preset, image?: SurfaceImage): Promise<Preset> {
    const { settings, effort } = this.request;
    const variants = range(effort.appearanceCount).map(() =>
      preset.scene === 'mandelbox'
        ? mutateAppearance3D(preset, settings, this.random, image)
        : mutateAppearance2D(preset, settings, this.random),
    );
    const scored = variants.length > 1 ? await Promise.all(variants.map((variant) => this.scoreVariant(variant))) : [];
    const best = selectDiverse(scored, 1, this.siblings);
    this.siblings.push(...best);
    return parsePreset(best[0]?.variant ?? variants[0]);
  }

  private async scoreVariant(variant: Preset): Promise<Scored & { variant: Preset }> {
    const { aspect, thumbnails, signal } = this.request;
    const size = { width: Math.ceil(SCORING_HEIGHT * aspect), height: SCORING_HEIGHT };
    return { variant, ...scoreImage(await thumbnails.render(variant, size, signal, 1)) };
  }
}
