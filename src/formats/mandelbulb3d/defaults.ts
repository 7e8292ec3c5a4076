// Default settings, for new files and for the fields that older versions lack.
import { float32, int32, shortFloat, uint16, uint32, uint8, float64, bits, type BinaryField } from './binary-struct.ts';
import { FILE_BYTES, headerStruct, lightsStruct, colourStruct, VERSION } from './layout.ts';

/** `sinceVersion` is the first version with the field: an older file has arbitrary bytes there. */
type Setting = readonly [field: BinaryField, value: number, sinceVersion?: number];

const DEFAULT_SETTINGS: Setting[] = [
  [bits(uint16(16), 1, 1), 0, 40], // Short-distance check
  [bits(uint16(16), 2, 1), 0, 36], // Shortened steps
  [uint8(18), 0, 42], // Quaternion flag
  [uint8(19), 0, 43], // Colouring iteration
  [float64(60), 0, 22], // 4D rotation
  [float64(68), 0, 22],
  [float64(76), 0, 22],
  [float32(104), 2, 39], // Power of the mix
  [float32(116), 1.5, 37], // Refractive index
  [float32(120), 1, 38], // Scattering
  [uint16(124), 18, 42], // Monte Carlo options
  [uint8(127), 0, 36], // Occlusion border
  [uint8(132), 1], // Normals from the estimate
  [uint8(139), 0, 40], // Soft shadow
  [uint8(148), 0, 21], // Optic
  [uint8(149), 21], // Occlusion method
  [float32(168), 25, 29], // Depth of field: clip radius
  [float32(172), 0.02, 29], // Aperture
  [uint8(186), 3, 40], // Monte Carlo depth
  [uint8(187), 1, 28], // Occlusion passes
  [uint8(188), 0, 26], // Dithering
  [float64(215), 0, 22], // Julia w
  [uint8(223), 0, 35], // Fog iteration
  [shortFloat(224), 1, 40], // Soft shadow radius
  [float32(226), 1, 25], // Shadow length
  [float32(230), 1, 24], // Stereo: screen width
  [float32(234), 2, 24], // Screen distance
  [float32(238), 0.5, 24], // Nearest distance
  [float32(242), 1, 23], // Step limiter
  [uint8(318), 32, 43], // Monte Carlo saturation
  [float32(319), 2], // Occlusion threshold
  [uint8(331), 0, 27], // Normals from depth
  [float32(332), 0.5, 27], // Reflection amount
  [uint8(336), 0, 27], // Reflections
  [uint8(337), 1, 27], // Bounces
  [float32(338), 1, 22], // Colouring multiplier
  [uint8(342), 0, 22], // Second colouring source
  [uint8(343), 32, 44], // Volumetric light
  [uint8(344), 1], // 3D, not a slice
  [uint8(345), 2], // Which slice
  [float32(370), 0.2, 37], // Absorption
  [float32(374), 1, 30], // Occlusion ray length
  [float32(378), 0.5, 31], // Blend distance
  ...[382, 386, 390, 394, 398, 402, 406].map((offset): Setting => [int32(offset), 0, 41]), // Authors
  [uint8(422), 0, 34], // Colour of the mix
  [uint8(423), 128, 40], // Monte Carlo contrast
  [float32(424), 1.99, 36], // Program version
  [int32(428), 0, 35], // Tiling
  [uint8(434), 255], // Roughness
  [uint16(440), 128], // Fog offset
  [uint16(442), 128], // Far fog offset
  [uint32(476), 0x10722000], // Lighting options
  [uint8(482), 128], // Background image's rotation
  [uint8(483), 128],
  [uint8(499), 128],
  [uint8(580), 30], // Map scale
  [uint8(612), 128], // Shadowing of diffuse light
  [uint8(644), 40], // Background image's gain
];

export function fillSettingsNewerThan(file: Uint8Array, version: number): void {
  for (const [field, value, sinceVersion = 1] of DEFAULT_SETTINGS) if (sinceVersion > version) field.set(file, value);
}

/** Creates a file with defaults in the fields that a preset does not supply. */
export function createDefaultFile(): Uint8Array<ArrayBuffer> {
  const file = new Uint8Array(FILE_BYTES);
  fillSettingsNewerThan(file, 0);
  headerStruct.set(file, { version: VERSION });
  colourStruct.set(file, {
    diffuseGain: 50,
    lightingSubversion: 8,
    cutStops: [0, 1, 2, 3].map((index) => ({ position: 8192 * index, colour: '#a0a0a0' })),
  });
  for (const light of lightsStruct) light.set(file, { isOff: true, shininess: 3, intensity: 1, colour: '#ffffff' });
  return file;
}
