import { If, mix, vec4 } from 'three/tsl';
import type { ComputeNode, WebGPURenderer } from 'three/webgpu';
import { INFINITE_DISTANCE } from '../../shading/path-model.ts';
import type { ResolvedView3D } from '../../camera/resolved-view.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';
import { GpuBuffer } from '../gpu/buffer.ts';
import { ResourceStack } from '../gpu/resource-stack.ts';
import { intersectPointLights } from './integrators/direct-light.ts';
import { getPathFeatures, type PathFeatures } from './integrators/features.ts';
import { PathScene } from './integrators/path-scene.ts';
import { withBucketCount, type PrimaryRays, type SampleRange } from './primary-rays.ts';
import { Shading } from './shading/shading.ts';

/** Accumulates what the camera rays hit, with the pixel positions and lens points of the colour's samples. */
export class SurfacePasses {
  /** Per pixel: the mean albedo and the fraction of the rays that hit. */
  readonly albedoAndAlpha: GpuBuffer<'vec4'>;
  /** Per pixel: the mean normal, and the depth at the pixel's centre in the view's unit, or −1 for a miss. */
  readonly normalAndDepth: GpuBuffer<'vec4'>;
  readonly kernel: ComputeNode;
  private readonly resources = new ResourceStack();
  private readonly shading: Shading;
  private readonly scene: PathScene;
  private readonly rays: PrimaryRays;
  private isShaded = false;

  constructor(gpuRenderer: WebGPURenderer, rays: PrimaryRays, { preset }: ResolvedView3D) {
    const { resources } = this;
    this.rays = rays;
    this.albedoAndAlpha = resources.add(new GpuBuffer(gpuRenderer, 'vec4'));
    this.normalAndDepth = resources.add(new GpuBuffer(gpuRenderer, 'vec4'));
    this.shading = resources.add(new Shading(rays.context));
    this.scene = resources.add(new PathScene(rays, this.shading, getSurfaceFeatures(preset), 'mis'));
    this.kernel = resources.add(
      rays.createKernel('surfacePasses', ({ hit: rayHit }, index) => {
        const hit = this.scene.resolvePrimaryHit(rayHit);
        const [albedo, normal] = [vec4(0).toVar(), vec4(0, 0, 0, -1).toVar()];
        const lightDepth = intersectPointLights(
          this.scene.computeLightCones(rayHit.ray.origin),
          hit.direction,
        ).distance;
        If(lightDepth.lessThan(hit.depth), () => {
          albedo.assign(vec4(1));
          normal.assign(vec4(hit.direction.negate(), lightDepth));
        }).ElseIf(hit.depth.lessThan(INFINITE_DISTANCE), () => {
          const vertex = this.scene.surface.createVertex(hit);
          albedo.assign(vec4(vertex.albedo, 1));
          normal.assign(vec4(vertex.normal, hit.depth));
        });
        const [meanAlbedo, meanNormal] = [
          this.albedoAndAlpha.node.element(index),
          this.normalAndDepth.node.element(index),
        ];
        If(rays.sampleIndex.greaterThan(0), () => {
          const weight = rays.sampleIndex.add(1).reciprocal().toConst();
          albedo.assign(mix(meanAlbedo, albedo, weight));
          normal.assign(vec4(mix(meanNormal.xyz, normal.xyz, weight), meanNormal.w));
        });
        meanAlbedo.assign(albedo);
        meanNormal.assign(normal);
      }),
    );
  }

  set(view: ResolvedView3D, pixelCount: number): void {
    this.isShaded = view.preset.shading !== 'headlight';
    this.shading.set(view, 'all');
    this.scene.set(view);
    for (const buffer of [this.albedoAndAlpha, this.normalAndDepth]) buffer.resize(pixelCount);
  }

  getPasses(range: SampleRange): ComputeNode[] {
    return [...this.rays.getPrepasses(range, this.isShaded), withBucketCount(this.kernel, range.bucketCount)];
  }

  dispose(): void {
    this.resources.dispose();
  }
}

/** The features that change what a camera ray hits. Only path tracing shows the ground and the point lights. */
export function getSurfaceFeatures(preset: MandelboxPreset): PathFeatures {
  const features = { ...getPathFeatures(preset), hasSpecular: false, hasEmission: false, hasEnvironmentImage: false };
  return preset.shading === 'path-traced' ? features : { ...features, lights: [], hasGround: false };
}
