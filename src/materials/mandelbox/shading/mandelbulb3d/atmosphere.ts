// What Mandelbulb3D draws along a ray besides its hit: the sky, both fogs and the visible lights.
import { select, vec3 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import * as compositing from '../../../../formats/mandelbulb3d/compositing.ts';
import type { LightingMapSampler } from '../../../../formats/mandelbulb3d/lighting-maps.ts';
import type { ShadingConstants } from '../../../../formats/mandelbulb3d/shading-model.ts';
import { applyVisibleLight, type GlowSample } from '../../../../formats/mandelbulb3d/visible-lights.ts';
import type { BoundConstants, Real, Vector } from '../../../../formulas/3d/operations.ts';
import { fromNodes, toNodes, type Nodes } from '../../../tsl/formula-values.ts';
import { tslOperations } from '../../fields/tsl-operations.ts';

type Constants = BoundConstants<ShadingConstants>;

export interface AtmosphereSample extends Nodes<Omit<compositing.PixelSample, 'background' | 'sky'>> {
  view: Node<'vec3'>;
  isReflected: Node<'bool'>;
  /** From 0 to 1, from the top left of the frame. A reflected ray does not use `column`. */
  row: Node<'float'>;
  column: Node<'float'>;
  /** Of each light. */
  incidences: Nodes<GlowSample['incidence']>[];
}

function sampleSky(
  constants: Constants,
  maps: LightingMapSampler,
  sample: AtmosphereSample,
  fogColour: Vector,
): Vector {
  const view = fromNodes<Vector>(sample.view);
  const reflectionColumn = toNodes(compositing.computeReflectionColumn(tslOperations, constants, view));
  const column = select(sample.isReflected, reflectionColumn, sample.column).uniformFlow();
  const transmittance = compositing.computeTransmittance(tslOperations, constants, constants.depth.far);
  const framePosition = fromNodes<Vector>(vec3(column, sample.row, 0).toConst());
  return maps.sampleSky(view, framePosition, { colour: fogColour, transmittance });
}

export function applyAtmosphere(
  constants: Constants,
  maps: LightingMapSampler | undefined,
  sample: AtmosphereSample,
): compositing.FoggedColour {
  const [view, row] = [fromNodes<Vector>(sample.view), fromNodes<Real>(sample.row)];
  const background = tslOperations.materialise(compositing.computeBackground(tslOperations, constants, view, row));
  const sky = maps ? sampleSky(constants, maps, sample, background) : background;
  const pixel = { ...fromNodes<Omit<compositing.PixelSample, 'background' | 'sky'>>(sample), background, sky, view };
  return sample.incidences.reduce(
    (behind, incidenceNodes, index) => {
      const { glow } = constants.lights[index]!;
      const incidence = fromNodes<GlowSample['incidence']>(incidenceNodes);
      return applyVisibleLight(tslOperations, constants, { glow, incidence }, pixel, behind);
    },
    compositing.applyFog(tslOperations, constants, pixel),
  );
}
