import { isEqual } from 'es-toolkit';
import { texture, vec2 } from 'three/tsl';
import { DataTexture, HalfFloatType, LinearFilter, RepeatWrapping, RGBAFormat, type Node } from 'three/webgpu';
import type { Palette } from '../../presets/palette.ts';
import { samplePalette } from '../../presets/sample-palette.ts';

const TEXEL_COUNT = 2048;

/** A palette as a one-row RGBA16F lookup texture, used by both scenes. */
export class PaletteLookup {
  private readonly texels = new Float16Array(4 * TEXEL_COUNT);
  private readonly texture = new DataTexture(
    new Uint16Array(this.texels.buffer),
    TEXEL_COUNT,
    1,
    RGBAFormat,
    HalfFloatType,
  );
  private palette?: Palette;

  constructor() {
    Object.assign(this.texture, { wrapS: RepeatWrapping, minFilter: LinearFilter, magFilter: LinearFilter });
  }

  set(palette: Palette): void {
    if (isEqual(palette, this.palette)) return;
    this.palette = palette;
    this.texels.set(samplePalette(palette, TEXEL_COUNT));
    this.texture.needsUpdate = true;
  }

  /** Returns linear RGB. The palette has period 1 in `position`. */
  sampleColour(position: Node<'float'>): Node<'vec3'> {
    return texture(this.texture, vec2(position.fract().add(0.5 / TEXEL_COUNT), 0.5), 0).rgb;
  }

  dispose(): void {
    this.texture.dispose();
  }
}
