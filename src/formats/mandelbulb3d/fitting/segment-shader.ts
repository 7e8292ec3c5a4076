// Mandelbulb3D's shading of one ray of a probed path, compiled, because the fit repeats it about 100 times a ray.
import { isCutFace } from '../../../camera/cpu-ray.ts';
import { compileFunction, packConstants, type Packed, type Plain } from '../../../formulas/3d/js/compile.ts';
import type { Vec3Tuple } from '../../../formulas/3d/operations.ts';
import type { MandelboxPreset } from '../../../presets/preset.ts';
import { mixVectors } from '../../../shading/arithmetic.ts';
import type { PathSegment } from '../../../shading/cpu-shading.ts';
import {
  applyFog,
  computeBackground,
  computeReflectance,
  computeReflectionRow,
  toDisplayColour,
} from '../compositing.ts';
import { computeMarchScale } from '../shading-constants.ts';
import { computeLightResponses, shadeSurface, type LightResponse, type ShadingConstants } from '../shading-model.ts';
import { applyVisibleLight, GLOW_SHAPES } from '../visible-lights.ts';
import type { Visibility } from './visibility.ts';

/** The inputs of the shading that the fit does not change. */
type SegmentDescription = {
  normal: Vec3Tuple;
  view: Vec3Tuple;
  occlusion: number;
  responses: Plain<LightResponse>[];
  hasSpecular: boolean;
  isHit: boolean;
  row: number;
  depth: number;
  startDepth: number;
  stepCount: number;
};

/** The constants that the fit changes. Colours include their gain. */
export type FittedConstants = {
  lights: { colour: Vec3Tuple; occlusionWeight: number }[];
  specularGain: number;
  occlusionGain: number;
  gamma: number;
  ambient: ShadingConstants['ambient'];
  background: ShadingConstants['ambient'] & { rowExponent: number };
  fogDensity: number;
  glow: Vec3Tuple;
  stepOffset: number;
  horizonLights: { direction: Vec3Tuple; extent: number }[];
};

/** The returned function takes a `visibility` with as many lights as `template`, and the row of the path's pixel. */
export function createSegmentDescriber(
  preset: MandelboxPreset,
  constants: ShadingConstants,
  template: Visibility,
): (segment: PathSegment, visibility: Visibility, row: number) => SegmentDescription {
  const { planeHeight, near, raystep, estimateRatio } = computeMarchScale(preset);
  const computeResponses = compileFunction(
    [{ normal: constants.down, view: constants.down, lights: template.lights }],
    (operations, { normal, view, lights }) => {
      const literals = operations.bindLiterals(constants);
      return {
        responses: computeLightResponses(operations, literals, { normal, view, roughness: operations.real(0) }, lights),
        reflectionRow: computeReflectionRow(operations, literals, view),
      };
    },
  );
  return (segment, { occlusion, lights }, row) => {
    const { ray } = segment;
    const [normal, view] = [segment.normal.toArray(), ray.direction.toArray()];
    const { responses, reflectionRow } = computeResponses(packConstants({ normal, view, lights }));
    const toDepth = (length: number): number => Math.max(0, length - Math.max(near, ray.nearDepth)) / planeHeight;
    return {
      normal,
      view,
      occlusion,
      responses,
      hasSpecular: !isCutFace(ray),
      isHit: ray.isHit,
      row: ray.bounce > 0 ? reflectionRow : row,
      depth: ray.isHit ? toDepth(ray.depth) : constants.depth.far,
      startDepth: ray.bounce > 0 ? toDepth(ray.start) : 0,
      stepCount: ray.inverseDistanceIntegral / (raystep * estimateRatio),
    };
  };
}

/** `reflected` is the `radiance` of the path's next segment. `colour` is the pixel's, for a camera ray. */
type SegmentShader = (
  fitted: Packed<FittedConstants>,
  segment: Packed<SegmentDescription>,
  diffuse: Packed<Vec3Tuple>,
  reflected: Packed<Vec3Tuple>,
) => { radiance: Vec3Tuple; colour: Vec3Tuple };

/** `metal` tints the specular colour by the diffuse one. */
export function compileSegmentShader(
  base: ShadingConstants,
  metal: number,
  templates: [fitted: FittedConstants, segment: SegmentDescription],
): SegmentShader {
  return compileFunction([...templates, base.down, base.down], (operations, fitted, segment, diffuse, reflected) => {
    const { real, vector, select, variable, when } = operations;
    const literals = operations.bindLiterals({ ...base, dynamicFog: { ...base.dynamicFog, isPositive: true } });
    const { fogDensity, glow, stepOffset } = fitted;
    const constants = {
      ...literals,
      ...fitted,
      lights: fitted.lights.map((light, index) => ({ ...literals.lights[index]!, ...light })),
      background: { ...literals.background, ...fitted.background },
      depthFog: { ...literals.depthFog, density: fogDensity },
      dynamicFog: { ...literals.dynamicFog, colour: glow, secondColour: glow, stepOffset },
    };
    const black = vector(0, 0, 0);
    const specular = select(segment.hasSpecular, mixVectors(vector(1, 1, 1), diffuse, metal), black);
    const material = { ...segment, diffuse, specular, mapLight: black };
    const surface = variable(black);
    when(segment.isHit, () => surface.set(shadeSurface(operations, constants, material, segment.responses)));
    const background = computeBackground(operations, constants, segment.view, segment.row);
    const pixel = { ...segment, surface: surface.get(), background, sky: background };
    const blackCloud = operations.bindLiterals({ shape: GLOW_SHAPES.cloud, isPoint: false });
    const { colour, transmittance } = fitted.horizonLights.reduce(
      (behind, { direction, extent }) => {
        const incidence = { direction, attenuation: real(1), distance: real(1) };
        const sample = { glow: { ...blackCloud, colour: black, extent }, incidence };
        return applyVisibleLight(operations, constants, sample, pixel, behind);
      },
      applyFog(operations, constants, pixel),
    );
    const radiance = reflected.mul(computeReflectance(operations, constants, specular, transmittance)).add(colour);
    return { radiance, colour: toDisplayColour(operations, constants, radiance) };
  });
}
