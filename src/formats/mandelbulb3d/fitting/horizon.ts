// Mandelbulb3D's background is a gradient of two colours, so it has no bright horizon. But a visible light of the cloud
// shape hides the background towards its centre, and a black one lights nothing. Two large ones, at the zenith and the
// nadir, leave a bright band between them.
import { mean, meanBy } from 'es-toolkit';
import type { Vec3Tuple } from '../../../formulas/3d/operations.ts';
import { getCameraBasis } from '../../../math/orientation.ts';
import { LIGHT_NAMES, type Light } from '../../../presets/mandelbox/lighting.ts';
import type { MandelboxPreset } from '../../../presets/preset.ts';
import type { ProbeSample } from '../../../shading/cpu-probe.ts';
import { lightsStruct } from '../layout.ts';
import { encodeGlowExtent } from '../light-constants.ts';
import { writeLight } from '../lights.ts';
import { ROW_EXPONENTS } from '../shading-constants.ts';
import { GLOW_SHAPES } from '../visible-lights.ts';

const ELEVATIONS = [90, -90];
/** The index in the file of the first of the two lights. */
export const FIRST_HORIZON_LIGHT = LIGHT_NAMES.length - ELEVATIONS.length;
/** A horizon is fitted if a gradient would leave the frame with at least this RMS error, in display values. */
const MIN_GRADIENT_ERROR = 0.02;

/** The mean squared error of the best line through the brightness of `samples`, against their row to `exponent`. */
function computeGradientError(samples: ProbeSample[], exponent: number): number {
  const [rows, levels] = [
    samples.map(({ screenPosition }) => (0.5 - screenPosition[1]) ** exponent),
    samples.map(({ colour }) => mean(colour)),
  ];
  const computeCovariance = (a: number[], b: number[]): number =>
    meanBy([...a.keys()], (index) => a[index]! * b[index]!) - mean(a) * mean(b);
  return computeCovariance(levels, levels) - computeCovariance(rows, levels) ** 2 / computeCovariance(rows, rows);
}

export function needsHorizon(samples: ProbeSample[]): boolean {
  const misses = samples.filter(({ segments }) => !segments[0]!.ray.isHit);
  const error = Math.min(...ROW_EXPONENTS.map((exponent) => computeGradientError(misses, exponent)));
  return (error * misses.length) / samples.length > MIN_GRADIENT_ERROR ** 2;
}

/** The world directions of the two lights. */
export function listHorizonDirections({ lighting, camera }: MandelboxPreset): Vec3Tuple[] {
  const { down } = getCameraBasis(camera.quaternion);
  if (!lighting.sky.followsCamera) down.set(0, -1, 0);
  return ELEVATIONS.map((elevation) => down.clone().multiplyScalar(-Math.sign(elevation)).toArray());
}

/** `extents` has the `GlowConstants.extent` of each light. One of extent 0 is not written. */
export function writeHorizon(file: Uint8Array, preset: MandelboxPreset, extents: number[]): void {
  const { sun, sky } = preset.lighting;
  for (const [offset, extent] of extents.entries()) {
    if (extent === 0) continue;
    const direction = { azimuth: 0, elevation: ELEVATIONS[offset]!, followsCamera: sky.followsCamera };
    const light: Light = { ...sun, ...direction, enabled: true, point: undefined, colour: '#000000' };
    const index = FIRST_HORIZON_LIGHT + offset;
    writeLight(file, index, light, preset);
    lightsStruct[index]!.set(file, { glowShape: GLOW_SHAPES.cloud, intensity: encodeGlowExtent(extent) });
  }
}
