// Shades an imported preset as Mandelbulb3D does. This gathers the inputs of the equations in `shading-model.ts`
// and `compositing.ts`.
import { mapValues } from 'es-toolkit';
import { float, If, mix, select, sRGBTransferEOTF, sRGBTransferOETF, uniform, vec2, vec3 } from 'three/tsl';
import type { ComputeNode, Node, WebGPURenderer } from 'three/webgpu';
import type { ResolvedView3D } from '../../../../camera/resolved-view.ts';
import { completeImportedLights, decodeImportedFile } from '../../../../formats/mandelbulb3d/imported-lighting.ts';
import { colourStruct, effectsStruct } from '../../../../formats/mandelbulb3d/layout.ts';
import { getSurfacePalettes, type SurfacePalettes } from '../../../../formats/mandelbulb3d/palettes.ts';
import { computeShadingConstants } from '../../../../formats/mandelbulb3d/shading-constants.ts';
import { RAY_OCCLUSION_METHOD } from '../../../../formats/mandelbulb3d/secondary-rays.ts';
import * as compositing from '../../../../formats/mandelbulb3d/compositing.ts';
import * as model from '../../../../formats/mandelbulb3d/shading-model.ts';
import type { Real, Vector } from '../../../../formulas/3d/operations.ts';
import type { Size } from '../../../../math/geometry.ts';
import { countImportedLights, hasReflections } from '../../../../presets/mandelbox/lighting.ts';
import { listShadingMapKeys } from '../../../../presets/mandelbox/maps.ts';
import type { MandelboxPreset } from '../../../../presets/preset.ts';
import type { GpuBuffer } from '../../../gpu/buffer.ts';
import { PaletteLookup } from '../../../gpu/palette-lookup.ts';
import { ResourceStack } from '../../../gpu/resource-stack.ts';
import { fromNodes, toNodes } from '../../../tsl/formula-values.ts';
import { bindUniforms, tslOperations } from '../../fields/tsl-operations.ts';
import { getHitEpsilon } from '../../marching/camera-rays.ts';
import { castRay, type Marcher, type RayHit } from '../../marching/intersection.ts';
import { getRayPoint, type MarchContext } from '../../marching/march-context.ts';
import type { PrimaryRays } from '../../primary-rays.ts';
import { includesEffect, type EffectLevel, type RayShading, type Wavefront } from '../ray-shading.ts';
import { applyAtmosphere } from './atmosphere.ts';
import { ColourIndex } from './colour-index.ts';
import { ColourMap } from './colour-map.ts';
import { HorizonOcclusion } from './horizon-occlusion.ts';
import type { HorizonSettings } from './horizon-samples.ts';
import { LightingMaps } from './lighting-maps.ts';
import { sumReflections, type PathState, type ShadedSegment } from './reflections.ts';
import { SurfaceRays, toRayOrigin, type SurfaceHit } from './surface-rays.ts';
import { Lights } from './lights.ts';
import { Mandelbulb3dWavefront } from './wavefront.ts';

/** Bounds the height map's ray count times the cost of a ray, so that its single dispatch cannot trip a watchdog. */
const MAX_HEIGHT_MAP_WORK = 2 ** 27;

const toDisplayColour = (linear: Node<'vec3'>): Node<'vec3'> => sRGBTransferOETF(linear) as Node<'vec3'>;

/** What the distance estimates around a hit determine, besides its occlusion. `shadows` has each light's visibility. */
export interface Surface {
  normal: Node<'vec3'>;
  roughness: Node<'float'>;
  shadows: Node<'float'>[];
}

type SurfaceSource = (hit: SurfaceHit) => Surface;

export class Mandelbulb3dShading implements RayShading {
  private readonly resources = new ResourceStack();
  private readonly constants: ReturnType<typeof bindUniforms<model.ShadingConstants>>;
  private readonly palettes: Record<keyof SurfacePalettes, PaletteLookup> = {
    diffuse: this.resources.add(new PaletteLookup()),
    specular: this.resources.add(new PaletteLookup()),
    cutDiffuse: this.resources.add(new PaletteLookup()),
    cutSpecular: this.resources.add(new PaletteLookup()),
  };
  readonly lights: Lights;
  private readonly roughnessGain = uniform(0);
  private readonly usesHorizonOcclusion = uniform(0);
  private readonly hasOcclusion = uniform(0);
  readonly bounceCount = uniform(0);
  /** Reflections are compiled only if this is defined. */
  private readonly reflectionMarcher?: Marcher;
  private readonly countsSteps = uniform(0);
  private readonly context: MarchContext;
  readonly rays: SurfaceRays;
  private readonly colourIndex: ColourIndex;
  private readonly colourMap?: ColourMap;
  private readonly lightingMaps?: LightingMaps;
  private readonly horizonOcclusion: HorizonOcclusion;
  private horizonSettings!: HorizonSettings;
  private view!: ResolvedView3D;
  private effects?: EffectLevel;
  private readonly gpuRenderer: WebGPURenderer;

  constructor(gpuRenderer: WebGPURenderer, context: MarchContext, marcher: Marcher, preset: MandelboxPreset) {
    [this.gpuRenderer, this.context] = [gpuRenderer, context];
    this.reflectionMarcher = hasReflections(preset) ? marcher : undefined;
    this.constants = bindUniforms(computeShadingConstants(preset));
    this.rays = new SurfaceRays(context, preset);
    this.lights = new Lights(this.rays.secondary, context.field.eye, countImportedLights(preset));
    this.colourIndex = this.resources.add(new ColourIndex(context.field, preset, 'sampleColourIndex'));
    if (preset.maps?.colour) this.colourMap = this.resources.add(new ColourMap(context.field, preset));
    if (listShadingMapKeys(preset).some((key) => key !== 'colour'))
      this.lightingMaps = this.resources.add(new LightingMaps(preset));
    this.horizonOcclusion = new HorizonOcclusion(gpuRenderer, (screenPosition) => {
      const hit = castRay(context, marcher, context.rayGenerator.generateRay(screenPosition));
      return this.computeHeight(this.computeDepth(hit, screenPosition));
    });
    this.resources.add(this.horizonOcclusion);
  }

  get kernels(): ComputeNode[] {
    return this.horizonOcclusion.kernels;
  }

  get hasReflections(): boolean {
    return this.reflectionMarcher !== undefined;
  }

  createWavefront(rays: PrimaryRays, recordBuffer: GpuBuffer<'float'>): Wavefront | undefined {
    const prepass = rays.mandelbulb3dPrepass;
    return prepass && new Mandelbulb3dWavefront(this.gpuRenderer, rays, prepass, this, recordBuffer);
  }

  set(view: ResolvedView3D, effects: EffectLevel): void {
    if (view === this.view && effects === this.effects) return;
    [this.view, this.effects] = [view, effects];
    const preset = completeImportedLights(view.preset);
    const { occlusion, reflections } = preset.lighting;
    const file = decodeImportedFile(preset.mandelbulb3d!);
    const constants = computeShadingConstants(preset);
    this.constants.set(constants);
    this.rays.set(view, file);
    this.colourIndex.set(view, file);
    this.colourMap?.set(view, file);
    this.lightingMaps?.set(preset, file);
    for (const [name, palette] of Object.entries(getSurfacePalettes(file, preset))) {
      this.palettes[name as keyof SurfacePalettes].set(palette);
    }
    this.lights.set(preset.lighting, view, effects === 'all');
    const { occlusionMethod, occlusionThreshold, occlusionFadesOut, occlusionMirror } = effectsStruct.get(file);
    const hasOcclusion = occlusion.enabled && includesEffect(effects, 'occlusion');
    this.usesHorizonOcclusion.value = Number(hasOcclusion && occlusionMethod !== RAY_OCCLUSION_METHOD);
    this.hasOcclusion.value = Number(hasOcclusion);
    this.bounceCount.value = effects === 'all' ? reflections.bounces : 0;
    this.horizonSettings = {
      isWide: occlusionMethod > 0,
      isJittered: occlusionMethod === 2,
      threshold: Math.max(0.01, occlusionThreshold),
      fadesOut: occlusionFadesOut,
      mirrorSize: Math.min(0.9, occlusionMirror / 100),
    };
    this.countsSteps.value = Number(constants.dynamicFog.densityPerStep !== 0 && effects === 'all');
    this.roughnessGain.value = colourStruct.get(file).roughnessGain / 255;
  }

  getPrepasses(frame: Size): ComputeNode[] {
    if (!this.usesHorizonOcclusion.value) return [];
    const { preset, frame: fullFrame } = this.view;
    const rayCost = this.context.field.getSampleCost(this.view) / Math.min(1, preset.marching.stepSize);
    const aspect = fullFrame.width / fullFrame.height;
    return this.horizonOcclusion.getPasses(this.horizonSettings, frame, aspect, MAX_HEIGHT_MAP_WORK / rayCost);
  }

  computeColour(hit: RayHit, screenPosition: Node<'vec2'>): Node<'vec3'> {
    const shadeSegment = (segmentHit: RayHit, path: PathState): ShadedSegment =>
      this.shadeSegment(segmentHit, screenPosition, path, (surfaceHit) => this.traceSurface(surfaceHit));
    const sum = this.reflectionMarcher
      ? sumReflections(this.context, this.reflectionMarcher, hit, this.bounceCount, shadeSegment)
      : shadeSegment(hit, { bounce: float(0), weight: float(1) }).colour;
    return this.toLinearColour(sum);
  }

  /** `sum` is the light along a path. */
  toLinearColour(sum: Node<'vec3'>): Node<'vec3'> {
    const colour = compositing.toDisplayColour(tslOperations, this.constants.nodes, fromNodes<Vector>(sum.toConst()));
    return sRGBTransferEOTF(toNodes(colour)) as Node<'vec3'>;
  }

  dispose(): void {
    this.resources.dispose();
  }

  /** The members other than `row` are meaningless for a miss. */
  toSurfaceHit(hit: RayHit, screenPosition: Node<'vec2'>, bounce: Node<'float'>): SurfaceHit {
    const { ray, depth } = hit;
    const view = fromNodes<Vector>(ray.direction);
    const row = float(0.5).sub(screenPosition.y).saturate().toVar();
    If(bounce.greaterThan(0), () => {
      row.assign(toNodes(compositing.computeReflectionRow(tslOperations, this.constants.nodes, view)));
    });
    return {
      ...hit,
      point: getRayPoint(ray, depth).toConst(),
      epsilon: getHitEpsilon(ray, depth),
      rayLength: this.computeDepth(hit, screenPosition).mul(toNodes(this.rays.constants.nodes.planeHeight)).toConst(),
      row,
      isCutFace: depth.lessThanEqual(ray.start).and(bounce.equal(0)).toConst(),
    };
  }

  /** A cut face has no shadows. For any other hit, `traceShadows` is emitted once the normal is known. */
  computeSurface(hit: SurfaceHit, traceShadows: (normal: Node<'vec3'>) => void): Omit<Surface, 'shadows'> {
    const isClipped = hit.clipNormal.dot(hit.clipNormal).greaterThan(0);
    const normal = select(isClipped, hit.clipNormal, this.context.rayGenerator.forward.negate()).uniformFlow().toVar();
    const roughness = float(0).toVar();
    If(hit.isCutFace.not(), () => {
      const estimated = this.rays.computeNormal(hit);
      normal.assign(estimated.normal);
      roughness.assign(estimated.roughness.mul(this.roughnessGain));
      traceShadows(normal);
    });
    return { normal, roughness };
  }

  shadeSegment(
    rayHit: RayHit,
    screenPosition: Node<'vec2'>,
    path: PathState,
    getSurface: SurfaceSource,
  ): ShadedSegment {
    const constants = this.constants.nodes;
    const hit = this.toSurfaceHit(rayHit, screenPosition, path.bounce);
    const isReflected = path.bounce.greaterThan(0).toConst();
    const depth = this.computeDepth(hit, screenPosition);
    const startDepth = this.computeDepth({ depth: hit.ray.start, isHit: hit.isHit }, screenPosition).mul(
      float(isReflected),
    );
    const surface = { colour: vec3(0).toVar(), normal: vec3(0).toVar(), specular: vec3(0).toVar() };
    If(hit.isHit, () => {
      const { colour, normal, specular } = this.shadeHit(hit, getSurface(hit), screenPosition, depth, path);
      surface.colour.assign(colour);
      surface.normal.assign(normal);
      surface.specular.assign(specular);
    });
    // Without a count, this value gives no dynamic fog at the pivot's depth.
    const stepCount = toNodes(constants.dynamicFog.stepOffset).toVar();
    If(this.countsSteps.equal(1), () => void stepCount.assign(this.rays.countSteps(hit)));
    const { aspect, planeHeight } = toNodes(this.rays.constants.nodes);
    const { colour, transmittance } = applyAtmosphere(constants, this.lightingMaps?.sampler, {
      surface: surface.colour,
      view: hit.ray.direction,
      isHit: hit.isHit,
      isReflected,
      row: hit.row,
      column: screenPosition.x.div(aspect).add(0.5),
      depth,
      startDepth,
      stepCount,
      incidences: this.lights
        .computeIncidences(getRayPoint(hit.ray, hit.ray.start))
        .map((incidence) => ({ ...incidence, distance: incidence.distance.div(planeHeight) })),
    });
    const reflectance = compositing.computeReflectance(
      tslOperations,
      constants,
      fromNodes<Vector>(surface.specular),
      transmittance,
    );
    return { ...toNodes({ colour, reflectance }), normal: surface.normal };
  }

  private traceSurface(hit: SurfaceHit): Surface {
    const shadows = Array.from({ length: this.lights.count }, () => float(1).toVar());
    return { ...this.computeSurface(hit, (normal) => this.lights.traceShadows(hit, normal, shadows)), shadows };
  }

  /** The depth in the unit of the equations. It counts from the start plane, even where a cutting plane moves the start. */
  private computeDepth({ depth, isHit }: Pick<RayHit, 'depth' | 'isHit'>, screenPosition: Node<'vec2'>): Node<'float'> {
    const { start } = this.context.rayGenerator.generateRay(screenPosition);
    const far = toNodes(this.constants.nodes.depth.far);
    return select(isHit, depth.sub(start).max(0).div(toNodes(this.rays.constants.nodes.planeHeight)), far)
      .uniformFlow()
      .toConst();
  }

  /** The height that screen-space occlusion compares, in frame heights. Near the start plane it is −`depth`. */
  private computeHeight(depth: Node<'float'>): Node<'float'> {
    const curvature = toNodes(this.constants.nodes.depth.curvature);
    return toNodes(compositing.computeBufferDepth(this.constants.nodes, fromNodes<Real>(depth)))
      .mul(-2)
      .div(curvature)
      .toConst();
  }

  private shadeHit(
    hit: SurfaceHit,
    { normal, roughness, shadows }: Surface,
    screenPosition: Node<'vec2'>,
    depth: Node<'float'>,
    { bounce, weight }: PathState,
  ): Record<'colour' | 'normal' | 'specular', Node<'vec3'>> {
    const { ray, isCutFace } = hit;
    const constants = this.constants.nodes;
    // Screen-space occlusion cannot see a reflected surface.
    const usesHorizon = this.usesHorizonOcclusion.equal(1).and(bounce.equal(0)).toConst();
    const usesRays = this.hasOcclusion.equal(1).and(usesHorizon.not()).toConst();
    const occlusion = mix(model.DEFAULT_OCCLUSION, 0, this.hasOcclusion).toVar();
    If(usesRays.and(isCutFace.not()), () => {
      const phase = screenPosition
        .dot(vec2(12_989, 78_233))
        .fract()
        .mul(2 * Math.PI);
      const traced = this.rays.secondary.traceOcclusion(
        toRayOrigin(hit),
        fromNodes<Vector>(normal),
        fromNodes<Real>(phase.toConst()),
        fromNodes<Real>(weight),
      );
      occlusion.assign(toNodes(traced.mul(compositing.computeOcclusionWeight(tslOperations, fromNodes<Real>(bounce)))));
    });
    If(usesHorizon, () => {
      const gradient = this.computeHeightGradient(hit, normal, depth);
      occlusion.assign(this.horizonOcclusion.compute(screenPosition, this.computeHeight(depth), gradient));
    });

    const index = this.colourIndex.compute(hit, isCutFace);
    const paletteSample = fromNodes<model.PaletteSample>({ index, isCutFace, depth });
    const position = toNodes(model.computePalettePosition(tslOperations, constants, paletteSample)).toConst();
    const colours = mapValues(this.palettes, (palette) => palette.sampleColour(position));
    const paletteColour = toDisplayColour(mix(colours.diffuse, colours.cutDiffuse, float(isCutFace))).toConst();
    const diffuse = this.colourMap?.apply(hit, isCutFace, { normal, roughness, paletteColour }) ?? paletteColour;
    const specular = toDisplayColour(mix(colours.specular, colours.cutSpecular, float(isCutFace))).toConst();
    const lights = this.lights
      .computeIncidences(hit.point)
      .map((incidence, light) => fromNodes<model.LightSample>({ ...incidence, shadow: shadows[light]! }));
    const geometry = fromNodes<model.SurfaceGeometry>({ normal, view: ray.direction, roughness });
    const responses = model.computeLightResponses(tslOperations, constants, geometry, lights);
    const mapLight = this.lightingMaps
      ? toNodes(this.lightingMaps.sampler.sampleLightMaps(geometry.normal, geometry.roughness))
      : vec3(0);
    const surface = fromNodes<model.SurfaceSample>({ normal, mapLight, diffuse, specular, occlusion });
    return { colour: toNodes(model.shadeSurface(tslOperations, constants, surface, responses)), normal, specular };
  }

  /** The gradient of `computeHeight` on the tangent plane, along the screen's x and y. */
  private computeHeightGradient({ ray }: SurfaceHit, normal: Node<'vec3'>, depth: Node<'float'>): Node<'vec2'> {
    const { right, up } = this.context.rayGenerator;
    const curvature = toNodes(this.constants.nodes.depth.curvature);
    const tilt = vec2(normal.dot(right), normal.dot(up)).div(normal.dot(ray.direction).min(-0.05));
    return tilt
      .mul(depth.mul(toNodes(this.rays.constants.nodes.fov)).add(1))
      .div(depth.mul(curvature).add(1).sqrt())
      .toConst();
  }
}
