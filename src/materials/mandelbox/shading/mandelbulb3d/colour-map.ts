// Binds Mandelbulb3D's colour map to a texture and uniforms.
import type { Node } from 'three/webgpu';
import type { ResolvedView3D } from '../../../../camera/resolved-view.ts';
import {
  applyColourMap,
  COLOUR_MAP_NUMBER,
  computeColourMapConstants,
  type ColourMapConstants,
  type ColourMapSample,
} from '../../../../formats/mandelbulb3d/colour-map.ts';
import { decodeImportedFile } from '../../../../formats/mandelbulb3d/imported-lighting.ts';
import { getMapImage, type MapAtlas } from '../../../../formulas/3d/maps/map-images.ts';
import { memoizeLast } from '../../../../parameters/memoize.ts';
import type { MandelboxPreset } from '../../../../presets/preset.ts';
import { ResourceStack } from '../../../gpu/resource-stack.ts';
import { fromNodes, toNodes } from '../../../tsl/formula-values.ts';
import type { DistanceField } from '../../fields/distance-field.ts';
import { createMapTexture, type MapTexture } from '../../fields/map-texture.ts';
import { bindUniforms, tslOperations } from '../../fields/tsl-operations.ts';
import { ColourIndex } from './colour-index.ts';
import type { SurfaceHit } from './surface-rays.ts';

type Source = MandelboxPreset['lighting']['surface']['source'];

const getAtlas = memoizeLast((dataUrl): MapAtlas => {
  const image = getMapImage(dataUrl);
  return {
    ...image,
    regions: [{ mapNumber: COLOUR_MAP_NUMBER, firstRow: 0, width: image.width, height: image.height }],
  };
});

function withColourSource(view: ResolvedView3D, source: Source): ResolvedView3D {
  const { lighting } = view.preset;
  return { ...view, preset: { ...view.preset, lighting: { ...lighting, surface: { ...lighting.surface, source } } } };
}

/** For a preset that has `maps.colour`. */
export class ColourMap {
  private readonly resources = new ResourceStack();
  private readonly constants: ReturnType<typeof bindUniforms<ColourMapConstants>>;
  private readonly texture: MapTexture;
  private readonly iterationIndex: ColourIndex;
  private readonly trapIndex: ColourIndex;

  constructor(field: DistanceField, preset: MandelboxPreset) {
    this.constants = bindUniforms(computeColourMapConstants(decodeImportedFile(preset.mandelbulb3d!), preset));
    this.texture = this.resources.add(createMapTexture(getAtlas(preset.maps!.colour!)));
    this.iterationIndex = this.resources.add(new ColourIndex(field, preset, 'sampleIterationIndex'));
    this.trapIndex = this.resources.add(new ColourIndex(field, preset, 'sampleTrapIndex'));
  }

  set(view: ResolvedView3D, file: Uint8Array): void {
    this.constants.set(computeColourMapConstants(file, view.preset));
    this.texture.set(getAtlas(view.preset.maps!.colour!));
    this.iterationIndex.set(withColourSource(view, 'iterations'), file);
    this.trapIndex.set(withColourSource(view, 'trap'), file);
  }

  /** Returns the diffuse colour that replaces `paletteColour`. Both are display values. */
  apply(
    hit: SurfaceHit,
    isCutFace: Node<'bool'>,
    surface: { normal: Node<'vec3'>; roughness: Node<'float'>; paletteColour: Node<'vec3'> },
  ): Node<'vec3'> {
    const position = this.trapIndex.toFilePosition(hit.point);
    const sample: ColourMapSample = {
      ...fromNodes<Omit<ColourMapSample, 'computeIndices'>>({ ...surface, position }),
      computeIndices: () =>
        fromNodes<ReturnType<ColourMapSample['computeIndices']>>({
          iteration: this.iterationIndex.compute(hit, isCutFace),
          trap: this.trapIndex.compute(hit, isCutFace),
        }),
    };
    return toNodes(applyColourMap(tslOperations, this.constants.nodes, this.texture.sampler, sample));
  }

  dispose(): void {
    this.resources.dispose();
  }
}
