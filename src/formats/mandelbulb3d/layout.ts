// The byte layout of a Mandelbulb3D parameter file of version 44: a scene header, a lighting block, and the formulas.
import { MAX_SLOTS } from '../../presets/mandelbox/shape.ts';
import {
  bits,
  float32,
  float56,
  float64,
  flag,
  int8,
  int16,
  int32,
  array,
  cString,
  rgb,
  shortFloat,
  struct,
  vec3,
  uint16,
  uint32,
  uint8,
  type BinaryField,
  type Struct,
} from './binary-struct.ts';

export const VERSION = 44;
export const LIGHTING_START = 432;
export const HYBRID_START = 840;
export const SLOTS_START = 848;
export const SLOT_BYTES = 188;
export const FILE_BYTES = SLOTS_START + MAX_SLOTS * SLOT_BYTES;
export const MAX_FILE_IMAGE_SIZE = 32_767;

export const headerStruct = struct({
  version: int32(0),
  width: int32(4),
  height: int32(8),
  hasQuaternion: flag(uint8(18), 0),
  /** The downsampling factor from the rendered image to the saved image. */
  imageScale: uint8(189),
  tiling: int32(428),
});

export const cameraStruct = struct({
  zStart: float64(20),
  zEnd: float64(28),
  mid: vec3(36),
  zoom: float64(84),
  fov: float64(108),
  optic: uint8(148),
  stepWidth: float64(154),
  right: vec3(246),
  down: vec3(270),
  forward: vec3(294),
});

export const marchStruct = struct({
  shortensSteps: flag(uint16(16), 2),
  bisections: uint8(134),
  minIterations: uint16(135),
  epsilonGrows: flag(uint8(162), 0),
  deStop: float32(177),
  raystep: float32(182),
  stepLimiter: float32(242),
  isInside: flag(uint8(842), 1),
  isInsideAndOutside: flag(uint8(842), 2),
  cuts: array(3, (axis) => flag(uint8(176), axis)),
  cutPositions: vec3(346),
});

export const hybridStruct = struct({
  iterations: int32(12),
  rotation4d: vec3(60),
  bailout: float64(92),
  isJulia: flag(uint8(190), 0),
  julia: vec3(191),
  juliaW: float64(215),
  blendDistance: float32(378),
  secondIterations: int32(418),
  layoutVersion: uint8(840),
  mode: bits(uint8(841), 0, 2),
  isNumeric: flag(uint8(842), 0),
  operator: uint8(843),
  slotsInText: uint8(844),
  lastSlot: bits(uint8(845), 0, 4),
  repeatSlot: bits(uint8(845), 4, 4),
  secondFirstSlot: bits(uint16(846), 0, 4),
  secondLastSlot: bits(uint16(846), 4, 4),
  secondRepeatSlot: bits(uint16(846), 8, 4),
});

const getSlotOffset = (index: number): number => SLOTS_START + SLOT_BYTES * index;

export const slotsStruct = array(MAX_SLOTS, (index) =>
  struct({
    count: int32(getSlotOffset(index)),
    /** −1 for none, 0 to 9 for a built-in formula, 20 or more for one that is found by name. */
    number: int32(getSlotOffset(index) + 4),
    optionCount: int32(getSlotOffset(index) + 8),
    name: cString(getSlotOffset(index) + 12, 32),
    types: array(16, (option) => uint8(getSlotOffset(index) + 44 + option)),
    options: array(16, (option) => float64(getSlotOffset(index) + 60 + 8 * option)),
  }),
);

export type StoredSlot = ReturnType<typeof slotsStruct.get>[number];

/** In interpolate mode, the first two slots store f32 weights in their `count` fields. */
export const weightsStruct = array(2, (index) => float32(getSlotOffset(index)));

export const effectsStruct = struct({
  normalSmoothing: bits(uint16(16), 6, 4),
  colourIteration: uint8(19),
  occlusionMirror: uint8(127),
  castsShadows: flag(uint8(133), 0),
  shadowsForceCosine: flag(uint8(133), 1),
  shadowLights: bits(uint8(133), 2, 6),
  hasSoftShadow: flag(uint8(139), 0),
  hasOcclusion: flag(uint8(149), 0),
  occlusionFadesOut: flag(uint8(149), 1),
  occlusionMethod: bits(uint8(149), 2, 2),
  occlusionQuality: bits(uint8(149), 4, 2),
  /** The dynamic fog counts only the steps at this iteration count, or all if it is 0. */
  fogIteration: uint8(223),
  softShadowRadius: shortFloat(224),
  shadowLength: float32(226),
  occlusionThreshold: float32(319),
  occlusionLength: float32(374),
  colourMultiplier: float32(338),
  secondColourSource: uint8(342),
  volumetricLight: bits(uint8(343), 0, 3),
});

export const depthOfFieldStruct = struct({
  enabled: flag(uint8(181), 0),
  /** The number of blur passes, less 1. */
  passMode: bits(uint8(181), 1, 2),
  /** From the start plane, in widths of that plane. */
  focusDistances: array(2, (index) => float32([164, 410][index]!)),
  /** In pixels. */
  maxRadius: float32(168),
  aperture: float32(172),
});

export const reflectionStruct = struct({
  amount: float32(332),
  enabled: flag(uint8(336), 0),
  hasTransparency: flag(uint8(336), 1),
  bounces: uint8(337),
});

const lightingOptions = uint32(476);

export const colourStruct = struct({
  paletteShift: int16(432),
  roughnessGain: uint8(434),
  diffuseMap: uint8(435),
  diffuseMapHighByte: uint8(548),
  glowColour2: rgb(436),
  isGamma2: flag(uint8(439), 0),
  fogOffset: uint16(440),
  farFogOffset: uint16(442),
  depthFog: int32(444),
  diffuseGain: int32(448),
  stepFog: int32(452),
  specularGain: bits(int32(456), 0, 12),
  ambientGain: bits(int32(460), 0, 12),
  rangeStart: int32(464),
  rangeEnd: int32(468),
  occlusionGain: uint8(472),
  indirectLevel: int8(473),
  cutRangeStart: bits(lightingOptions, 0, 7),
  cutRangeEnd: bits(lightingOptions, 7, 7),
  paletteRepeats: flag(lightingOptions, 14),
  hasFineRange: flag(lightingOptions, 16),
  usesSecondSource: flag(lightingOptions, 17),
  hasFarFog: flag(lightingOptions, 18),
  lightingVersion: bits(lightingOptions, 20, 3),
  gamma: bits(lightingOptions, 23, 6),
  isAmbientFixedToObject: flag(lightingOptions, 29),
  backgroundCurve: bits(lightingOptions, 30, 2),
  fineStart: uint8(480),
  fineEnd: uint8(481),
  ambientTop: rgb(484),
  glowColour: rgb(487, 4),
  ambientBottom: rgb(488),
  backgroundTop: rgb(492),
  backgroundBottom: rgb(496),
  lightingSubversion: uint8(516),
  fogBlends: flag(uint8(524), 0),
  isFogPositive: flag(uint8(524), 1),
  indirectMode: uint8(588),
  diffuseShadowing: uint8(612),
  hasHardStops: flag(uint8(620), 0),
  stops: array(10, (stop) =>
    struct({ position: uint16(692 + 10 * stop), diffuse: rgb(694 + 10 * stop), specular: rgb(698 + 10 * stop) }),
  ),
  cutStops: array(4, (stop) => struct({ position: uint16(792 + 6 * stop), colour: rgb(794 + 6 * stop) })),
  cutSpecularLevels: array(4, (stop) => uint8(797 + 6 * stop)),
});

export const backgroundStruct = struct({
  isAdditive: flag(uint8(439), 3),
  /** The image is an ellipse, which is stretched to an equirectangular one. */
  isDisc: flag(uint8(439), 7),
  fillsFrame: flag(lightingOptions, 15),
  /** In 256ths of a turn. */
  angles: array(3, (axis) => uint8([482, 483, 499][axis]!)),
  gainExponent: uint8(644),
  fileName: cString(816, 24),
});

export interface StoredLight {
  isOff: boolean;
  isMap: boolean;
  isPositional: boolean;
  /** The low two bits and the high bit of a value of `GLOW_SHAPES`. */
  glowShape: number;
  isStar: boolean;
  isFixedToObject: boolean;
  /** Inverts whether the ambient occlusion applies in full. */
  ignoresOcclusion: boolean;
  /** The specular exponent is 2^(shininess + 1). */
  shininess: number;
  falloff: number;
  intensity: number;
  colour: string;
  /** A position if `isPositional`, otherwise two angles in radians. */
  coordinates: number[];
}

export const getLightOffset = (index: number): number => 500 + 32 * index;

export const lightsStruct: Struct<StoredLight>[] = Array.from({ length: 6 }, (_, index) => {
  const start = getLightOffset(index);
  const defineFlag = (bit: number): BinaryField<boolean> => flag(uint8(start), bit);
  return struct({
    isOff: defineFlag(0),
    isMap: defineFlag(1),
    isPositional: defineFlag(2),
    glowShape: bits(uint8(start), 3, 2),
    isStar: flag(uint8(start + 1), 7),
    isFixedToObject: defineFlag(5),
    ignoresOcclusion: defineFlag(6),
    shininess: bits(uint8(start + 1), 0, 3),
    falloff: bits(uint8(start + 1), 4, 2),
    intensity: shortFloat(start + 2),
    colour: rgb(start + 4),
    coordinates: array(3, (axis) => float56(start + 9 + 8 * axis)),
  });
});

/** For a light whose `isMap` is set. The angles are in 256ths of a turn. */
export const lightMapsStruct = lightsStruct.map((_, index) =>
  struct({
    mapNumber: uint16(getLightOffset(index) + 7),
    angles: array(3, (axis) => uint8(getLightOffset(index) + 9 + 8 * axis)),
  }),
);
