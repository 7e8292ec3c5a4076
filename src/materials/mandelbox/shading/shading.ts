// Binds the equations of `src/shading` to uniforms and to the shader's rays.
import { float, If, mix, uniform, vec2, vec3 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { ResolvedView3D } from '../../../camera/resolved-view.ts';
import type { Bool, Real, Vector } from '../../../formulas/3d/operations.ts';
import {
  DEFAULT_LIGHT_LAYOUT,
  lightingParameter,
  shadingParameter,
  type LightLayout,
} from '../../../presets/mandelbox/lighting.ts';
import {
  computeHeadlightColour,
  LitShading,
  type ColourPoint,
  type LightIncidence,
  type LitScene,
} from '../../../shading/lit-shading.ts';
import type { SceneGeometry, ViewRay } from '../../../shading/secondary-rays.ts';
import {
  computeLitConstants,
  type LightingSettings,
  type LightSettings,
  type LitConstants,
} from '../../../shading/settings.ts';
import { PaletteLookup } from '../../gpu/palette-lookup.ts';
import { createUniforms, type Uniforms } from '../../gpu/uniforms.ts';
import { fromNodes, toNodes, type Nodes } from '../../tsl/formula-values.ts';
import { bindUniforms, tslOperations } from '../fields/tsl-operations.ts';
import { getHitEpsilon } from '../marching/camera-rays.ts';
import { computeNormal, type Marcher, type RayHit } from '../marching/intersection.ts';
import type { MarchContext } from '../marching/march-context.ts';
import { LightSource } from './light-source.ts';
import { traceReflections } from './reflections.ts';
import { EFFECT_LEVELS, type EffectLevel, type RayShading } from './ray-shading.ts';

/** A light that the shader contains. */
interface CompiledLight extends LightLayout {
  uniforms: Uniforms<typeof lightingParameter.fields.sun.fields>;
  source: LightSource;
}

export function createGeometry(context: MarchContext): SceneGeometry {
  const { distanceScale, maxSteps, field, rayGenerator, clipPlanes, boundingCube } = context;
  const { forward, near } = rayGenerator;
  return {
    ...fromNodes<Omit<SceneGeometry, 'sampleDistance' | 'computeClipDistance' | 'computeExitDistance'>>({
      distanceScale,
      maxSteps,
      eye: field.eye,
      forward,
      near,
    }),
    sampleDistance: (point, epsilon, isInside) =>
      fromNodes<Real>(context.sampleDistance(toNodes(point), toNodes(epsilon), toNodes(isInside))),
    computeExitDistance(ray) {
      const { origin, direction, base, growth } = toNodes(ray);
      return fromNodes<Real>(boundingCube.computeExitDepth({ origin, direction, tolerance: vec2(base, growth) }));
    },
    computeClipDistance: (point) => fromNodes<Real>(clipPlanes.computeSignedDistance(toNodes(point))),
  };
}

export const toViewRay = ({ ray, depth, isHit, isInside }: RayHit): ViewRay => ({
  ...fromNodes<Omit<ViewRay, 'getEpsilon'>>({ ...ray, depth, isHit, isInside }),
  getEpsilon: (t) => fromNodes<Real>(getHitEpsilon(ray, toNodes(t))),
});

/** The "lit" and "headlight" shadings. */
export class Shading implements RayShading {
  private readonly uniforms = createUniforms({ ...lightingParameter.fields, shading: shadingParameter });
  private readonly constants = bindUniforms<LitConstants>({ lastStopPosition: 0, sinHalfFov: 0, fogOffset: 0 });
  private readonly palette = new PaletteLookup();
  private readonly effectLevel = uniform(0);
  protected readonly context: MarchContext;
  private readonly lights: CompiledLight[];
  private readonly reflectionMarcher?: Marcher;
  private readonly hasGlow: boolean;

  /**
   * `layout` starts with the sun and the fill. Reflections are compiled only if there is a `reflectionMarcher`, and
   * the glow only if `hasGlow`.
   */
  constructor(
    context: MarchContext,
    layout: LightLayout[] = DEFAULT_LIGHT_LAYOUT,
    reflectionMarcher?: Marcher,
    hasGlow = true,
  ) {
    this.hasGlow = hasGlow;
    this.reflectionMarcher = reflectionMarcher;
    this.context = context;
    this.lights = layout.map((light) => ({
      ...light,
      uniforms: createUniforms(lightingParameter.fields.sun.fields),
      source: new LightSource(),
    }));
  }

  set(view: ResolvedView3D, effects: EffectLevel): void {
    const { preset } = view;
    for (const { name, uniforms, source } of this.lights) {
      uniforms.set(preset.lighting[name]!);
      source.set(preset.lighting[name]!, view);
    }
    this.uniforms.set({ ...preset.lighting, shading: preset.shading });
    this.constants.set(computeLitConstants(preset));
    this.palette.set(preset.palette);
    this.effectLevel.value = EFFECT_LEVELS[effects];
  }

  /** `getMeanDepth` is emitted only in the branch for "lit" shading. */
  computeColour(hit: RayHit, _screenPosition: Node<'vec2'>, getMeanDepth: () => Node<'float'>): Node<'vec3'> {
    const normalVariable = vec3(0).toVar();
    If(hit.isHit, () => void normalVariable.assign(computeNormal(this.context, hit)));
    const [direction, normal] = [fromNodes<Vector>(hit.ray.direction), fromNodes<Vector>(normalVariable)];
    const colour = toNodes(computeHeadlightColour(tslOperations, direction, normal)).toVar();
    If(this.uniforms.nodes.shading.is('headlight').not(), () => {
      const shading = new LitShading(tslOperations, this.createScene());
      const radiance = this.computeRadiance(shading, hit, normalVariable, fromNodes<Real>(getMeanDepth().toConst()));
      colour.assign(toNodes(shading.toDisplayColour(fromNodes<Vector>(radiance))));
    });
    return colour;
  }

  /** Returns linear RGB. */
  computeAlbedo(point: Nodes<ColourPoint>): Node<'vec3'> {
    return this.sampleSurface(point).albedo;
  }

  /** Returns the albedo, and the position in the palette from which it comes. */
  sampleSurface(point: Nodes<ColourPoint>): { albedo: Node<'vec3'>; palettePosition: Node<'float'> } {
    const shading = new LitShading(tslOperations, this.createScene());
    const palettePosition = toNodes(shading.computePalettePosition(fromNodes<ColourPoint>(point)));
    return { albedo: this.palette.sampleColour(palettePosition).toConst(), palettePosition };
  }

  dispose(): void {
    this.palette.dispose();
  }

  private computeRadiance(shading: LitShading, hit: RayHit, normal: Node<'vec3'>, meanDepth: Real): Node<'vec3'> {
    const shadeHit = (rayHit: RayHit, hitNormal: Node<'vec3'>): Node<'vec3'> =>
      toNodes(shading.computeRadiance(toViewRay(rayHit), fromNodes<Vector>(hitNormal), meanDepth));
    if (!this.reflectionMarcher) return shadeHit(hit, normal);
    const { reflections, surface } = this.uniforms.nodes;
    return traceReflections(this.context, this.reflectionMarcher, hit, normal, {
      bounces: reflections.bounces.mul(float(this.effectLevel.equal(EFFECT_LEVELS.all))),
      strength: reflections.strength,
      shadeHit,
      computeTint: (point) => mix(vec3(1), this.computeAlbedo(point), surface.metal),
    });
  }

  protected createScene(): LitScene {
    const { context } = this;
    const allowsEffect = (level: EffectLevel): Bool =>
      fromNodes<Bool>(this.effectLevel.greaterThanEqual(EFFECT_LEVELS[level]));
    return {
      settings: this.uniforms.nodes as unknown as LightingSettings,
      constants: this.constants.nodes,
      lights: this.lights.map(({ uniforms, source, ...layout }) => ({
        ...layout,
        settings: uniforms.nodes as unknown as LightSettings,
        computeIncidence: (point) =>
          layout.isPoint
            ? fromNodes<Required<LightIncidence>>(source.computeIncidence(toNodes(point).sub(context.field.eye)))
            : { direction: source.offset },
      })),
      geometry: createGeometry(context),
      up: fromNodes<Vector>(context.rayGenerator.up),
      allowsOcclusion: allowsEffect('occlusion'),
      allowsAllEffects: allowsEffect('all'),
      omitsGlow: !this.hasGlow,
      sampleColourSources({ point, epsilon, depth }) {
        const { x, y } = context
          .sampleColourSources(toNodes(point), toNodes(epsilon), toNodes(depth.max(epsilon)))
          .toConst();
        return { trap: fromNodes<Real>(x), colourIndex: fromNodes<Real>(y) };
      },
      samplePalette: (position) => fromNodes<Vector>(this.palette.sampleColour(toNodes(position))),
    };
  }
}
