// Binds Mandelbulb3D's background image and light maps to a texture and uniforms.
import { decodeImportedFile } from '../../../../formats/mandelbulb3d/imported-lighting.ts';
import {
  computeLightingMaps,
  LightingMapSampler,
  type LightingMapConstants,
} from '../../../../formats/mandelbulb3d/lighting-maps.ts';
import { createAtlas, type MapImage } from '../../../../formulas/3d/maps/map-images.ts';
import type { MandelboxPreset } from '../../../../presets/preset.ts';
import { createMapTexture, type MapTexture } from '../../fields/map-texture.ts';
import { bindUniforms, tslOperations } from '../../fields/tsl-operations.ts';

/** For presets that have the same keys in `maps`, of which at least one is `background` or a light map's. */
export class LightingMaps {
  readonly sampler: LightingMapSampler;
  private readonly constants: ReturnType<typeof bindUniforms<LightingMapConstants>>;
  private readonly texture: MapTexture;
  private images: MapImage[];

  constructor(preset: MandelboxPreset) {
    const { images, constants } = computeLightingMaps(decodeImportedFile(preset.mandelbulb3d!), preset);
    this.images = images;
    this.constants = bindUniforms(constants);
    this.texture = createMapTexture(createAtlas([...images.keys()], images));
    this.sampler = new LightingMapSampler(tslOperations, this.constants.nodes, this.texture.sampler);
  }

  set(preset: MandelboxPreset, file: Uint8Array): void {
    const { images, constants } = computeLightingMaps(file, preset);
    this.constants.set(constants);
    if (images.every((image, index) => image === this.images[index])) return;
    this.images = images;
    this.texture.set(createAtlas([...images.keys()], images));
  }

  dispose(): void {
    this.texture.dispose();
  }
}
