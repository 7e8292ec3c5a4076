// Converts a preset to the constants of Mandelbulb3D's shading. Settings with no preset key come from the imported file.
import { clamp, mapValues } from 'es-toolkit';
import { computeCameraDistance } from '../../camera/camera-distance.ts';
import { getImagePlaneHeight, getVerticalFov } from '../../camera/projection.ts';
import { getCameraBasis } from '../../math/orientation.ts';
import { toRadians } from '../../math/scalars.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';
import { getCutFaceMapping, getSurfaceMapping } from './colours.ts';
import { getAmbientLight, getBackgroundColours, getDynamicFogLevel } from './environment.ts';
import { computePose, getExportSize } from './exportable.ts';
import { decodeImportedFile } from './imported-lighting.ts';
import { cameraStruct, colourStruct, effectsStruct, headerStruct } from './layout.ts';
import { computeLightConstants, GAMMA_2_LIGHT_GAIN, toColour } from './light-constants.ts';
import { getDiffuseGain } from './lights.ts';
import { getMarchingRatios } from './marching.ts';
import { getReflectionAmount } from './reflections.ts';
import type { ShadingConstants } from './shading-model.ts';
import { getUnitLength } from './unit-length.ts';
import { getSpecularGain } from './specular.ts';
import { readCamera } from './camera.ts';

/** By the value of `backgroundCurve`. */
export const ROW_EXPONENTS = [1, 2, 0.5, 0.5];

const BASE_FOG_OFFSET = 9;
const STEPS_PER_FOG_OFFSET = 0.616;

/** How the preset's march appears to Mandelbulb3D. */
export interface MarchScale {
  /** The height of the start plane, which is the unit of depth in the equations. */
  planeHeight: number;
  /** The distance of the start plane from the camera. */
  near: number;
  raystep: number;
  /** Mandelbulb3D's distance estimate divided by the studio's. */
  estimateRatio: number;
}

export function computeMarchScale(preset: MandelboxPreset): MarchScale {
  const iterations = preset.iterations === 'auto' ? computeCameraDistance(preset).iterations : preset.iterations;
  const shape = { ...preset, iterations };
  const { deStop, raystep } = getMarchingRatios(shape, preset.camera, true);
  const pose = computePose(preset, getExportSize(preset));
  return {
    planeHeight: pose.near * getImagePlaneHeight(pose) * getUnitLength(preset),
    near: pose.near * getUnitLength(preset),
    raystep: Math.min(1, preset.marching.stepSize) * raystep,
    estimateRatio: deStop,
  };
}

const decodeOffset = (slider: number): number => 128 - Math.sqrt(128 * slider);

/** The `fogOffset` at which the dynamic fog is 0 for `threshold`: the step count times the raystep. */
export const encodeFogOffset = (threshold: number): number =>
  Math.round((128 + BASE_FOG_OFFSET - threshold / STEPS_PER_FOG_OFFSET) ** 2 / 128);

function computeDynamicFogConstants(
  file: Uint8Array,
  { lighting: { glow } }: MandelboxPreset,
  raystep: number,
  farDepth: number,
): ShadingConstants['dynamicFog'] {
  const { glowColour, glowColour2, fogOffset, farFogOffset, fogBlends, isFogPositive } = colourStruct.get(file);
  // A fog that counts only the steps at one iteration is four times as sensitive.
  const countsOneIteration = effectsStruct.get(file).fogIteration > 0;
  const stepWeight = raystep * (countsOneIteration ? 4 : 1);
  const hasFileColour = !glow.enabled || glow.colour === glowColour;
  return {
    colour: toColour(file, hasFileColour ? glowColour : glow.colour),
    secondColour: toColour(file, hasFileColour ? glowColour2 : glow.colour),
    densityPerStep: getDynamicFogLevel(file, glow) * 0.00065 * stepWeight,
    secondColourPerStep: 0.015 * stepWeight,
    stepOffset:
      ((decodeOffset(fogOffset) + (countsOneIteration ? 0 : BASE_FOG_OFFSET)) * STEPS_PER_FOG_OFFSET) / stepWeight,
    stepOffsetPerDepth: (decodeOffset(farFogOffset) * 1.54) / stepWeight / farDepth,
    isPositive: isFogPositive && !fogBlends,
    blends: fogBlends,
  };
}

/** `file` must have current lighting (`migrateLighting`). */
export function computeShadingConstants(
  preset: MandelboxPreset,
  file: Uint8Array = decodeImportedFile(preset.mandelbulb3d!),
): ShadingConstants {
  const { lighting, camera } = preset;
  const settings = colourStruct.get(file);
  const { isGamma2, isAmbientFixedToObject } = settings;
  const convertGain = (gain: number): number => (isGamma2 ? (gain ** 2 + gain) / 2 : gain);

  const { width, height } = headerStruct.get(file);
  const { mid, zStart } = cameraStruct.get(file);
  const fileCamera = readCamera(file);
  const { planeHeight, raystep } = computeMarchScale(preset);
  const pose = computePose(preset, getExportSize(preset));
  const far = Math.max(1e-9, ((pose.far - pose.near) * getUnitLength(preset)) / planeHeight);

  const ambient = getAmbientLight(lighting);
  const ambientGain = convertGain(ambient.gain) * (isGamma2 ? GAMMA_2_LIGHT_GAIN : 1);
  const background = getBackgroundColours(lighting.sky);
  const { right, down, forward } = mapValues(getCameraBasis(camera.quaternion), (axis) => axis.toArray());
  const fov = Math.max(0.02, getVerticalFov(camera));
  const gamma = Math.log2(lighting.gamma);
  return {
    isGamma2,
    palette: {
      surface: getSurfaceMapping(file, preset),
      cutFace: getCutFaceMapping(file),
      shiftPerDepth: (-0.0025 * settings.paletteShift * height) / width,
      repeats: lighting.surface.repeats,
    },
    lights: computeLightConstants(file, preset),
    diffuseGain: convertGain(getDiffuseGain(file)),
    specularGain: convertGain(Math.max(0.004, getSpecularGain(file, lighting.surface))),
    occlusionGain: lighting.occlusion.strength,
    indirect: {
      gain: ((settings.indirectLevel + 53) * 0.022) ** 2 * (isGamma2 ? 0.5 : 1),
      preservesLuma: settings.indirectMode !== 0,
    },
    down: isAmbientFixedToObject ? [0, 1, 0] : down,
    ambient: { top: toColour(file, ambient.top, ambientGain), bottom: toColour(file, ambient.bottom, ambientGain) },
    background: {
      top: toColour(file, background.top),
      bottom: toColour(file, background.bottom),
      rowExponent: ROW_EXPONENTS[settings.backgroundCurve]!,
      isFixedToObject: isAmbientFixedToObject,
    },
    depth: {
      pivot: (mid[2] - zStart) / (fileCamera.near * getImagePlaneHeight(fileCamera)),
      far,
      curvature: Math.max(1, toRadians(camera.fov)),
    },
    depthFog: { density: lighting.fog.enabled ? lighting.fog.density : 0, isSquared: lighting.fog.squared },
    dynamicFog: computeDynamicFogConstants(file, preset, raystep, far),
    reflection: {
      amount: getReflectionAmount(file, lighting.reflections),
      right,
      down,
      forward,
      fov,
      horizontalFov: (fov * width) / height,
    },
    gamma: clamp(gamma > 0 ? (gamma * 32) / 31 : gamma, -1, 1),
  };
}
