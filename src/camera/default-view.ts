// The default camera is chosen for the Mandelbox. Other shapes can enclose it, or lie outside its frame.
import { range } from 'es-toolkit';
import { getFormula, getFormulaReference } from '../formulas/3d/registry.ts';
import { DEFAULT_IMAGE } from '../presets/image.ts';
import { isGpuOnly } from '../presets/mandelbox/shader-code.ts';
import { createPreset, parsePreset, type MandelboxPreset, type Preset } from '../presets/preset.ts';
import { setFormula } from '../presets/mandelbox/slots.ts';
import { getCameraPosition, computeCameraDistance } from './camera-distance.ts';
import { isClipped } from './clip-planes.ts';
import { CpuProber } from './cpu-prober.ts';
import { frameShapeOnCpu } from './framing.ts';
import { withCamera } from './pose.ts';

/** The keys that a preset's source specifies, after validation. */
interface ExplicitParameters {
  formulas?: object[];
  camera?: { position?: unknown; quaternion?: unknown };
  marching?: object;
}

/** The multiples of the default view's distance at which the camera is tried. */
const DISTANCE_FACTORS = [1, 2, 4, 8, 16, 32];

const RAYS_PER_HALF_FRAME = 12;
/** In ray spacings. The innermost rays are about two pixels from the centre, so a smaller shape counts as invisible. */
const RAY_OFFSET = 0.05;
/** A single Mandelbox has no solid points, so a ray that starts inside it hits within about this depth. */
const MIN_VISIBLE_DEPTH = 1e-6;

/** Whether every ray starts in the solid, so that the image is one flat colour. */
function isCameraBlocked(preset: MandelboxPreset): boolean {
  if (isClipped(preset) || preset.marching.side !== 'outside') return false;
  const { isInside, surfaceDistance } = computeCameraDistance(preset);
  return isInside && surfaceDistance === 0;
}

/** Whether any of a coarse grid of rays hits a surface. The central rays come first, so most views need only one. */
function showsSurface(preset: MandelboxPreset, prober: CpuProber): boolean {
  const frame = preset.image ?? DEFAULT_IMAGE;
  const castRay = prober.createRayCaster(preset, frame);
  const offsets = range(RAYS_PER_HALF_FRAME).flatMap((index) =>
    [1, -1].map((sign) => (sign * (index + RAY_OFFSET)) / RAYS_PER_HALF_FRAME / 2),
  );
  return offsets.some((y) => offsets.some((x) => castRay((x * frame.width) / frame.height, y) > MIN_VISIBLE_DEPTH));
}

/** Frames the shape if `preset` shows nothing and a camera pose can change that. */
export function frameIfInvisible(preset: MandelboxPreset): MandelboxPreset {
  const prober = new CpuProber();
  if (isGpuOnly(preset) || preset.marching.side !== 'outside' || showsSurface(preset, prober)) return preset;
  const { width, height } = preset.image ?? DEFAULT_IMAGE;
  const { position, quaternion } = (frameShapeOnCpu(preset, width / height, prober) ?? preset).camera;
  return withCamera(preset, { position, quaternion });
}

/**
 * `parsePreset` for text that a user may have typed. A 3D preset with no camera pose keeps its image, unless the default
 * camera shows nothing: it then takes its omitted parameters from the first formula's default view, or is framed.
 */
export function parsePresetWithDefaultView(value: unknown): Preset {
  const preset = parsePreset(value);
  if (preset.scene !== 'mandelbox' || preset.animation?.keyframes.length) return preset;
  const explicit = value as ExplicitParameters;
  if (explicit.camera?.position ?? explicit.camera?.quaternion) return preset;
  const unblocked = isCameraBlocked(preset) ? applyDefaultView(preset, explicit) : preset;
  return explicit.formulas ? frameIfInvisible(unblocked) : unblocked;
}

function applyDefaultView(preset: MandelboxPreset, explicit: ExplicitParameters): MandelboxPreset {
  const slot = preset.formulas.find((candidate) => getFormula(candidate).defaultView);
  if (!slot) return preset;
  const home = setFormula(createPreset('mandelbox'), 0, getFormulaReference(slot));
  const parameters = {
    iterations: home.iterations,
    bailout: home.bailout,
    julia: home.julia,
    ...explicit,
    formulas: preset.formulas.length > 1 ? preset.formulas : [{ ...home.formulas[0], ...explicit.formulas?.[0] }],
    marching: { stepSize: home.marching.stepSize, ...explicit.marching },
  };
  for (const factor of DISTANCE_FACTORS) {
    const position = getCameraPosition(home).map((coordinate) => coordinate * factor);
    const camera = { ...explicit.camera, position, quaternion: home.camera.quaternion };
    const candidate = createPreset('mandelbox', { ...parameters, camera });
    if (!isCameraBlocked(candidate)) return candidate;
  }
  return preset;
}
