// The path tracer's tone curves on the CPU, from their published equations. Colours are linear sRGB.
import { clamp } from 'es-toolkit';
import { Matrix3 } from 'three/src/math/Matrix3.js';
import { Vector3 } from 'three/src/math/Vector3.js';
import type { PathTracing } from '../../presets/mandelbox/path-tracing.ts';

const mapChannels = ({ x, y, z }: Vector3, map: (channel: number) => number): Vector3 =>
  new Vector3(map(x), map(y), map(z));

/** Khronos PBR Neutral. */
function applyNeutral(colour: Vector3): Vector3 {
  const [knee, desaturation, minimum] = [0.76, 0.15, Math.min(...colour)];
  const shifted = colour.clone().subScalar(minimum < 0.08 ? minimum - 6.25 * minimum ** 2 : 0.04);
  const peak = Math.max(...shifted);
  if (peak < knee) return shifted;
  const compressedPeak = 1 - (1 - knee) ** 2 / (peak + 1 - 2 * knee);
  const saturation = 1 / (desaturation * (peak - compressedPeak) + 1);
  return mapChannels(shifted, (channel) => compressedPeak * (1 + saturation * (channel / peak - 1)));
}

const TO_ACES = new Matrix3(0.5972, 0.3546, 0.0482, 0.076, 0.9083, 0.0157, 0.0284, 0.1338, 0.8378);
const FROM_ACES = new Matrix3(1.6048, -0.5311, -0.0737, -0.1021, 1.1081, -0.006, -0.0033, -0.0728, 1.076);

/** Stephen Hill's fit of ACES, at three's exposure. */
const applyAces = (colour: Vector3): Vector3 =>
  mapChannels(
    colour.clone().divideScalar(0.6).applyMatrix3(TO_ACES),
    (x) => (x * (x + 0.02458) - 9.05e-5) / (x * (0.9837 * x + 0.433) + 0.2381),
  ).applyMatrix3(FROM_ACES);

const TO_REC_2020 = new Matrix3(0.6274, 0.3293, 0.0433, 0.0691, 0.9195, 0.0113, 0.0164, 0.088, 0.8956);
const FROM_REC_2020 = TO_REC_2020.clone().invert();
const AGX_INSET = new Matrix3(0.8566, 0.0951, 0.0483, 0.1373, 0.7612, 0.1014, 0.1119, 0.0768, 0.8113);
const AGX_OUTSET = new Matrix3(1.1271, -0.1106, -0.0165, -0.1413, 1.1578, -0.0165, -0.1413, -0.1106, 1.2519);
/** Of the polynomial that approximates the contrast curve, from the highest power. */
const AGX_COEFFICIENTS = [15.5, -40.14, 31.96, -6.868, 0.4298, 0.1191, -0.00232];
const AGX_STOPS = { min: -12.474, count: 16.5 };

function applyAgx(colour: Vector3): Vector3 {
  const encoded = mapChannels(colour.clone().applyMatrix3(TO_REC_2020).applyMatrix3(AGX_INSET), (channel) => {
    const position = clamp((Math.log2(channel) - AGX_STOPS.min) / AGX_STOPS.count, 0, 1);
    return AGX_COEFFICIENTS.reduce((sum, coefficient) => sum * position + coefficient);
  });
  return mapChannels(encoded.applyMatrix3(AGX_OUTSET), (x) => Math.max(0, x) ** 2.2).applyMatrix3(FROM_REC_2020);
}

const TONE_CURVES = { neutral: applyNeutral, aces: applyAces, agx: applyAgx, none: (colour: Vector3) => colour };

export const applyToneCurve = (exposed: Vector3, curve: PathTracing['toneMapping'], gamma: number): Vector3 =>
  mapChannels(TONE_CURVES[curve](exposed), (channel) => clamp(channel, 0, 1) ** (1 / gamma));
