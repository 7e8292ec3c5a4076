// Estimates the radiance of a path-traced preset on the CPU. Its BSDF is a simpler form of the path tracer's, with no
// masking and no Fresnel term, which is enough for the mean colours that an export is fitted to.
import { Vector3 } from 'three/src/math/Vector3.js';
import type { CpuRay } from '../../camera/cpu-ray.ts';
import { cpuOperations, toNumber } from '../../formulas/3d/cpu-operations.ts';
import { Random } from '../../math/random.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';
import { computeMaterial, evaluatePhase, FOG_EXTINCTION } from '../path-model.ts';
import type { IncidentLight, PathScene, PathVertex } from './scene.ts';

/** The tone curve applies to the mean of this many paths. That of a single path would be too dark. */
const PATHS_PER_RAY = 8;
/** Bounds the work of a path. */
const MAX_BOUNCES = 8;

const computeMeanChannel = ({ x, y, z }: Vector3): number => (x + y + z) / 3;

export class CpuPathTracer {
  private readonly random = new Random(0);
  private readonly preset: MandelboxPreset;
  private readonly scene: PathScene;
  private readonly material: ReturnType<typeof computeMaterial>;
  private readonly extinction: number;

  constructor(preset: MandelboxPreset, scene: PathScene, meanDepth: number) {
    [this.preset, this.scene] = [preset, scene];
    const { fog, surface } = preset.lighting;
    this.material = computeMaterial(surface);
    this.extinction = fog.enabled ? (fog.density * FOG_EXTINCTION) / meanDepth : 0;
  }

  /** `ray` is a camera ray that has been marched. */
  computeRadiance(ray: CpuRay): Vector3 {
    const vertex = this.scene.createVertex(ray);
    const transmittance = vertex ? Math.exp(-this.extinction * vertex.length) : 0;
    const opacity = this.extinction > 0 ? 1 - transmittance : 0;
    const radiance = this.scene.sampleBackground(ray.direction).multiplyScalar(1 - transmittance);
    for (let path = 0; path < PATHS_PER_RAY; path++) {
      if (vertex) radiance.addScaledVector(this.tracePath(ray, vertex), transmittance / PATHS_PER_RAY);
      const weight = (opacity * this.preset.pathTracing.lightShafts) / PATHS_PER_RAY;
      const scatteredFraction = (opacity * (path + this.random.nextFloat())) / PATHS_PER_RAY;
      if (weight > 0) radiance.addScaledVector(this.sampleLightShafts(ray, scatteredFraction), weight);
    }
    return radiance;
  }

  private tracePath(cameraRay: CpuRay, firstVertex: PathVertex): Vector3 {
    const { bounces, maxIndirect } = this.preset.pathTracing;
    const [radiance, throughput] = [firstVertex.emission.clone(), new Vector3(1, 1, 1)];
    let [ray, vertex]: [CpuRay, PathVertex | undefined] = [cameraRay, firstVertex];
    for (let bounce = 0; vertex && bounce <= Math.min(bounces, MAX_BOUNCES); bounce++) {
      const direct = this.sampleLights(ray, vertex).multiply(throughput);
      const { direction, weight } = this.sampleBsdf(ray.direction, vertex);
      const survival = bounce === 0 ? 1 : Math.min(1, Math.max(...throughput.clone().multiply(weight)));
      throughput.multiply(weight).divideScalar(survival);
      if (this.random.nextBoolean(survival)) {
        ray = this.scene.marcher.castSecondary(cameraRay, vertex.origin, direction, this.scene.maxLength);
        vertex = this.scene.createVertex(ray);
        direct.add(throughput.clone().multiply(vertex?.emission ?? this.scene.sampleSkylight(direction)));
      } else vertex = undefined;
      radiance.addScaledVector(direct, bounce > 0 && maxIndirect ? Math.min(1, maxIndirect / Math.max(...direct)) : 1);
    }
    return radiance;
  }

  /** The albedos of the two lobes. */
  private computeLobes({ albedo, isGround }: PathVertex): { diffuse: Vector3; specular: Vector3 } {
    const { reflectance, metalness } = isGround ? { reflectance: 0, metalness: 0 } : this.material;
    return {
      diffuse: albedo.clone().multiplyScalar((1 - metalness) * (1 - reflectance)),
      specular: new Vector3().setScalar(reflectance).lerp(albedo, metalness),
    };
  }

  /** The light that `vertex` reflects along `ray` from all lights. A light's size widens the specular lobe. */
  private sampleLights(ray: CpuRay, vertex: PathVertex): Vector3 {
    const { origin, normal } = vertex;
    const { diffuse, specular } = this.computeLobes(vertex);
    const viewCosine = Math.max(0.1, -normal.dot(ray.direction));
    const sum = new Vector3();
    for (const light of this.scene.listLights(origin)) {
      const cosine = normal.dot(light.direction);
      if (cosine <= 0 || !this.isLit(ray, origin, light)) continue;
      const alpha2 = this.material.roughness ** 4 + light.size ** 2 / 8;
      const halfCosine = light.direction.clone().sub(ray.direction).normalize().dot(normal);
      const highlight = alpha2 / (1 + halfCosine ** 2 * (alpha2 - 1)) ** 2 / (4 * viewCosine);
      sum.add(diffuse.clone().multiplyScalar(cosine).addScaledVector(specular, highlight).multiply(light.colour));
    }
    return sum;
  }

  private sampleBsdf(incident: Vector3, vertex: PathVertex): { direction: Vector3; weight: Vector3 } {
    const { normal } = vertex;
    const { diffuse, specular } = this.computeLobes(vertex);
    const specularProbability = computeMeanChannel(specular) / computeMeanChannel(specular.clone().add(diffuse)) || 0;
    const cosineDirection = this.random.nextDirection().add(normal).normalize();
    if (!this.random.nextBoolean(specularProbability))
      return { direction: cosineDirection, weight: diffuse.divideScalar(1 - specularProbability) };
    // Scaling the tangential part of a cosine-distributed direction by α gives a GGX normal.
    const alongNormal = cosineDirection.clone().projectOnVector(normal);
    const microfacetNormal = alongNormal.lerp(cosineDirection, this.material.roughness ** 2).normalize();
    const direction = incident.clone().reflect(microfacetNormal);
    if (direction.dot(normal) < 0) direction.reflect(normal);
    return { direction, weight: specular.divideScalar(specularProbability) };
  }

  /** The light that the fog scatters along `ray`, at the depth before which it scatters `scatteredFraction`. */
  private sampleLightShafts(ray: CpuRay, scatteredFraction: number): Vector3 {
    const depth = ray.start - Math.log(1 - scatteredFraction) / this.extinction;
    const point = ray.origin.clone().addScaledVector(ray.direction, depth);
    const sum = new Vector3();
    for (const light of this.scene.listLights(point).filter((candidate) => this.isLit(ray, point, candidate))) {
      const phase = evaluatePhase(cpuOperations, cpuOperations.real(light.direction.dot(ray.direction)));
      sum.addScaledVector(light.colour, Math.PI * toNumber(phase));
    }
    return sum;
  }

  /** Traces a shadow ray from `origin` to a random point of `light`. It has the hit epsilon of `incident`. */
  private isLit(incident: CpuRay, origin: Vector3, { direction, distance, size }: IncidentLight): boolean {
    const { marcher, maxLength } = this.scene;
    const toLight = this.random.nextDirection().multiplyScalar(size).add(direction).normalize();
    return !marcher.castSecondary(incident, origin, toLight, Math.min(maxLength, distance * (1 - size))).isHit;
  }
}
