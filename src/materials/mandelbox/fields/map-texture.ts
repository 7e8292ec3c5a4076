import { ivec2, texture } from 'three/tsl';
import { DataTexture, FloatType, RGBAFormat } from 'three/webgpu';
import type { MapSampler } from '../../../formulas/3d/formula.ts';
import type { MapAtlas } from '../../../formulas/3d/maps/map-images.ts';
import { createMapSampler } from '../../../formulas/3d/maps/map-sampler.ts';
import type { Vector } from '../../../formulas/3d/operations.ts';
import { fromNodes, toNodes } from '../../tsl/formula-values.ts';
import { bindUniforms, tslOperations } from './tsl-operations.ts';

export interface MapTexture {
  sampler: MapSampler;
  set(atlas: MapAtlas): void;
  dispose(): void;
}

const createTexture = ({ texels, width, height }: MapAtlas): DataTexture =>
  Object.assign(new DataTexture(texels, width, height, RGBAFormat, FloatType), { needsUpdate: true });

/** An atlas of image maps on the GPU. It is uploaded only if a shader uses `sampler`. */
export function createMapTexture(initialAtlas: MapAtlas): MapTexture {
  const node = texture(createTexture(initialAtlas));
  const regions = bindUniforms(initialAtlas.regions);
  let currentAtlas = initialAtlas;
  return {
    sampler: createMapSampler(tslOperations, regions.nodes, (column, row) =>
      fromNodes<Vector>(node.load(ivec2(toNodes(column).toInt(), toNodes(row).toInt())).rgb),
    ),
    set(atlas) {
      if (atlas === currentAtlas) return;
      currentAtlas = atlas;
      node.value.dispose();
      node.value = createTexture(atlas);
      regions.set(atlas.regions);
    },
    dispose: () => node.value.dispose(),
  };
}
