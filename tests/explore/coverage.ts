import { mean, range } from 'es-toolkit';
import { CpuMarcher } from '../../src/camera/raycast.ts';
import { compileEstimator } from '../../src/formulas/3d/js/estimator.ts';

const FRAME = { width: 640, height: 360 };
const [COLUMN_COUNT, ROW_COUNT] = [24, 14];

/** Whether each ray of a grid over a 16:9 frame hits a surface from outside, marched in f64. */
export function castRayGrid(preset) {
  const marcher = new CpuMarcher(preset, FRAME, FRAME, compileEstimator);
  return range(ROW_COUNT).map((row) =>
    range(COLUMN_COUNT).map((column) => {
      const x = (((column + 0.5) / COLUMN_COUNT - 0.5) * FRAME.width) / FRAME.height;
      const { isHit, depth } = marcher.castRay([x, 0.5 - (row + 0.5) / ROW_COUNT]);
      return isHit && depth > 0;
    }),
  );
}

export const measureCoverage = (preset) => mean(castRayGrid(preset).flat().map(Number));
