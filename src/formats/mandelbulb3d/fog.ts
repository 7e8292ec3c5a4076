import { clamp } from 'es-toolkit';
import { FOG_DEPTHS, FOG_EXPONENT, FOG_START, type Lighting } from '../../presets/mandelbox/lighting.ts';
import { computeFogOffset } from '../../camera/projection.ts';
import { roundSignificant } from '../../math/scalars.ts';
import { readCamera } from './camera.ts';
import { colourStruct, cameraStruct } from './layout.ts';

type Fog = Lighting['fog'];

const DENSITY_PER_SLIDER_STEP = 0.8e-6 * 32_767;
const MAX_SLIDER_VALUE = 200;
const MATCH_DEPTH_RATIO = 2.5;
const MIN_DEPTH_FRACTION = 0.075;

export function readFog(file: Uint8Array): Fog {
  const { depthFog, hasFarFog } = colourStruct.get(file);
  return {
    enabled: depthFog > 0,
    density: roundSignificant(clamp(depthFog, 0, MAX_SLIDER_VALUE) * DENSITY_PER_SLIDER_STEP, 4),
    squared: hasFarFog,
  };
}

export function writeFog(file: Uint8Array, { model, fog }: Lighting): void {
  const density = model === 'mandelbulb3d' ? fog.density : convertDensity(file, fog);
  colourStruct.set(file, {
    depthFog: fog.enabled ? Math.min(MAX_SLIDER_VALUE, Math.round(density / DENSITY_PER_SLIDER_STEP)) : 0,
    hasFarFog: model === 'mandelbulb3d' && fog.squared,
  });
}

/**
 * The studio's fog is relative to the view's typical depth. Returns the Mandelbulb3D density that gives the same
 * opacity at `MATCH_DEPTH_RATIO` times the pivot's depth.
 */
function convertDensity(file: Uint8Array, { density }: Fog): number {
  const camera = readCamera(file);
  const [near, far] = [camera.near, Number(camera.far)];
  const { mid, zStart } = cameraStruct.get(file);
  const typicalDepth = clamp(near + mid[2] - zStart, 1.5 * near, Math.max(far, 1.5 * near));
  const depth = Math.min(MATCH_DEPTH_RATIO * typicalDepth, Math.max(far, typicalDepth));
  const offset = computeFogOffset(camera) * near;
  const computeRootDepth = (distance: number): number => Math.sqrt(distance - near + offset) - Math.sqrt(offset);
  const depthFraction = computeRootDepth(depth) / computeRootDepth(Math.max(far, depth)) - FOG_START;
  const opacity = 1 - 2 ** -(((density * depth) / typicalDepth / FOG_DEPTHS) ** FOG_EXPONENT);
  return opacity / Math.max(MIN_DEPTH_FRACTION, depthFraction);
}
