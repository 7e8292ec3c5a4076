import type { Vector2 } from '../../math/matrix2.ts';
import { getResultIndex } from '../../materials/mandelbrot/sample-grid.ts';
import { PixelStatus, readResult } from '../../materials/mandelbrot/result.ts';
import type { IterationBuffer } from './iteration-buffer.ts';

export type PixelResult = ReturnType<typeof readResult>;

/** Reads the results at `pixels`, whose origin is the tile's top left. */
export async function readPixelResults({ results, view }: IterationBuffer, pixels: Vector2[]): Promise<PixelResult[]> {
  const indices = pixels.map(([x, y]) => getResultIndex(view!.tile, x, y));
  const firstIndex = indices.reduce((a, b) => Math.min(a, b));
  const lastIndex = indices.reduce((a, b) => Math.max(a, b));
  const words = new Uint32Array(await results.read(lastIndex - firstIndex + 1, firstIndex));
  return indices.map((index) => readResult(words, index - firstIndex));
}

/** Returns the result of a pixel, whose origin is the tile's top left. */
export type ResultGetter = (x: number, y: number) => PixelResult;

export async function readTileResults({ results, view }: IterationBuffer): Promise<ResultGetter> {
  const { tile } = view!;
  const words = new Uint32Array(await results.read());
  return (x, y) => readResult(words, getResultIndex(tile, x, y));
}

/** Reads the arrays that `--raw` writes. A pixel that did not escape is −1 in each. */
export async function readRaw(buffer: IterationBuffer): Promise<Record<string, Float64Array>> {
  const { tile, preset } = buffer.view!;
  const createArray = (): Float64Array => new Float64Array(tile.width * tile.height).fill(-1);
  const values = preset.orbitStatistic && new Float32Array(await buffer.statistics.values.read());
  const statistic = values && createArray();
  const raw = { iterations: createArray(), smooth: createArray(), distance: createArray() };
  const getResult = await readTileResults(buffer);
  for (let y = 0, index = 0; y < tile.height; y++) {
    for (let x = 0; x < tile.width; x++, index++) {
      const { status, count, fraction, distance } = getResult(x, y);
      if (status !== PixelStatus.escaped) continue;
      raw.iterations[index] = count;
      raw.smooth[index] = count + fraction;
      raw.distance[index] = distance;
      if (statistic) statistic[index] = values[4 * getResultIndex(tile, x, y) + 3]!;
    }
  }
  return statistic ? { ...raw, statistic } : raw;
}
