import { MAX_HALF } from '../../math/scalars.ts';
import { packScanlines, type Channels } from '../../formats/image/exr.ts';
import type { MandelboxRenderer } from '../../renderers/mandelbox/renderer.ts';
import { copyComponent, type ChannelReader } from './channel-reader.ts';

/** Nearer the surface than this, depths approach the lower limit of f32, and are stored in a smaller unit. */
const MIN_WORLD_UNIT_DISTANCE = 1e-30;

/** The names of each texel's half-precision components. */
const HALF_CHANNELS = {
  colour: ['R', 'G', 'B'],
  albedoAndAlpha: ['albedo.R', 'albedo.G', 'albedo.B', 'A'],
  normalAndDepth: ['normal.X', 'normal.Y', 'normal.Z'],
};

const allocateChannels = (pixelCount: number): Channels =>
  Object.fromEntries([
    ['Z', new Float32Array(pixelCount)],
    ...Object.values(HALF_CHANNELS)
      .flat()
      .map((name) => [name, new Float16Array(pixelCount)]),
  ]);

const getDepthUnit = (viewUnit: number): number =>
  viewUnit < MIN_WORLD_UNIT_DISTANCE ? Number(`1e${Math.floor(Math.log10(viewUnit))}`) : 1;

export function create3DChannelReader(renderer: MandelboxRenderer): ChannelReader {
  let depthUnit = 1;
  return {
    layout: allocateChannels(0),
    async readScanlines(signal) {
      const tile = renderer.framebuffer.size;
      const texels = { colour: await renderer.readLinearColour(), ...(await renderer.readSurface(signal)) };
      depthUnit = getDepthUnit(texels.unit);
      const row = allocateChannels(tile.width);
      // `set` converts a whole array to f16 several times as fast as a loop does.
      const values = new Float32Array(tile.width);
      return packScanlines(tile, row, (y) => {
        for (const [pass, names] of Object.entries(HALF_CHANNELS)) {
          for (const [component, name] of names.entries()) {
            copyComponent(values, texels[pass as keyof typeof HALF_CHANNELS], y, component, MAX_HALF);
            row[name]!.set(values);
          }
        }
        copyComponent(values, texels.normalAndDepth, y, 3);
        for (let x = 0; x < tile.width; x++)
          row.Z![x] = values[x]! < 0 ? Infinity : (values[x]! * texels.unit) / depthUnit;
      });
    },
    getAttributes: () => ({ depthUnit }),
  };
}
