// The "lit" and "headlight" shadings, in any number system. Colours are linear RGB.
import type { Bool, BoundConstants, Operations, Real, Vector } from '../formulas/3d/operations.ts';
import { DISPLAY_GAMMA, FOG_DEPTHS, FOG_EXPONENT, FOG_START, type LightLayout } from '../presets/mandelbox/lighting.ts';
import { complement, evaluate, mixReals, mixVectors, normalise, raiseVector, square, toReal } from './arithmetic.ts';
import {
  computeAmbientOcclusion,
  computeSoftShadow,
  integrateGlow,
  type SceneGeometry,
  type SurfacePoint,
  type ViewRay,
} from './secondary-rays.ts';
import type { LightingSettings, LightSettings, LitConstants } from './settings.ts';
import { sampleSkyGradient } from './sky.ts';

/** A light as seen from one point. A directional light has neither attenuation nor distance. */
export interface LightIncidence {
  /** The unit vector towards the light. */
  direction: Vector;
  attenuation?: Real;
  distance?: Real;
}

interface SceneLight extends LightLayout {
  settings: LightSettings;
  computeIncidence(point: Vector): LightIncidence;
}

/** `depth` sets the size of the details that the orbit trap responds to. */
export type ColourPoint = Pick<SurfacePoint, 'point' | 'epsilon' | 'depth'>;

export interface LitScene {
  settings: LightingSettings;
  constants: BoundConstants<LitConstants>;
  /** The sun is first. */
  lights: SceneLight[];
  geometry: SceneGeometry;
  up: Vector;
  /** These two can disable effects that `settings` enables. */
  allowsOcclusion: Bool;
  allowsAllEffects: Bool;
  /** A shader then lacks the glow's ray, whatever `settings` says. */
  omitsGlow?: boolean;
  sampleColourSources(surfacePoint: ColourPoint): { trap: Real; colourIndex: Real };
  /** The palette has period 1. */
  samplePalette(position: Real): Vector;
  /** Replaces the sky. `computeIrradiance` returns the radiance of an unoccluded white surface. */
  environment?: { sampleBackground(direction: Vector): Vector; computeIrradiance(normal: Vector): Vector };
}

const MIN_DIVISOR = 1e-30;
const TONE_CURVE_KNEE = 0.6;

/** `normal` is zero for a miss. */
export function computeHeadlightColour({ vector }: Operations, direction: Vector, normal: Vector): Vector {
  return vector(1, 1, 1).mul(normal.dot(direction).negate().max(0));
}

export class LitShading {
  private readonly operations: Operations;
  private readonly scene: LitScene;
  private readonly isMandelbulb3d: Bool;

  constructor(operations: Operations, scene: LitScene) {
    this.operations = operations;
    this.scene = scene;
    this.isMandelbulb3d = scene.settings.model.is('mandelbulb3d');
  }

  /** `meanDepth` is the geometric mean of the view's hit depths. */
  computeColour(ray: ViewRay, normal: Vector, meanDepth: Real): Vector {
    return this.toDisplayColour(this.computeRadiance(ray, normal, meanDepth));
  }

  /** The light that arrives along `ray`, in the working colour space. */
  computeRadiance(ray: ViewRay, normal: Vector, meanDepth: Real): Vector {
    const { operations, scene } = this;
    const { variable, when } = operations;
    const { glow } = scene.settings;
    const colour = variable(this.toWorkingColourSpace(this.sampleSky(ray.direction)));
    when(ray.isHit, () => {
      const epsilon = ray.getEpsilon(ray.depth);
      // The geometric mean reduces the variation of the shading scale along one surface.
      const scale = evaluate(operations, ray.depth.sqrt().mul(meanDepth.sqrt()).max(epsilon));
      const point = evaluate(operations, ray.direction.mul(ray.depth).add(ray.origin));
      const surface = evaluate(operations, this.shadeSurface({ ...ray, point, normal, epsilon, scale }));
      colour.set(mixVectors(colour.get(), surface, this.computeFogTransmittance(ray, meanDepth)));
    });
    if (scene.omitsGlow) return colour.get();
    when(glow.enabled.and(scene.allowsAllEffects), () => {
      const amount = integrateGlow(operations, scene.geometry, ray, meanDepth).mul(glow.strength);
      colour.set(colour.get().add(this.toWorkingColourSpace(glow.colour).mul(amount)));
    });
    return colour.get();
  }

  /** Applies exposure, tone mapping and gamma to the result of `computeRadiance`. */
  toDisplayColour(radiance: Vector): Vector {
    const { real, variable, when } = this.operations;
    const { exposure, gamma } = this.scene.settings;
    const exposed = evaluate(this.operations, radiance.mul(exposure));
    const colour = variable(applyToneMapping(exposed));
    when(this.isMandelbulb3d, () => {
      colour.set(raiseVector(this.operations, exposed.clamp(0, 1), real(DISPLAY_GAMMA)));
    });
    when(gamma.equal(1).not(), () => {
      colour.set(raiseVector(this.operations, colour.get(), real(1).div(gamma)));
    });
    return colour.get();
  }

  /** Converts linear RGB to the space in which the lighting model sums: display gamma for Mandelbulb3D, else linear. */
  private toWorkingColourSpace(colour: Vector): Vector {
    const { real, variable, when } = this.operations;
    const result = variable(colour);
    when(this.isMandelbulb3d, () => {
      result.set(raiseVector(this.operations, result.get(), real(1 / DISPLAY_GAMMA)));
    });
    return result.get();
  }

  /** Returns the fraction of the surface's radiance that passes through the fog. */
  private computeFogTransmittance({ start, end, depth }: ViewRay, meanDepth: Real): Real {
    const { real, select, variable, when, pow } = this.operations;
    const { enabled, density, squared } = this.scene.settings.fog;
    const transmittance = variable(real(1));
    when(enabled.and(this.isMandelbulb3d), () => {
      const offset = evaluate(this.operations, this.scene.constants.fogOffset.mul(this.scene.geometry.near));
      const computeRootDepth = (t: Real): Real => t.sub(start).add(offset).max(0).sqrt().sub(offset.sqrt());
      const fraction = computeRootDepth(depth).div(computeRootDepth(end).max(MIN_DIVISOR));
      const opacity = evaluate(this.operations, fraction.sub(FOG_START).mul(density).clamp(0, 1));
      transmittance.set(complement(select(squared, square(opacity), opacity)));
    });
    when(enabled.and(this.isMandelbulb3d.not()), () => {
      const opticalDepth = density.mul(depth.div(meanDepth.mul(FOG_DEPTHS)));
      transmittance.set(pow(opticalDepth, real(FOG_EXPONENT)).negate().exp2());
    });
    return transmittance.get();
  }

  private shadeSurface(surfacePoint: SurfacePoint): Vector {
    const { operations, scene } = this;
    const { real, select, variable, when, pow } = operations;
    const { shadows, occlusion } = scene.settings;
    const occlusionResult = variable(real(1));
    when(occlusion.enabled.and(scene.allowsOcclusion), () => {
      const visibility = computeAmbientOcclusion(operations, scene.geometry, surfacePoint, occlusion.reach);
      occlusionResult.set(pow(visibility.max(1e-3), occlusion.strength.mul(1.5)));
    });
    const ambientVisibility = occlusionResult.get();
    // With shadows disabled, Mandelbulb3D attenuates a light by ambient occlusion instead.
    const minVisibility = select(this.isMandelbulb3d.and(shadows.enabled.not()), real(0), real(0.6));
    const directVisibility = evaluate(operations, mixReals(minVisibility, 1, ambientVisibility));
    const samples = scene.lights.map((light) => {
      const incidence = light.computeIncidence(surfacePoint.point);
      // The fill acts as ambient light: it is fully occluded, and has a highlight only in Mandelbulb3D's model.
      const isFill = light.name === 'fill';
      const visibility = (isFill ? ambientVisibility : directVisibility).mul(incidence.attenuation ?? 1);
      const weight = light.castsShadows ? this.traceShadow(surfacePoint, light, incidence).mul(visibility) : visibility;
      return { light, incidence, weight, specularWeight: isFill ? toReal(operations, this.isMandelbulb3d) : real(1) };
    });
    const albedo = evaluate(operations, this.toWorkingColourSpace(this.computeAlbedo(surfacePoint)));
    return samples.reduce(
      (sum, { light, incidence, weight, specularWeight }) =>
        sum.add(
          this.evaluateLight(surfacePoint, albedo, light.settings, incidence.direction, specularWeight).mul(weight),
        ),
      albedo.mul(this.computeSkylight(surfacePoint.normal)).mul(ambientVisibility),
    );
  }

  private traceShadow(surfacePoint: SurfacePoint, light: SceneLight, incidence: LightIncidence): Real {
    const { operations, scene } = this;
    const { enabled, softness } = scene.settings.shadows;
    const visibility = operations.variable(operations.real(1));
    const isLit = this.computeDiffuse(light.settings, surfacePoint.normal.dot(incidence.direction)).greaterThan(0);
    operations.when(enabled.and(scene.allowsAllEffects).and(isLit), () => {
      visibility.set(computeSoftShadow(operations, scene.geometry, surfacePoint, incidence, softness));
    });
    return visibility.get();
  }

  /** Returns the diffuse and Blinn-Phong specular radiance that `light` reflects towards the camera. */
  private evaluateLight(
    { normal, direction }: SurfacePoint,
    albedo: Vector,
    light: LightSettings,
    lightDirection: Vector,
    specularWeight: Real,
  ): Vector {
    const { vector, select, pow } = this.operations;
    const { gloss, shininess, metal } = this.scene.settings.surface;
    const diffuse = this.computeDiffuse(light, normal.dot(lightDirection));
    const highlight = pow(normal.dot(normalise(lightDirection.sub(direction))).max(1e-6), shininess).mul(gloss);
    // Mandelbulb3D does not attenuate highlights at grazing incidence.
    const specular = highlight
      .mul(specularWeight)
      .mul(select(this.isMandelbulb3d, toReal(this.operations, light.enabled), diffuse));
    const colour = albedo.mul(diffuse).add(mixVectors(vector(1, 1, 1), albedo, metal).mul(specular));
    return colour.mul(this.toWorkingColourSpace(light.colour)).mul(light.intensity);
  }

  private computeDiffuse({ enabled, falloff }: LightSettings, cosine: Real): Real {
    const { real, select } = this.operations;
    const isWrapped = falloff.is('wrapped').or(falloff.is('wrappedSquared'));
    const isSquared = falloff.is('squared').or(falloff.is('wrappedSquared'));
    const diffuse = select(isWrapped, cosine.add(1).mul(0.5), cosine).max(0);
    return select(enabled, select(isSquared, square(diffuse), diffuse), real(0));
  }

  private computeSkylight(normal: Vector): Vector {
    if (this.scene.environment) return this.scene.environment.computeIrradiance(normal);
    const { select } = this.operations;
    const { ground, horizon, zenith, ambient, intensity, followsCamera } = this.scene.settings.sky;
    const upward = select(followsCamera, normal.dot(this.scene.up), normal.y).mul(0.5).add(0.5);
    const skyRadiance = mixVectors(ground, mixVectors(horizon, zenith, 0.5), upward).mul(2);
    const radiance = select(ambient.enabled, mixVectors(ambient.bottom, ambient.top, upward), skyRadiance);
    return this.toWorkingColourSpace(radiance).mul(intensity);
  }

  computeAlbedo(surfacePoint: ColourPoint): Vector {
    return this.scene.samplePalette(this.computePalettePosition(surfacePoint));
  }

  computePalettePosition(surfacePoint: ColourPoint): Real {
    const { select, variable, when } = this.operations;
    const { orbitTrap, source, density, repeats, offset } = this.scene.settings.surface;
    const unclamped = variable(offset);
    when(orbitTrap, () => {
      const { trap, colourIndex } = this.scene.sampleColourSources(surfacePoint);
      unclamped.set(select(source.is('trap'), trap, colourIndex).min(1e3).mul(density).add(offset));
    });
    const position = unclamped.get();
    return select(repeats, position, position.clamp(0, this.scene.constants.lastStopPosition));
  }

  private sampleSky(direction: Vector): Vector {
    if (this.scene.environment) return this.scene.environment.sampleBackground(direction);
    const { real, select, pow } = this.operations;
    const {
      settings: { sky },
      constants,
      lights,
      geometry,
      up,
    } = this.scene;
    const sun = lights[0]!.settings;
    const sunCosine = direction.dot(lights[0]!.computeIncidence(geometry.eye).direction);
    const halo = pow(sunCosine.max(1e-6), real(12)).mul(select(sun.enabled, sun.intensity.mul(0.15), real(0)));
    const gradient = sampleSkyGradient(this.operations, sky, direction, { up, sinHalfFov: constants.sinHalfFov });
    return gradient.add(sun.colour.mul(halo).mul(toReal(this.operations, sky.followsCamera.not())));
  }
}

/** The identity below `TONE_CURVE_KNEE`, and a Reinhard shoulder above it that approaches 1 without clipping. */
function applyToneMapping(light: Vector): Vector {
  const excess = light.sub(TONE_CURVE_KNEE).max(0);
  return light.clamp(0, TONE_CURVE_KNEE).add(excess.div(excess.div(1 - TONE_CURVE_KNEE).add(1)));
}
