import { isEqual } from 'es-toolkit';
import {
  Mesh,
  PlaneGeometry,
  Quaternion,
  Vector2,
  Vector3,
  type Camera,
  type PerspectiveCamera,
  type WebGPURenderer,
} from 'three/webgpu';
import { resolveView3D, type ResolvedView3D } from '../../camera/resolved-view.ts';
import { Framebuffer } from '../../materials/gpu/framebuffer.ts';
import { ResourceStack } from '../../materials/gpu/resource-stack.ts';
import { createFullFrameDispatch, type Raymarcher } from '../../materials/mandelbox/raymarcher.ts';
import { SceneMaterial } from '../../materials/mandelbox/scene-material.ts';
import { InputError } from '../../parameters/input-error.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';
import { ShaderCache } from '../mandelbox/shader-cache.ts';

interface FractalSettings {
  preset: MandelboxPreset;
  background: boolean;
}

const SCALE_TOLERANCE = 1e-4;

/** A 3D preset as an object of a three.js scene. It is ray marched from whichever camera renders it. */
export class FractalObject extends Mesh {
  private readonly resources = new ResourceStack();
  private readonly shaderCache: ShaderCache;
  private readonly gpuRenderer: WebGPURenderer;
  private active?: { raymarcher: Raymarcher; material: SceneMaterial; settings: FractalSettings; view: ResolvedView3D };
  private lastView?: ResolvedView3D;

  constructor(gpuRenderer: WebGPURenderer) {
    super(new PlaneGeometry(2, 2));
    this.gpuRenderer = gpuRenderer;
    this.resources.add(this.geometry);
    this.shaderCache = this.resources.add(
      new ShaderCache(gpuRenderer, this.resources.add(new Framebuffer(gpuRenderer))),
    );
    this.resources.defer(() => this.active?.material.dispose());
    this.frustumCulled = false;
    this.visible = false;
  }

  /** Call before each frame. Returns false while a shader compiles, during which the previous preset is drawn. */
  update(settings: FractalSettings, camera: Camera): boolean {
    const view = this.resolveView(settings.preset, camera);
    const raymarcher = this.shaderCache.poll(view);
    if (!raymarcher) return false;
    const isSameShader = raymarcher === this.active?.raymarcher;
    if (!isSameShader) this.active?.material.dispose();
    const material = isSameShader ? this.active!.material : new SceneMaterial(raymarcher);
    this.active = { raymarcher, material, settings, view };
    this.material = material;
    this.visible = true;
    return true;
  }

  /** The camera may have moved since `update`, or may be another. */
  override onBeforeRender(_renderer: unknown, _scene: unknown, camera: Camera): void {
    const { raymarcher, material, settings, view: updatedView } = this.active!;
    const currentView = this.resolveView(settings.preset, camera);
    const view = currentView.isDeep === updatedView.isDeep ? currentView : updatedView;
    material.unit.value = view.unit * this.matrixWorld.getMaxScaleOnAxis();
    material.showsSky.value = Number(settings.background);
    raymarcher.setView(view);
    void this.gpuRenderer.compute(raymarcher.getPrepasses(createFullFrameDispatch(view.frame)));
  }

  /** The plane only covers the screen, so it must not receive pointer events. */
  override raycast(): void {}

  override dispose(): void {
    this.resources.dispose();
  }

  private resolveView(source: MandelboxPreset, camera: Camera): ResolvedView3D {
    const { width, height } =
      this.gpuRenderer.getRenderTarget() ?? this.gpuRenderer.getDrawingBufferSize(new Vector2());
    const preset = { ...source, camera: this.getLocalCamera(source, camera) };
    const frame = { width, height };
    const { lastView } = this;
    if (lastView && isEqual(lastView.frame, frame) && isEqual(lastView.preset, preset)) return lastView;
    return (this.lastView = resolveView3D(preset, frame));
  }

  /** Returns `camera` in the coordinates of the fractal. */
  private getLocalCamera({ camera: own, marching }: MandelboxPreset, camera: Camera): MandelboxPreset['camera'] {
    if (!('isPerspectiveCamera' in camera)) throw new InputError('a 3D fractal needs a perspective camera');
    const [position, quaternion, scale] = [new Vector3(), new Quaternion(), new Vector3()];
    for (const object of [this, camera]) object.updateWorldMatrix(true, false);
    this.matrixWorld.clone().invert().multiply(camera.matrixWorld).decompose(position, quaternion, scale);
    if (!(Math.max(...scale) - Math.min(...scale) <= SCALE_TOLERANCE * scale.y))
      throw new InputError('the scale of a 3D fractal must be positive, and equal on all axes');
    const perspective = camera as PerspectiveCamera;
    return {
      position: position.toArray().map(String) as [string, string, string],
      quaternion: quaternion.toArray(),
      fov: perspective.getEffectiveFOV(),
      lens: 'pinhole',
      // Mandelbulb3D's epsilon and fog are measured from its own near and far planes.
      ...(marching.mandelbulb3d ? { near: own.near, far: own.far } : { near: perspective.near * scale.y, far: 'auto' }),
    };
  }
}
