import type { Vector2 } from '../../../math/matrix2.ts';
import { PixelStatus, readResult } from '../../../materials/mandelbrot/result.ts';
import type { PixelResult } from '../readback.ts';
import type { ExactEngine, ExactJob } from './engine.ts';

export interface VerificationJob extends Omit<ExactJob, 'points'> {
  /** Reads the image's results at the centres of `pixels`. */
  readPixelResults(pixels: Vector2[]): Promise<PixelResult[]>;
}

export interface VerificationResult {
  sampled: number;
  /** The sampled pixels whose count is the same 0.001 pixels away. Only these have a well-defined expected value. */
  stable: number;
  /** The stable pixels that match the exact engine. */
  agreeing: number;
}

const SAMPLE_GRID = { columns: 16, rows: 12 };
const SUBPIXEL_OFFSETS: Vector2[] = [
  [0, 0],
  [1e-3, 0],
  [-1e-3, 0],
  [0, 1e-3],
  [0, -1e-3],
];

/** Compares a grid of the image's pixels with the exact engine. */
export async function verifyImage(
  engine: ExactEngine,
  { readPixelResults, ...job }: VerificationJob,
): Promise<VerificationResult> {
  const getGridCoordinates = (length: number, maxCount: number): number[] => [
    ...new Set(Array.from({ length: maxCount }, (_, index) => Math.floor(((index + 0.5) * length) / maxCount))),
  ];
  const columns = getGridCoordinates(job.frame.width, SAMPLE_GRID.columns);
  const pixels = getGridCoordinates(job.frame.height, SAMPLE_GRID.rows).flatMap((y) =>
    columns.map((x): Vector2 => [x, y]),
  );
  const actual = await readPixelResults(pixels);
  const points = pixels.flatMap(([x, y]) =>
    SUBPIXEL_OFFSETS.flatMap(([right, down]) => [x + 0.5 + right, y + 0.5 + down]),
  );
  const words = await engine.iterate({ ...job, points: Float32Array.from(points) });

  const matches = actual.flatMap((result, pixel) => {
    const [expected, ...neighbours] = SUBPIXEL_OFFSETS.map((_, offsetIndex) =>
      readResult(words, pixel * SUBPIXEL_OFFSETS.length + offsetIndex),
    );
    const isStable = neighbours.every(({ status, count }) => status === expected!.status && count === expected!.count);
    return isStable ? [isMatch(result, expected!)] : [];
  });
  return { sampled: pixels.length, stable: matches.length, agreeing: matches.filter(Boolean).length };
}

/** The smooth count changes by about 1 / distance per pixel, so the tolerance is a position error of 0.01 pixels. */
function isMatch(actual: PixelResult, expected: PixelResult): boolean {
  if (expected.status !== PixelStatus.escaped)
    return actual.status === PixelStatus.interior || actual.status === expected.status;
  const error = Math.abs(actual.count + actual.fraction - expected.count - expected.fraction);
  return actual.status === PixelStatus.escaped && error <= Math.min(1, 0.01 + 0.01 / expected.distance);
}
