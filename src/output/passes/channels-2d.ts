// The channels of Fraktaler 3's EXR files, which Kalles Fraktaler and zoomasm read too.
import { packScanlines } from '../../formats/image/exr.ts';
import type { Raster } from '../../formats/image/pixels.ts';
import { PixelStatus } from '../../materials/mandelbrot/result.ts';
import type { MandelbrotRenderer } from '../../renderers/mandelbrot/renderer.ts';
import { copyComponent, type ChannelReader } from './channel-reader.ts';

/** Added to each count in `N`, so that 0 can mean "not computed". */
const ITERATION_BIAS = 1024;
const INTERIOR_COUNT = 0xff_ff_ff_ff;

const FLOAT_CHANNELS = ['R', 'G', 'B', 'NF', 'T', 'DEX', 'DEY'] as const;
type Channels2D = Record<(typeof FLOAT_CHANNELS)[number], Float32Array> & { N: Uint32Array };

const allocateChannels = (pixelCount: number): Channels2D =>
  Object.fromEntries([
    ['N', new Uint32Array(pixelCount)],
    ...FLOAT_CHANNELS.map((name) => [name, new Float32Array(pixelCount)]),
  ]);

async function readScanlines(renderer: MandelbrotRenderer): Promise<Raster> {
  const tile = renderer.framebuffer.size;
  const colours = await renderer.framebuffer.read();
  const getResult = await renderer.readTileResults();
  const row = allocateChannels(tile.width);
  return packScanlines(tile, row, (y) => {
    for (const [component, target] of [row.R, row.G, row.B].entries()) copyComponent(target, colours, y, component);
    row.N.fill(INTERIOR_COUNT);
    for (const target of [row.NF, row.T, row.DEX, row.DEY]) target.fill(0);
    for (let x = 0; x < tile.width; x++) {
      const { status, count, fraction, distance, escapeAngle, normalAngle } = getResult(x, y);
      if (status !== PixelStatus.escaped) continue;
      row.N[x] = ITERATION_BIAS + count;
      row.NF[x] = fraction;
      row.T[x] = escapeAngle;
      // The complex number |z|·ln|z| / g has the opposite argument to the gradient g.
      row.DEX[x] = distance * Math.cos(2 * Math.PI * normalAngle);
      row.DEY[x] = -distance * Math.sin(2 * Math.PI * normalAngle);
    }
  });
}

export function create2DChannelReader(renderer: MandelbrotRenderer): ChannelReader {
  let limit = 0;
  return {
    layout: allocateChannels(0),
    readScanlines() {
      limit = renderer.limit;
      return readScanlines(renderer);
    },
    getAttributes: () => ({ Iterations: BigInt(limit), IterationsBias: BigInt(ITERATION_BIAS) }),
  };
}
