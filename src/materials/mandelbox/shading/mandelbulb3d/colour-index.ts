// Binds Mandelbulb3D's colour index to uniforms.
import { Fn, uniform } from 'three/tsl';
import { Vector3, type Node } from 'three/webgpu';
import { getCameraPosition } from '../../../../camera/camera-distance.ts';
import type { ResolvedView3D } from '../../../../camera/resolved-view.ts';
import {
  computeEstimateColourIndex,
  computeOrbitColourConstants,
  computeOrbitColourIndex,
  hasSingleOrbit,
  type ColourPoint,
  type OrbitColourConstants,
} from '../../../../formats/mandelbulb3d/colour-index.ts';
import { readColourSource } from '../../../../formats/mandelbulb3d/colours.ts';
import { decodeImportedFile } from '../../../../formats/mandelbulb3d/imported-lighting.ts';
import { toMandelbulb3dShape } from '../../../../formats/mandelbulb3d/shape.ts';
import { getUnitLength } from '../../../../formats/mandelbulb3d/unit-length.ts';
import type { Estimate } from '../../../../formulas/3d/estimators/estimate.ts';
import { hasDifsPart } from '../../../../formulas/3d/hybrid-rules.ts';
import { getMapAtlas } from '../../../../formulas/3d/maps/map-images.ts';
import { isGpuOnly } from '../../../../presets/mandelbox/shader-code.ts';
import type { MandelboxPreset } from '../../../../presets/preset.ts';
import { fromNodes, toNodes } from '../../../tsl/formula-values.ts';
import { createFunctionLayout } from '../../../tsl/function-layout.ts';
import type { DistanceField } from '../../fields/distance-field.ts';
import { createMapTexture, type MapTexture } from '../../fields/map-texture.ts';
import { bindUniforms, tslOperations } from '../../fields/tsl-operations.ts';
import type { SurfaceHit } from './surface-rays.ts';

/** The maximum orbit radius, whose square fits in f32. */
const MAX_LENGTH = 1e15;

export class ColourIndex {
  private readonly estimateSettings = bindUniforms<{
    usesSecondSource: boolean;
    trapIncludesStart: boolean;
    iterations: number;
  }>({ usesSecondSource: false, trapIncludesStart: false, iterations: 0 });
  private readonly orbitConstants?: ReturnType<typeof bindUniforms<OrbitColourConstants>>;
  private readonly maps: MapTexture;
  private readonly field: DistanceField;
  /** The camera position and the view's unit, both in the file's unit. */
  private readonly eye = uniform(new Vector3());
  private readonly unit = uniform(1);
  /** A WGSL function, which keeps the formulas' variables out of the entry point. */
  private readonly sampleIndex: (
    point: Node<'vec3'>,
    epsilon: Node<'float'>,
    ...flags: [Node<'bool'>, Node<'bool'>, Node<'bool'>]
  ) => Node<'float'>;

  /** `functionName` must differ between the instances in one shader. */
  constructor(field: DistanceField, preset: MandelboxPreset, functionName: string) {
    const shape = toMandelbulb3dShape({ ...preset, iterations: 1 }, false);
    this.field = field;
    this.maps = createMapTexture(getMapAtlas(shape));
    if (!isGpuOnly(preset) && hasSingleOrbit(shape)) {
      const source = readColourSource(decodeImportedFile(preset.mandelbulb3d!), preset.lighting.surface);
      this.orbitConstants = bindUniforms(computeOrbitColourConstants(shape, source, MAX_LENGTH));
    }
    this.sampleIndex = Fn(
      ([point, epsilon, isCutFace, isInside, exceedsEpsilon]: [
        Node<'vec3'>,
        Node<'float'>,
        Node<'bool'>,
        Node<'bool'>,
        Node<'bool'>,
      ]) => {
        const position = this.toFilePosition(point);
        const colourPoint = fromNodes<ColourPoint>({
          position,
          epsilon: epsilon.mul(this.unit),
          isCutFace,
          isInside,
          exceedsEpsilon,
        });
        if (this.orbitConstants)
          return toNodes(
            computeOrbitColourIndex(tslOperations, shape, this.maps.sampler, this.orbitConstants.nodes, colourPoint),
          );
        const estimate = fromNodes<Estimate>(field.sample(point, epsilon));
        return toNodes(computeEstimateColourIndex(tslOperations, this.estimateSettings.nodes, estimate, colourPoint));
      },
      createFunctionLayout(
        functionName,
        { point: 'vec3', epsilon: 'float', isCutFace: 'bool', isInside: 'bool', exceedsEpsilon: 'bool' },
        'float',
      ),
    );
  }

  set({ preset, iterations, unit }: ResolvedView3D, file: Uint8Array): void {
    const shape = toMandelbulb3dShape({ ...preset, iterations }, false);
    const source = readColourSource(file, preset.lighting.surface);
    this.maps.set(getMapAtlas(shape));
    this.orbitConstants?.set(computeOrbitColourConstants(shape, source, MAX_LENGTH));
    const trapIncludesStart = !preset.distanceFunction && !hasDifsPart(preset);
    this.estimateSettings.set({ usesSecondSource: source.usesSecondSource, trapIncludesStart, iterations });
    this.eye.value.fromArray(getCameraPosition(preset)).divideScalar(getUnitLength(preset));
    this.unit.value = unit / getUnitLength(preset);
  }

  dispose(): void {
    this.maps.dispose();
  }

  toFilePosition(point: Node<'vec3'>): Node<'vec3'> {
    return point.sub(this.field.eye).mul(this.unit).add(this.eye).toConst();
  }

  /** Returns the index of a surface point, from 0 to `MAX_INDEX`. */
  compute({ point, epsilon, distance, isInside }: SurfaceHit, isCutFace: Node<'bool'>): Node<'float'> {
    return this.sampleIndex(point, epsilon, isCutFace, isInside, distance.greaterThan(epsilon)).toConst();
  }
}
