// The surfaces, lights and sky of a path-traced preset, for rays on the CPU. Colours are linear RGB.
import { Color } from 'three/src/math/Color.js';
import { Vector3 } from 'three/src/math/Vector3.js';
import { computeCameraDistance } from '../../camera/camera-distance.ts';
import { getRayPoint, type CpuRay } from '../../camera/cpu-ray.ts';
import type { CpuMarcher } from '../../camera/raycast.ts';
import { cpuOperations, toCpuValue, toNumber, toTuple } from '../../formulas/3d/cpu-operations.ts';
import { mapLeaves, type Real, type Vector } from '../../formulas/3d/operations.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';
import { createLitScene, toCpuVector } from '../cpu-shading.ts';
import { LitShading, type LitScene } from '../lit-shading.ts';
import {
  computeEmissionStrength,
  computeMaxRayLength,
  findSolidEntry,
  getLightSize,
  INFINITE_DISTANCE,
  intersectGround,
  resolveRayRange,
} from '../path-model.ts';
import { sampleSkyBackground, sampleSkylight, type SkyCamera } from '../sky.ts';

/** Returns the radiance of an environment image in a direction, including its intensity. */
export type EnvironmentSampler = (direction: Vector3) => Vector3;

export interface PathVertex {
  /** The distance that the incident ray has travelled. */
  length: number;
  /** The origin of the rays that leave the vertex. */
  origin: Vector3;
  normal: Vector3;
  albedo: Vector3;
  emission: Vector3;
  isGround: boolean;
}

export interface IncidentLight {
  direction: Vector3;
  distance: number;
  /** The irradiance of a surface that faces the light, divided by π. */
  colour: Vector3;
  /** The sine of its angular radius. */
  size: number;
}

const { real } = cpuOperations;
const toVector3 = (vector: Vector): Vector3 => new Vector3(...toTuple(vector));

export class PathScene {
  readonly marcher: CpuMarcher;
  /** The length after which a ray has reached the sky. */
  readonly maxLength: number;
  private readonly preset: MandelboxPreset;
  private readonly scene: LitScene;
  private readonly shading: LitShading;
  private readonly skyCamera: SkyCamera;
  private readonly groundAlbedo: Vector3;
  private readonly sampleEnvironment?: EnvironmentSampler;

  constructor(preset: MandelboxPreset, marcher: CpuMarcher, meanDepth: number, environment?: EnvironmentSampler) {
    [this.preset, this.marcher, this.sampleEnvironment] = [preset, marcher, environment];
    this.scene = createLitScene(preset, marcher);
    this.shading = new LitShading(cpuOperations, this.scene);
    const { ground } = preset.pathTracing;
    this.groundAlbedo = new Vector3().setFromColor(new Color(ground.colour));
    this.skyCamera = { up: this.scene.up, sinHalfFov: this.scene.constants.sinHalfFov };
    const rayRange = mapLeaves({ ...resolveRayRange(preset, 1, computeCameraDistance(preset).isInside) }, toCpuValue);
    this.maxLength = toNumber(computeMaxRayLength(cpuOperations, rayRange, real(meanDepth)));
  }

  /** Returns the nearer of the ray's hits on the shape and the ground, if it has any. */
  createVertex(marchedRay: CpuRay): PathVertex | undefined {
    const ray = this.retreatFromSolid(marchedRay);
    const { emission } = this.preset.pathTracing;
    const groundLength = this.intersectGround(ray);
    const isGround = groundLength < (ray.isHit ? ray.depth - ray.start : INFINITE_DISTANCE);
    if (!isGround && !ray.isHit) return undefined;
    const length = isGround ? groundLength : ray.depth - ray.start;
    const point = getRayPoint(ray, ray.start + length);
    const normal = isGround ? new Vector3(0, 1, 0) : this.marcher.computeNormal(ray);
    const offset = ray.epsilon * (toNumber(this.scene.geometry.distanceScale) + 1);
    const vertex = { length, origin: point.clone().addScaledVector(normal, offset), normal, isGround };
    if (isGround) return { ...vertex, albedo: this.groundAlbedo, emission: new Vector3() };

    const surfacePoint = { point: toCpuVector(point), epsilon: real(ray.epsilon), depth: real(ray.depth) };
    const position = this.shading.computePalettePosition(surfacePoint);
    const albedo = toVector3(this.scene.samplePalette(position));
    const strength = computeEmissionStrength(cpuOperations, mapLeaves({ ...emission }, toCpuValue), position);
    return { ...vertex, albedo, emission: albedo.clone().multiplyScalar(emission.enabled ? toNumber(strength) : 0) };
  }

  private retreatFromSolid(ray: CpuRay): CpuRay {
    const { isHit, isInside, distance, depth, start, epsilon } = ray;
    if (!isHit || isInside || distance > 0 || depth <= start) return ray;
    const sampleDistance = (offset: Real): Real =>
      real(this.marcher.sampleDistance(getRayPoint(ray, depth - toNumber(offset)).toArray(), epsilon, false));
    return { ...ray, depth: depth - toNumber(findSolidEntry(cpuOperations, sampleDistance, real(epsilon)).offset) };
  }

  listLights(point: Vector3): IncidentLight[] {
    const { lighting } = this.preset;
    const enabledLights = this.scene.lights.filter(({ name }) => lighting[name]!.enabled);
    return enabledLights.map(({ name, settings, computeIncidence }) => {
      const { direction, attenuation, distance } = computeIncidence(toCpuVector(point));
      const size = getLightSize(lighting[name]!, lighting);
      // Within its sphere, a point light gets no brighter.
      const gain = Math.min(toNumber(attenuation!), 1 / size ** 2);
      return {
        direction: toVector3(direction),
        distance: toNumber(distance!),
        colour: toVector3(settings.colour.mul(settings.intensity).mul(gain)),
        size: size * Math.sqrt(gain),
      };
    });
  }

  /** The radiance with which the sky lights the scene. */
  sampleSkylight(direction: Vector3): Vector3 {
    if (this.sampleEnvironment) return this.sampleEnvironment(direction);
    return toVector3(sampleSkylight(cpuOperations, this.scene.settings.sky, toCpuVector(direction), this.skyCamera));
  }

  /** The radiance that the camera sees. */
  sampleBackground(direction: Vector3): Vector3 {
    const { sampleEnvironment, scene, skyCamera } = this;
    if (sampleEnvironment && this.preset.pathTracing.environment.isVisible) return sampleEnvironment(direction);
    const hasImage = cpuOperations.bool(sampleEnvironment !== undefined);
    return toVector3(
      sampleSkyBackground(cpuOperations, scene.settings.sky, toCpuVector(direction), skyCamera, hasImage),
    );
  }

  /** Returns the distance from the start of `ray` to the ground, or `INFINITE_DISTANCE`. */
  private intersectGround(ray: CpuRay): number {
    const { enabled, height } = this.preset.pathTracing.ground;
    const heights = {
      cameraHeight: real(enabled ? Number(this.preset.camera.position[1]) - height : 0),
      originHeight: real(getRayPoint(ray, ray.start).y - height),
    };
    return toNumber(intersectGround(cpuOperations, heights, toCpuVector(ray.direction)));
  }
}
