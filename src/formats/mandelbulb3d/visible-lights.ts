// The glow with which Mandelbulb3D can draw a light itself, in the number systems and units of `shading-model.ts`.
import type { Bool, BoundConstants, Operations, Real, Vector } from '../../formulas/3d/operations.ts';
import { complement, evaluate, mixVectors, square } from '../../shading/arithmetic.ts';
import type { LightIncidence } from '../../shading/lit-shading.ts';
import {
  computeBufferDepth,
  computeDynamicFog,
  computeTransmittance,
  type FoggedColour,
  type PixelSample,
} from './compositing.ts';
import type { GlowConstants, ShadingConstants } from './shading-model.ts';

/** The values of `StoredLight.glowShape`. Every larger value is a star. */
export const GLOW_SHAPES = { none: 0, halo: 1, cloud: 2, sphere: 3, star: 4 };

export interface GlowSample {
  glow: BoundConstants<GlowConstants>;
  /** At the start of the ray, with `distance` in the unit of depth. */
  incidence: Required<LightIncidence>;
}

type Constants = BoundConstants<ShadingConstants>;

/** `fraction` runs from 0 at the centre to 1 at the edge. `transparency` is the weight of what is behind the light. */
function evaluateShape(
  { real, select }: Operations,
  isGamma2: Bool,
  { shape, isPoint }: GlowSample['glow'],
  fraction: Real,
): { intensity: Real; transparency: Real } {
  const selectNumber = (condition: Bool, ifTrue: number, ifFalse: number): Real =>
    select(condition, real(ifTrue), real(ifFalse));
  const scaled = fraction.mul(1.05);
  const isRim = scaled.greaterThan(1);
  const sphereIntensity = select(
    isRim,
    complement(fraction).mul(17.8e-3 * 1.05),
    real(1.05).sub(square(scaled)).max(0).sqrt().mul(4e-3),
  ).mul(selectNumber(isPoint, 1, 0.7));
  const sphereTransparency = select(isPoint, scaled.sub(0.95).max(0).mul(10), scaled.sub(1).max(0).mul(6).add(0.7));
  // Schlick's approximation of a power of 1 − `radius`.
  const radius = fraction.sqrt();
  const falloff = complement(radius).div(radius.mul(selectNumber(isGamma2, 79, 49)).add(1));
  const haloIntensity = falloff.mul(selectNumber(isPoint, 0.075, 0.05));
  const starIntensity = complement(fraction)
    .mul(0.1)
    .div(square(fraction.add(4e-4).mul(selectNumber(isGamma2, 40, 25))));
  const [isCloud, isSphere] = [shape.equal(GLOW_SHAPES.cloud), shape.equal(GLOW_SHAPES.sphere)];
  const additiveIntensity = select(shape.equal(GLOW_SHAPES.halo), haloIntensity, starIntensity);
  return {
    intensity: select(isCloud, complement(fraction).mul(7e-3), select(isSphere, sphereIntensity, additiveIntensity)),
    transparency: select(isCloud, square(square(fraction)), select(isSphere, sphereTransparency, real(1))),
  };
}

/** Draws one light over `behind`, the result of `applyFog` for `pixel`. `view` is the direction of the ray. */
export function applyVisibleLight(
  operations: Operations,
  constants: Constants,
  { glow, incidence }: GlowSample,
  pixel: PixelSample & { view: Vector },
  behind: FoggedColour,
): FoggedColour {
  const { select, variable, when } = operations;
  const { view, isHit, depth, startDepth, stepCount } = pixel;
  const [colour, transmittance] = [variable(behind.colour), variable(behind.transmittance)];
  when(glow.extent.greaterThan(0), () => {
    const { direction, attenuation, distance } = incidence;
    const cosine = evaluate(operations, direction.dot(view));
    const lateral = evaluate(operations, direction.sub(view.mul(cosine)));
    const offset = select(glow.isPoint, lateral.dot(lateral).div(attenuation), complement(cosine).max(0));
    const halfChord = glow.extent.sub(offset).max(0).mul(attenuation).sqrt();
    const isBeforeHit = cosine.sub(halfChord).mul(distance).add(startDepth).lessThan(depth);
    const isUnobstructed = select(glow.isPoint, isHit.not().or(isBeforeHit).and(cosine.greaterThan(0)), isHit.not());
    when(offset.lessThan(glow.extent).and(isUnobstructed), () => {
      const fraction = evaluate(operations, offset.div(glow.extent));
      const { intensity, transparency } = evaluateShape(operations, constants.isGamma2, glow, fraction);
      const { far } = constants.depth;
      const lightDepth = select(glow.isPoint, cosine.mul(distance).add(startDepth).min(far), far);
      const opacity = evaluate(operations, complement(computeTransmittance(operations, constants, lightDepth)));
      const depthRatio = computeBufferDepth(constants, lightDepth).div(computeBufferDepth(constants, depth).max(1e-9));
      // In front of a light, the dynamic fog is neither clamped nor blended.
      const isFalse = operations.bool(false);
      const signedFog = { ...constants, dynamicFog: { ...constants.dynamicFog, isPositive: isFalse, blends: isFalse } };
      const dynamicFog = computeDynamicFog(operations, signedFog, lightDepth, stepCount.mul(depthRatio));
      const fog = mixVectors(dynamicFog.colour, pixel.background, opacity.max(0));
      const light = glow.colour.mul(intensity.mul(complement(opacity.mul(0.9))));
      colour.set(mixVectors(fog, colour.get(), transparency).add(light).max(0));
      transmittance.set(transmittance.get().mul(transparency.min(1)));
    });
  });
  return { colour: colour.get(), transmittance: transmittance.get() };
}
