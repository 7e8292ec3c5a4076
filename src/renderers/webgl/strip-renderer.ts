import { Fn, mix, positionGeometry, screenUV, uniform, vec2, vec4 } from 'three/tsl';
import { Camera, Mesh, NodeMaterial, PlaneGeometry, Vector2, type RenderTarget } from 'three/webgpu';
import type { WebGPURenderer } from 'three/webgpu';
import type { FallbackShader } from '../../materials/webgl/fallback-shader.ts';
import { getSampleJitter } from '../jitter.ts';
import { ResourceStack } from '../../materials/gpu/resource-stack.ts';

export interface Strip {
  sample: number;
  /** In rows of the target, from the top. */
  top: number;
  bottom: number;
}

/** Blends one sample of a shader into the running mean in a strip of a render target. */
export class StripRenderer<P> {
  readonly aspect = uniform(1);
  private readonly resources = new ResourceStack();
  private readonly edges = uniform(new Vector2());
  private readonly jitter = uniform(new Vector2());
  private readonly weight = uniform(1);
  private readonly mesh = new Mesh(this.resources.add(new PlaneGeometry(2, 2)), this.resources.add(new NodeMaterial()));
  private readonly camera = new Camera();
  readonly shader: FallbackShader<P>;

  constructor(shader: FallbackShader<P>) {
    this.shader = this.resources.add(shader);
    const { x, y } = positionGeometry;
    const screenPosition = screenUV.add(this.jitter).sub(0.5).mul(vec2(this.aspect, -1));
    this.mesh.frustumCulled = false;
    Object.assign(this.mesh.material, {
      vertexNode: vec4(x, mix(this.edges.x, this.edges.y, y.max(0)).mul(-2).add(1), 0, 1),
      fragmentNode: Fn(() => vec4(shader.sampleColour(screenPosition.toVar()).saturate(), this.weight))(),
      transparent: true,
    });
  }

  renderStrip(gpuRenderer: WebGPURenderer, target: RenderTarget, { sample, top, bottom }: Strip): void {
    const [right, down] = getSampleJitter(sample);
    this.jitter.value.set(right / target.width, down / target.height);
    this.edges.value.set(bottom / target.height, top / target.height);
    this.weight.value = 1 / (sample + 1);
    gpuRenderer.setRenderTarget(target);
    gpuRenderer.render(this.mesh, this.camera);
    gpuRenderer.setRenderTarget(null);
  }

  dispose(): void {
    this.resources.dispose();
  }
}
