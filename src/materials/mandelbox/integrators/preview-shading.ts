// What the canvas shows of a path-traced preset while the view moves.
import { noop } from 'es-toolkit';
import { float, If, vec3 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { ResolvedView3D } from '../../../camera/resolved-view.ts';
import type { RadianceImage } from '../../../formats/environment/radiance-image.ts';
import type { Real, Vector } from '../../../formulas/3d/operations.ts';
import { getLightLayout } from '../../../presets/mandelbox/lighting.ts';
import type { MandelboxPreset } from '../../../presets/preset.ts';
import { LitShading, type LitScene } from '../../../shading/lit-shading.ts';
import { INFINITE_DISTANCE } from '../../../shading/path-model.ts';
import { fromNodes, toNodes } from '../../tsl/formula-values.ts';
import { tslOperations } from '../fields/tsl-operations.ts';
import { computeNormal, type RayHit } from '../marching/intersection.ts';
import type { MarchContext } from '../marching/march-context.ts';
import type { EffectLevel } from '../shading/ray-shading.ts';
import { Shading, toViewRay } from '../shading/shading.ts';
import { Emission } from './emission.ts';
import { Environment } from './environment.ts';
import { getPathFeatures, loadPresetEnvironment } from './features.ts';
import { Ground } from './ground.ts';
import { selectValue } from './sampling.ts';

/** Shown until the preset's environment image is decoded. */
const BLACK_IMAGE: RadianceImage = { width: 1, height: 1, rgb: new Float32Array(3) };

/** Lit shading with the ground plane, the emission and the environment image of path tracing. */
export class PreviewShading extends Shading {
  private readonly ground?: Ground;
  private readonly emission?: Emission;
  private readonly environment?: Environment;
  private environmentImage = BLACK_IMAGE;

  constructor(context: MarchContext, preset: MandelboxPreset) {
    super(context, getLightLayout(preset.lighting));
    const { hasGround, hasEmission, hasEnvironmentImage } = getPathFeatures(preset);
    this.ground = hasGround ? new Ground(context.field.eye) : undefined;
    this.emission = hasEmission ? new Emission() : undefined;
    this.environment = hasEnvironmentImage ? new Environment(context.rayGenerator.up, true) : undefined;
  }

  override set(view: ResolvedView3D, effects: EffectLevel): void {
    super.set(view, effects);
    this.ground?.set(view);
    this.emission?.set(view.preset);
    this.environment?.set(view.preset, this.environmentImage);
    // The path tracer loads the same image, and reports its errors.
    loadPresetEnvironment(view.preset).then((image = BLACK_IMAGE) => (this.environmentImage = image), noop);
  }

  override computeColour(
    shapeHit: RayHit,
    _screenPosition: Node<'vec2'>,
    getMeanDepth: () => Node<'float'>,
  ): Node<'vec3'> {
    const { ray } = shapeHit;
    const groundDepth = this.ground?.intersectRay(ray.origin, ray.direction) ?? float(INFINITE_DISTANCE);
    const shapeDepth = selectValue<Node<'float'>>(shapeHit.isHit, shapeHit.depth, float(INFINITE_DISTANCE));
    const isGround = groundDepth.lessThan(shapeDepth).toConst();
    const depth = selectValue(isGround, groundDepth, shapeHit.depth);
    const hit = { ...shapeHit, depth, isHit: shapeHit.isHit.or(isGround).toConst() };
    const normal = vec3(0, 1, 0).toVar();
    If(shapeHit.isHit.and(isGround.not()), () => void normal.assign(computeNormal(this.context, shapeHit)));
    const emitted = vec3(0).toVar();
    const shading = new LitShading(tslOperations, this.createPreviewScene(isGround, emitted));
    const reflected = shading.computeRadiance(
      toViewRay(hit),
      fromNodes<Vector>(normal),
      fromNodes<Real>(getMeanDepth().toConst()),
    );
    return toNodes(shading.toDisplayColour(fromNodes<Vector>(toNodes(reflected).add(emitted))));
  }

  override dispose(): void {
    super.dispose();
    this.environment?.dispose();
  }

  /** The scene's palette lookup also assigns `emitted`. */
  private createPreviewScene(isGround: Node<'bool'>, emitted: Node<'vec3'>): LitScene {
    const { ground, emission, environment } = this;
    const scene = this.createScene();
    return {
      ...scene,
      samplePalette(position) {
        const albedo = toNodes(scene.samplePalette(position)).toConst();
        if (emission)
          emitted.assign(albedo.mul(emission.computeStrength(toNodes(position)).mul(float(isGround.not()))));
        return fromNodes<Vector>(ground ? selectValue<Node<'vec3'>>(isGround, ground.albedo.rgb, albedo) : albedo);
      },
      environment: environment && {
        sampleBackground: (direction) => fromNodes<Vector>(environment.sampleBackground(toNodes(direction))),
        computeIrradiance: (normal) => fromNodes<Vector>(environment.map!.estimateIrradiance(toNodes(normal))),
      },
    };
  }
}
