import { float } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { Bsdf } from './bsdf.ts';
import { DirectLight, type IncidentLight } from './direct-light.ts';
import type { PathScene } from './path-scene.ts';
import type { Sampler } from './sampler.ts';
import { computeMisWeight, createBasis, type Basis } from './sampling.ts';
import type { Vertex } from './surface.ts';

/** The light sample and the BSDF sample of one vertex, before visibility. Construct it inside a kernel. */
export class Scattering {
  /** A uniform random number for Russian roulette. */
  readonly rouletteSample: Node<'float'>;
  private readonly lightChoice: Node<'float'>;
  private readonly basis: Basis;
  private readonly bsdf: Bsdf;
  private readonly lights: DirectLight;
  private readonly scene: PathScene;
  private readonly origin: Node<'vec3'>;
  private readonly sample: Sampler;

  /** `direction` is that of the ray that hit `vertex`. */
  constructor(scene: PathScene, vertex: Vertex, direction: Node<'vec3'>, sample: Sampler) {
    [this.scene, this.origin, this.sample] = [scene, vertex.origin, sample];
    this.basis = createBasis(vertex.normal);
    this.bsdf = scene.surface.createBsdf(vertex, this.basis.toLocal(direction.negate()));
    const cones = scene.computeLightCones(vertex.origin);
    this.lights = new DirectLight(cones, scene.environment, vertex.normal, scene.strategy);
    const choice = sample('choice');
    [this.lightChoice, this.rouletteSample] = [choice.x, choice.y];
  }

  /** `radiance` is what the vertex reflects if the shape does not occlude the light, times the MIS weight. */
  sampleLight(): IncidentLight & { direction: Node<'vec3'> } {
    const { scene } = this;
    const light = this.lights.sampleLight(this.lightChoice, this.sample('light'));
    const { value, pdf } = this.bsdf.evaluate(this.basis.toLocal(light.direction));
    const weight = computeMisWeight(scene.strategy, 'light', { light: light.pdf, bsdf: pdf }).div(light.pdf);
    const isAboveGround = scene.intersectGround(this.origin, light.direction).greaterThanEqual(light.distance);
    return { ...light, radiance: light.radiance.mul(value).mul(weight.mul(float(isAboveGround))) };
  }

  /** `throughput` is the BSDF times the cosine, over the density. `light` includes the MIS weight. */
  sampleBsdf(): { direction: Node<'vec3'>; throughput: Node<'vec3'>; light: IncidentLight } {
    const localDirection = this.bsdf.sampleDirection(this.sample('bsdf'));
    const { value, pdf } = this.bsdf.evaluate(localDirection);
    const direction = this.basis.toWorld(localDirection);
    return { direction, throughput: value.div(pdf.max(1e-20)), light: this.lights.evaluateBsdfSample(direction, pdf) };
  }
}
