import { createObjectSchema, defineCustom, defineOptional } from '../../parameters/declare.ts';
import { referenceSize } from '../image.ts';
import { definePalette } from '../palette.ts';
import { builtInPalettes } from '../palettes.ts';
import { cameraParameter } from './camera.ts';
import { distanceFunctionParameter } from './distance-function.ts';
import { importedFileParameter } from './imported-file.ts';
import { lightingParameter, shadingParameter } from './lighting.ts';
import { mapsParameter } from './maps.ts';
import { cutParameter, marchingParameter } from './marching.ts';
import { pathTracingParameter } from './path-tracing.ts';
import { shapeFields } from './shape.ts';

export const mandelboxFields = {
  ...shapeFields,
  distanceFunction: distanceFunctionParameter,
  maps: mapsParameter,
  camera: cameraParameter,
  marching: marchingParameter,
  beforeHybrid: defineOptional(
    defineCustom(
      {
        label: 'Before the hybrid',
        help: 'The single Mandelbox’s `iterations` and `stepSize`, which removing the added slots restores.',
      },
      createObjectSchema({ iterations: shapeFields.iterations, stepSize: marchingParameter.fields.stepSize }),
    ),
  ),
  referenceSize,
  cut: cutParameter,
  shading: shadingParameter,
  palette: definePalette(builtInPalettes.sandstone),
  lighting: lightingParameter,
  pathTracing: pathTracingParameter,
  mandelbulb3d: importedFileParameter,
};
