// Mandelbulb3D's shading equations, in any number system. Colours are display values from 0 to 1, vectors are in world
// axes, and a depth is the distance from the start plane in units of that plane's height.
import type { Bool, BoundConstants, Operations, Real, Vec3Tuple, Vector } from '../../formulas/3d/operations.ts';
import { mixReals, mixVectors, square } from '../../shading/arithmetic.ts';

/** The palette position is `index`·`scale` + `offset`. A palette that does not repeat ends at `lastStop`. */
export type PaletteMapping = { scale: number; offset: number; lastStop: number };

/** How the light itself is drawn. */
export type GlowConstants = {
  shape: number;
  isPoint: boolean;
  /**
   * For a point light, its squared radius in reference distances. Otherwise 1 minus the cosine of its angular radius. 0
   * if the light is not drawn.
   */
  extent: number;
  /** The light's colour divided by `extent`. */
  colour: Vec3Tuple;
};

type LightConstants = {
  /** Includes the intensity. */
  colour: Vec3Tuple;
  isWrapped: boolean;
  isSquared: boolean;
  specularExponent: number;
  /** Replaces the attenuation of the highlight on a fully rough surface. */
  roughAttenuation: number;
  /** The fraction of the ambient occlusion that applies to this light. */
  occlusionWeight: number;
  glow: GlowConstants;
};

type ColourPair = { top: Vec3Tuple; bottom: Vec3Tuple };

export type ShadingConstants = {
  /** Light is summed in the squares of display values. The colours and gains below are already converted. */
  isGamma2: boolean;
  palette: { surface: PaletteMapping; cutFace: PaletteMapping; shiftPerDepth: number; repeats: boolean };
  lights: LightConstants[];
  diffuseGain: number;
  specularGain: number;
  occlusionGain: number;
  indirect: { gain: number; preservesLuma: boolean };
  /** The direction from which `ambient.bottom` shines. */
  down: Vec3Tuple;
  ambient: ColourPair;
  background: ColourPair & { rowExponent: number; isFixedToObject: boolean };
  /** `curvature` is that of the depth buffer, which is linear in √(1 + `curvature`·depth). */
  depth: { pivot: number; far: number; curvature: number };
  depthFog: { density: number; isSquared: boolean };
  dynamicFog: {
    colour: Vec3Tuple;
    secondColour: Vec3Tuple;
    densityPerStep: number;
    secondColourPerStep: number;
    stepOffset: number;
    stepOffsetPerDepth: number;
    isPositive: boolean;
    blends: boolean;
  };
  /** The axes are the camera's, and the angles are in radians. */
  reflection: {
    amount: number;
    right: Vec3Tuple;
    down: Vec3Tuple;
    forward: Vec3Tuple;
    fov: number;
    horizontalFov: number;
  };
  /** From −1, which squares the result, to 1, which takes its square root. */
  gamma: number;
};

type Constants = BoundConstants<ShadingConstants>;

export interface PaletteSample {
  index: Real;
  isCutFace: Bool;
  depth: Real;
}

export interface SurfaceSample {
  normal: Vector;
  /** The light of the light maps, before occlusion. */
  mapLight: Vector;
  diffuse: Vector;
  specular: Vector;
  /** From 0 for an open surface to 1, before `occlusionGain`. */
  occlusion: Real;
}

export interface SurfaceGeometry {
  normal: Vector;
  /** The direction of the view ray. */
  view: Vector;
  roughness: Real;
}

/** The factors on a light's colour that do not depend on colours or gains. */
export interface LightResponse {
  irradiance: Real;
  highlight: Real;
  /** The mean of `highlight` over all view directions. */
  meanHighlight: Real;
  shadow: Real;
}

export interface LightSample {
  /** The unit vector towards the light. */
  direction: Vector;
  attenuation: Real;
  /** 1 where the light is unobstructed, 0 in shadow. */
  shadow: Real;
}

/** The largest colour index. */
export const MAX_INDEX = 32_767;

/** The colour index of an orbit trap is this times the least |v|². */
export const INDEX_PER_TRAP = 4096;

/** The occlusion of every pixel while ambient occlusion is off. */
export const DEFAULT_OCCLUSION = 5000 / 16_383;

/** Below 1, so that a clamped palette position does not wrap to the first stop. */
const MAX_PALETTE_POSITION = 0.999;

export function computePalettePosition(
  { select }: Operations,
  { palette, depth: { pivot } }: Constants,
  { index, isCutFace, depth }: PaletteSample,
): Real {
  const getSetting = (key: keyof PaletteMapping): Real => select(isCutFace, palette.cutFace[key], palette.surface[key]);
  const shift = depth.sub(pivot).mul(palette.shiftPerDepth);
  const position = index.clamp(0, MAX_INDEX).mul(getSetting('scale')).add(getSetting('offset')).add(shift);
  const clamped = position.clamp(0, getSetting('lastStop').min(MAX_PALETTE_POSITION));
  return select(palette.repeats, position.sub(position.floor()), clamped);
}

/** The diffuse response of a smooth surface. The plain cosine is offset, with a soft onset at the terminator. */
function evaluateFalloff(operations: Operations, light: BoundConstants<LightConstants>, cosine: Real): Real {
  const { select, pow } = operations;
  const base = select(light.isWrapped, cosine.add(1).mul(0.5), cosine).max(0);
  const onset = pow(base, base.negate().add(0.505).mul(3.8));
  const plain = select(base.greaterThan(0.15), base.sub(0.08).div(0.92), onset);
  return select(light.isSquared, square(base), select(light.isWrapped, base, plain));
}

/** A rough surface averages the root of the falloff over `cosine` ± 0.5. Three midpoints approximate that mean. */
function evaluateRoughFalloff(operations: Operations, light: BoundConstants<LightConstants>, cosine: Real): Real {
  const mean = [-1 / 3, 0, 1 / 3]
    .map((offset) => cosine.add(offset))
    .map((shifted) => evaluateFalloff(operations, light, shifted.min(shifted.negate().add(2.07))).sqrt())
    .reduce((sum, root) => sum.add(root))
    .div(3);
  return square(mean.mul(0.1823).add(0.671).mul(mean));
}

/** The fraction of the ambient light that reaches the surface. */
function computeAmbientVisibility(
  { select }: Operations,
  { occlusionGain, isGamma2 }: Constants,
  occlusion: Real,
): Real {
  const linear = occlusion.mul(occlusionGain.min(1)).negate().add(1);
  const ambientVisibility = mixReals(linear, square(linear), occlusionGain.sub(1).max(0));
  return select(isGamma2, square(ambientVisibility).add(ambientVisibility).mul(0.5), ambientVisibility);
}

/** `lights[i]` is the sample of `constants.lights[i]`. */
export function computeLightResponses(
  operations: Operations,
  constants: Constants,
  { normal, view, roughness }: SurfaceGeometry,
  lights: LightSample[],
): LightResponse[] {
  const { real, select, pow } = operations;
  const reflected = view.sub(normal.mul(normal.dot(view).mul(2)));
  return lights.map(({ direction, attenuation, shadow }, index) => {
    const light = constants.lights[index]!;
    const cosine = normal.dot(direction);
    const [smooth, rough] = [evaluateFalloff, evaluateRoughFalloff]
      .map((evaluate) => evaluate(operations, light, cosine))
      .map((response) => select(constants.isGamma2, square(response), response));
    const alignment = reflected.dot(direction);
    const peak = mixReals(attenuation, light.roughAttenuation, roughness.mul(2).min(1));
    return {
      irradiance: mixReals(smooth!, rough!, roughness).mul(attenuation),
      highlight: pow(alignment, light.specularExponent).mul(peak),
      meanHighlight: select(alignment.greaterThan(0), peak.div(light.specularExponent), real(0)),
      shadow,
    };
  });
}

/** The colour of a surface before fog. `responses[i]` is that to `constants.lights[i]`. */
export function shadeSurface(
  operations: Operations,
  constants: Constants,
  surface: SurfaceSample,
  responses: LightResponse[],
): Vector {
  const { real, vector, select } = operations;
  const { isGamma2, diffuseGain, specularGain, ambient, indirect } = constants;
  const { normal, mapLight } = surface;
  const diffuse = select(isGamma2, surface.diffuse.mul(surface.diffuse), surface.diffuse);
  const specular = select(isGamma2, surface.specular.mul(surface.specular), surface.specular);
  const ambientVisibility = computeAmbientVisibility(operations, constants, surface.occlusion);

  let [diffuseLight, specularLight, unshadowedLight] = [mapLight.mul(ambientVisibility), vector(0, 0, 0), mapLight];
  for (const [index, { irradiance, highlight, meanHighlight, shadow }] of responses.entries()) {
    const { colour, occlusionWeight } = constants.lights[index]!;
    const visibility = mixReals(real(1), ambientVisibility, occlusionWeight).mul(shadow);
    diffuseLight = diffuseLight.add(colour.mul(irradiance.mul(visibility)));
    specularLight = specularLight.add(colour.mul(highlight.mul(specularGain).mul(visibility)));
    unshadowedLight = unshadowedLight.add(colour.mul(meanHighlight.mul(specularGain).add(irradiance)));
  }

  const bottomWeight = normal.dot(constants.down).add(1).mul(0.5);
  const ambientTerm = mixVectors(ambient.top, ambient.bottom, bottomWeight).mul(diffuse).mul(ambientVisibility);
  const direct = ambientTerm.add(diffuse.mul(diffuseLight).mul(diffuseGain)).add(specular.mul(specularLight));

  // Both indirect models tint occluded regions with the diffuse colour, as interreflection would.
  const occludedFraction = ambientVisibility.negate().add(1).max(0);
  const occludedFraction4 = square(square(occludedFraction));
  const bounceGain = select(isGamma2, real(0.11), real(0.3)).mul(diffuseGain).mul(ambientVisibility);
  const bounce = ambientTerm.add(diffuse.mul(unshadowedLight).mul(bounceGain)).mul(diffuse);
  const withBounce = direct.add(
    bounce.mul(diffuse.mul(occludedFraction4.mul(indirect.gain)).add(occludedFraction.sub(occludedFraction4))),
  );

  const computeLuma = (colour: Vector): Real =>
    colour
      .dot(vector(0.3, 0.59, 0.11))
      .max(0)
      .mul(255);
  const tint = square(occludedFraction).mul(indirect.gain);
  const tinted = direct.mul(diffuse.mul(tint).add(1));
  const luma = computeLuma(direct).add(4);
  const targetLuma = luma.add(luma.add(128).mul(tint.add(0.11)).mul(0.04));
  return select(indirect.preservesLuma, tinted.mul(targetLuma.div(computeLuma(tinted).add(3))), withBounce);
}
