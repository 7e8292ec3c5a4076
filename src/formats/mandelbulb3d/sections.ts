import { getSingleMandelbox } from '../../formulas/3d/shape.ts';
import type { Size } from '../../math/geometry.ts';
import { computeCameraDistance } from '../../camera/camera-distance.ts';
import { getReferenceSize } from '../../camera/projection.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';
import { writeAmbient, writeBackground, writeGamma, writeGlow, writeOcclusion } from './environment.ts';
import { writeCamera } from './camera.ts';
import { writeColouring, writePalette } from './colours.ts';
import { computePose } from './exportable.ts';
import { LIGHT_NAMES, usesMandelbulb3dShading } from '../../presets/mandelbox/lighting.ts';
import { writeFog } from './fog.ts';
import { writeSpecular } from './specular.ts';
import { headerStruct } from './layout.ts';
import { writeLight, writeShadows } from './lights.ts';
import { getMarchingRatios, writeCut, writeMarching } from './marching.ts';
import { toMandelbulb3dShape, writeFormulas, writeFourthDimension, writeJulia, writeLoop } from './shape.ts';
import { getUnitLength } from './unit-length.ts';

/** Writes one part of a preset. Sections cover disjoint bytes, and each is either written completely or skipped. */
export type Section = (file: Uint8Array) => void;

export function createSceneSections(preset: MandelboxPreset, size: Size, fullDetail: boolean): Section[] {
  const shape = { ...preset, iterations: computeCameraDistance(preset).iterations };
  const exportedShape = toMandelbulb3dShape(shape, fullDetail);
  const ratios = getMarchingRatios(shape, preset.camera, preset.marching.mandelbulb3d !== undefined, fullDetail);
  const pose = computePose(preset, size);
  return [
    (file) => headerStruct.set(file, { ...size, imageScale: 1, tiling: 0 }),
    (file) => writeCamera(file, pose, size),
    (file) => writeFormulas(file, exportedShape),
    (file) => writeLoop(file, exportedShape),
    (file) => writeJulia(file, exportedShape),
    (file) => writeFourthDimension(file, exportedShape),
    (file) => writeMarching(file, preset.marching, ratios, size.height / getReferenceSize(preset, size).height),
    (file) => writeCut(file, preset.cut, getUnitLength(preset)),
  ];
}

export function createShadingSections(preset: MandelboxPreset, lightOrder: number[]): Section[] {
  const { palette, lighting } = preset;
  const source = getSingleMandelbox(preset) && !usesMandelbulb3dShading(preset) ? 'trap' : lighting.surface.source;
  return [
    (file) => writePalette(file, palette, lighting.surface),
    (file) => writeColouring(file, { ...lighting.surface, source }, usesMandelbulb3dShading(preset)),
    (file) => writeSpecular(file, lighting.surface, lightOrder[0]!),
    (file) => writeGamma(file, lighting),
    ...LIGHT_NAMES.map(
      (name, rank): Section =>
        (file) =>
          writeLight(file, lightOrder[rank]!, lighting[name], preset),
    ),
    (file) => writeShadows(file, lighting, lightOrder),
    (file) => writeBackground(file, lighting.sky),
    (file) => writeAmbient(file, lighting),
    (file) => writeOcclusion(file, lighting),
    (file) => writeFog(file, lighting),
    (file) => writeGlow(file, lighting.glow),
  ];
}

/** Returns the sections whose output differs from that of the preset as imported. */
export function findEditedSections(
  file: Uint8Array,
  currentSections: Section[],
  importedSections: Section[],
): Section[] {
  const serialiseSection = (section: Section): string => applySections(file.slice(), [section]).join();
  return currentSections.filter(
    (section, index) => serialiseSection(section) !== serialiseSection(importedSections[index]!),
  );
}

export function applySections(file: Uint8Array<ArrayBuffer>, sections: Section[]): Uint8Array<ArrayBuffer> {
  for (const section of sections) section(file);
  return file;
}

/** Writes the lighting block directly from the parameters of `preset`, with the lights in its order. */
export function writeShading(file: Uint8Array, preset: MandelboxPreset): void {
  for (const section of createShadingSections(preset, [...LIGHT_NAMES.keys()])) section(file);
}
