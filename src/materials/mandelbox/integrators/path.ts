import { bool, float, If, uint, uvec2, vec3 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { getRayPoint } from '../marching/march-context.ts';
import type { PathStart } from './path-queue.ts';
import type { PathScene } from './path-scene.ts';
import { createSampler } from './sampler.ts';
import { computeMean, getMaxComponent, selectValue } from './sampling.ts';
import { Scattering } from './scattering.ts';
import { SecondaryRay } from './secondary-ray.ts';
import type { Vertex } from './surface.ts';

/** Russian roulette starts at this vertex, counted from 1 at the camera ray's hit. */
const FIRST_ROULETTE_VERTEX = 2;

/** A ray that waits for the current one to end. `radiance` is what it adds to the pixel if it escapes. */
const createPendingRay = () => ({
  direction: vec3(0).toVar(),
  start: float(0).toVar(),
  end: float(0).toVar(),
  radiance: vec3(0).toVar(),
  reachesGround: bool(false).toVar(),
});

/**
 * One thread's path, as a state machine. `scatter` prepares a shadow ray and a bounce ray, `advance` marches them in
 * that order, and `resolveBounce` finds the next vertex. Construct it inside a kernel.
 */
export class Path {
  readonly pixelIndex = uint(0).toVar();
  /** What the path has gathered, in addition to the camera ray. */
  readonly radiance = vec3(0).toVar();
  /** The mean over the channels of the part of `radiance` that reached the first vertex directly. */
  readonly directLight = float(0).toVar();
  private readonly throughput = vec3(0).toVar();
  private readonly vertexIndex = uint(0).toVar();
  private readonly vertex = { normal: vec3(0).toVar(), albedo: vec3(0).toVar(), isGround: bool(false).toVar() };
  private readonly shadowRadiance = vec3(0).toVar();
  private readonly isShadowRay = bool(false).toVar();
  private readonly bounceRay = createPendingRay();
  private readonly ray: SecondaryRay;
  private readonly maxLength: Node<'float'>;
  private readonly scene: PathScene;

  constructor(scene: PathScene) {
    this.scene = scene;
    this.ray = new SecondaryRay(scene.context, scene.features.hasInterior ? bool(false) : undefined);
    this.maxLength = scene.bounds.computeMaxLength();
  }

  get isMarching(): Node<'bool'> {
    return this.ray.isMarching;
  }

  start(path: PathStart): void {
    this.pixelIndex.assign(path.pixelIndex);
    this.radiance.assign(vec3(0));
    this.throughput.assign(vec3(path.transmittance));
    this.vertexIndex.assign(1);
    this.ray.epsilon.assign(path.epsilon);
    this.ray.direction.assign(path.direction);
    this.ray.isInside?.assign(path.isInside);
    this.setVertex(path);
  }

  scatter(): void {
    const { scene, ray, vertex } = this;
    const { tileOrigin, tileSize } = scene.rays.buckets;
    const width = tileSize.x.toUint();
    const pixel = uvec2(this.pixelIndex.mod(width), this.pixelIndex.div(width)).add(uvec2(tileOrigin)).toConst();
    const sample = createSampler(pixel, scene.rays.sampleIndex, this.vertexIndex);
    const scattering = new Scattering(scene, { ...vertex, origin: ray.origin }, ray.direction, sample);
    this.startShadowRay(scattering);
    this.prepareBounceRay(scattering);
    this.finishShadowRay();
  }

  advance(): void {
    this.ray.advance();
    this.finishShadowRay();
  }

  /** Call when the bounce ray has ended. Returns whether the path continues from a new vertex. */
  resolveBounce(): Node<'bool'> {
    const { scene, ray } = this;
    const groundDepth = scene.intersectGround(ray.origin, ray.direction);
    const isGround = scene.features.hasGround
      ? ray.hasEscaped.and(this.bounceRay.reachesGround).toConst()
      : bool(false);
    const continues = this.vertexIndex.lessThanEqual(scene.bounces).toVar();
    If(ray.hasEscaped.and(isGround.not()), () => {
      this.radiance.addAssign(this.bounceRay.radiance);
      this.recordDirectLight();
      continues.assign(false);
    }).ElseIf(continues.or(bool(scene.features.hasEmission)), () => {
      ray.refineHit();
      const { start, clipNormal } = scene.bounds.clipRay(ray.origin, ray.direction, this.maxLength, ray.epsilon);
      const point = getRayPoint(ray, selectValue<Node<'float'>>(isGround, groundDepth, ray.depth)).toConst();
      const planeNormal = selectValue<Node<'vec3'>>(
        isGround,
        vec3(0, 1, 0),
        clipNormal.mul(float(ray.depth.lessThanEqual(start))),
      );
      const { direction, epsilon, distance, isInside } = ray;
      const vertex = scene.surface.createVertex({
        point,
        direction,
        epsilon,
        distance,
        isInside,
        planeNormal,
        isGround,
      });
      if (scene.features.hasEmission) this.radiance.addAssign(this.applyThroughput(vertex.emission));
      this.setVertex(vertex);
      this.vertexIndex.addAssign(1);
    });
    return continues;
  }

  private setVertex({ origin, normal, albedo, isGround }: Vertex): void {
    this.ray.origin.assign(origin);
    this.vertex.normal.assign(normal);
    this.vertex.albedo.assign(albedo);
    this.vertex.isGround.assign(isGround);
  }

  private recordDirectLight(): void {
    If(this.vertexIndex.equal(1), () => void this.directLight.assign(computeMean(this.radiance)));
  }

  /** Multiplies by the throughput, and applies the limit on indirect light. */
  private applyThroughput(radiance: Node<'vec3'>): Node<'vec3'> {
    const weighted = radiance.mul(this.throughput).toConst();
    const scale = this.scene.maxIndirect.div(getMaxComponent(weighted).max(1e-6)).min(1);
    return weighted.mul(selectValue<Node<'float'>>(this.vertexIndex.greaterThan(1), scale, float(1)));
  }

  private startShadowRay(scattering: Scattering): void {
    const { scene, ray } = this;
    const light = scattering.sampleLight();
    this.shadowRadiance.assign(this.applyThroughput(light.radiance));
    const length = light.distance.min(this.maxLength).mul(getMaxComponent(this.shadowRadiance).sign());
    ray.start(light.direction, scene.bounds.clipRay(ray.origin, light.direction, length, ray.epsilon));
    this.isShadowRay.assign(true);
  }

  /** A path that ends here gets an empty bounce ray with no radiance. */
  private prepareBounceRay(scattering: Scattering): void {
    const { scene, ray, bounceRay, throughput } = this;
    const { direction, light, throughput: bsdfThroughput } = scattering.sampleBsdf();
    throughput.mulAssign(bsdfThroughput);
    const usesRoulette = this.vertexIndex.greaterThanEqual(FIRST_ROULETTE_VERTEX);
    const strength = getMaxComponent(throughput).toConst();
    const probability = selectValue<Node<'float'>>(usesRoulette, strength.min(1), strength.sign());
    const survives = scattering.rouletteSample.lessThan(probability).toConst();
    throughput.mulAssign(float(survives).div(probability.max(1e-20)));

    const groundDepth = scene.intersectGround(ray.origin, direction);
    const length = light.distance.min(groundDepth).min(this.maxLength).mul(float(survives));
    const { start, end } = scene.bounds.clipRay(ray.origin, direction, length, ray.epsilon);
    bounceRay.direction.assign(direction);
    bounceRay.start.assign(start);
    bounceRay.end.assign(end);
    bounceRay.radiance.assign(this.applyThroughput(light.radiance));
    if (scene.features.hasGround) bounceRay.reachesGround.assign(survives.and(groundDepth.lessThan(light.distance)));
  }

  /** Starts the bounce ray if the shadow ray has ended. */
  private finishShadowRay(): void {
    const { ray, bounceRay } = this;
    If(this.isShadowRay.and(ray.isMarching.not()), () => {
      this.radiance.addAssign(this.shadowRadiance.mul(float(ray.hasEscaped)));
      this.recordDirectLight();
      this.isShadowRay.assign(false);
      ray.start(bounceRay.direction, bounceRay);
    });
  }
}
