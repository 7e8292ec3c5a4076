import type { Vector2 } from '../math/matrix2.ts';

const PLASTIC_NUMBER = 1.324717957244746;

/**
 * Returns a sample's offset from the pixel centre, within ±½, from the R2 low-discrepancy sequence. Sample 0 is (0, 0).
 */
export function getSampleJitter(sampleIndex: number): Vector2 {
  return [((0.5 + sampleIndex / PLASTIC_NUMBER) % 1) - 0.5, ((0.5 + sampleIndex / PLASTIC_NUMBER ** 2) % 1) - 0.5];
}
