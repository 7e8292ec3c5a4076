// Finds out why a view shows no surface. It examines the whole frame, so the result does not depend on the tile.
import { Vector3 } from 'three';
import { getReferenceSize, getVerticalFov } from '../../camera/projection.ts';
import { getForward } from '../../camera/pose.ts';
import type { Size } from '../../math/geometry.ts';
import { getCameraPosition } from '../../camera/camera-distance.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';

/** How a pixel's ray ended. A ray is `blocked` if its first sample is in the solid, and `invalid` at a NaN or infinity. */
export type RayResult = 'hit' | 'miss' | 'blocked' | 'invalid';

/** Marches one ray per pixel of `frame`, top row first. */
export type CastRays = (preset: MandelboxPreset, frame: Size) => Promise<RayResult[]>;

/** The longer side of each probe, in pixels. The first is one bucket, which is enough for almost every view. */
const COARSE_PROBE_SIZE = 32;
const FINE_PROBE_SIZE = 1024;
const PANORAMA_SIZE: Size = { width: 128, height: 64 };

function fitFrame({ width, height }: Size, maxSize: number): Size {
  const scale = Math.min(1, maxSize / Math.max(width, height));
  return { width: Math.ceil(width * scale), height: Math.ceil(height * scale) };
}

/** A clip plane or the near plane exposes a cross-section, on which the orbit trap draws a pattern. */
function showsCrossSection({ camera, cut, shading, lighting }: MandelboxPreset): boolean {
  return Object.values(cut).some(Boolean) || (camera.near > 0 && shading !== 'headlight' && lighting.surface.orbitTrap);
}

function showsSurface(preset: MandelboxPreset, rays: RayResult[]): boolean {
  if (rays.includes('hit')) return true;
  return rays.includes('blocked') && (rays.includes('miss') || showsCrossSection(preset));
}

/** Shapes are centred near the origin. One that is distant can fall between the rays of a panorama. */
function isOriginOutOfFrame(preset: MandelboxPreset): boolean {
  const toOrigin = new Vector3(...getCameraPosition(preset)).negate();
  return toOrigin.length() > 0 && toOrigin.angleTo(getForward(preset.camera)) > getVerticalFov(preset.camera) / 2;
}

/** Whether the shape is visible from the camera's position in a direction away from the view's centre. */
async function isShapeOutOfFrame(preset: MandelboxPreset, castRays: CastRays): Promise<boolean> {
  const camera = { ...preset.camera, lens: 'panorama' as const, far: 'auto' as const };
  const marching = { ...preset.marching, hitEpsilon: 0.5 };
  const rays = await castRays({ ...preset, camera, marching, referenceSize: 'auto' }, PANORAMA_SIZE);
  const { width, height } = PANORAMA_SIZE;
  const maxCosine = Math.cos(Math.max(0, getVerticalFov(preset.camera) / 2 - Math.PI / height));
  return rays.some((result, index) => {
    const longitude = (((index % width) + 0.5) / width - 0.5) * 2 * Math.PI;
    const latitude = ((Math.floor(index / width) + 0.5) / height - 0.5) * Math.PI;
    return result !== 'miss' && Math.cos(longitude) * Math.cos(latitude) < maxCosine;
  });
}

async function explainEmptyView(preset: MandelboxPreset, frame: Size, castRays: CastRays): Promise<string | undefined> {
  const { camera, cut } = preset;
  const isVisibleWith = async (change: Partial<MandelboxPreset>): Promise<boolean> =>
    (await castRays({ ...preset, ...change }, frame)).some((result) => result !== 'miss');
  if (camera.far !== 'auto' && (await isVisibleWith({ camera: { ...camera, far: 'auto' } }))) {
    return `camera.far is ${camera.far}, so every ray ends before the shape; increase it or set it to "auto"`;
  }
  if (camera.near > 0 && (await isVisibleWith({ camera: { ...camera, near: 0 } }))) {
    return `camera.near is ${camera.near}, so every ray starts beyond the shape; decrease it`;
  }
  if (
    Object.values(cut).some(Boolean) &&
    (await isVisibleWith({ cut: { x: undefined, y: undefined, z: undefined } }))
  ) {
    return 'the planes in cut remove the whole shape; move or remove them';
  }
  if (isOriginOutOfFrame(preset) || (await isShapeOutOfFrame(preset, castRays))) return undefined;
  const parameters = preset.distanceFunction ? 'distanceFunction' : 'formulas, iterations and bailout';
  return `no ray hits a surface, because the shape is empty or smaller than a pixel; check ${parameters}`;
}

/** Returns why nothing can be seen, or `undefined` if the view shows a surface or only points away from the shape. */
export async function findVisibilityError(
  requested: MandelboxPreset,
  frame: Size,
  castRays: CastRays,
): Promise<string | undefined> {
  // The probes keep the hit epsilon of the full frame.
  const preset = { ...requested, referenceSize: getReferenceSize(requested, frame) };
  if (showsSurface(preset, await castRays(preset, fitFrame(frame, COARSE_PROBE_SIZE)))) return undefined;
  const fineFrame = fitFrame(frame, FINE_PROBE_SIZE);
  const rays = await castRays(preset, fineFrame);
  if (showsSurface(preset, rays)) return undefined;
  if (rays.includes('invalid')) {
    return preset.distanceFunction
      ? 'distanceFunction.code returns NaN or infinity; check it for a division by zero, or the root or logarithm of a negative number'
      : 'the distance estimate is NaN or infinite; check formulas for extreme parameter values';
  }
  if (!rays.includes('blocked')) return explainEmptyView(preset, fineFrame, castRays);
  return preset.marching.side === 'inside'
    ? 'marching.side is "inside", but the camera is outside the solid; move camera.position into it'
    : 'the camera is inside the solid; move camera.position out of it, or increase iterations';
}
