// Binds the `lit` and `headlight` equations to rays on the CPU.
import { converter, type Color } from 'culori';
import { clamp, mapValues } from 'es-toolkit';
import { Vector3 } from 'three/src/math/Vector3.js';
import { getCameraPosition } from '../camera/camera-distance.ts';
import { getClipSign } from '../camera/clip-planes.ts';
import type { CpuMarcher } from '../camera/raycast.ts';
import type { CpuRay } from '../camera/cpu-ray.ts';
import { cpuOperations, toBoolean, toCpuValue, toNumber, toTuple } from '../formulas/3d/cpu-operations.ts';
import { mapLeaves, type Bool, type Vec3Tuple, type Vector } from '../formulas/3d/operations.ts';
import { getCameraBasis } from '../math/orientation.ts';
import type { Parameter } from '../parameters/parameter.ts';
import { getLightLayout, hasReflections, lightingParameter } from '../presets/mandelbox/lighting.ts';
import type { MandelboxPreset } from '../presets/preset.ts';
import { createGradientSampler } from '../presets/sample-palette.ts';
import { mixVectors } from './arithmetic.ts';
import { computeIncidence, computeLightSource } from './light-source.ts';
import { computeHeadlightColour, LitShading, type LitScene } from './lit-shading.ts';
import type { SceneGeometry, ViewRay } from './secondary-rays.ts';
import { computeLitConstants, getDistanceScale, type LightingSettings } from './settings.ts';

/** One ray of a path. Colours are display values from 0 to 1. */
export interface PathSegment {
  ray: CpuRay;
  /** Zero for a miss. */
  normal: Vector3;
  albedo: Vec3Tuple;
}

export interface ShadedPath {
  /** The camera ray, then its reflections. */
  segments: PathSegment[];
  colour: Vec3Tuple;
}

const { real, vector } = cpuOperations;
const [toLinear, toRgb] = [converter('lrgb'), converter('rgb')];
const toCpuBool = (value: boolean): Bool => toCpuValue(value) as Bool;
export const toCpuVector = ({ x, y, z }: Vector3): Vector => vector(x, y, z);

function toLinearVector(colour: Color | string): Vector {
  const { r, g, b } = toLinear(colour)!;
  return vector(r, g, b).clamp(0, 1);
}

export function toDisplayColour(linear: Vector): Vec3Tuple {
  const [r, g, b] = toTuple(linear).map((channel) => clamp(channel || 0, 0, 1)) as [number, number, number];
  const display = toRgb({ mode: 'lrgb', r, g, b });
  return [display.r, display.g, display.b];
}

/** The CPU counterpart of a parameter's uniforms. */
function bindParameter(parameter: Parameter, value: unknown): unknown {
  if (parameter.kind === 'number' || parameter.kind === 'boolean') return toCpuValue(value as number | boolean);
  if (parameter.kind === 'colour') return toLinearVector(value as string);
  if (parameter.kind === 'enum') return { is: (id: string) => toCpuBool(id === value) };
  if (parameter.kind !== 'group') return undefined;
  return mapValues(parameter.fields, (field, key) => bindParameter(field, (value as Record<string, unknown>)[key]));
}

export function createGeometry(preset: MandelboxPreset, marcher: CpuMarcher): SceneGeometry {
  const planes = (['x', 'y', 'z'] as const).flatMap((axis) => {
    const plane = preset.cut[axis];
    return plane ? [{ axis, position: Number(plane.position), sign: getClipSign(plane) }] : [];
  });
  return {
    sampleDistance: (point, epsilon, isInside) =>
      real(marcher.sampleDistance(toTuple(point), toNumber(epsilon), toBoolean(isInside))),
    computeClipDistance: (point) =>
      planes.reduce(
        (distance, { axis, position, sign }) => distance.max(point[axis].sub(position).mul(sign)),
        real(-Infinity),
      ),
    distanceScale: real(getDistanceScale(preset)),
    maxSteps: real(Infinity),
    eye: vector(...getCameraPosition(preset)),
    forward: toCpuVector(getCameraBasis(preset.camera.quaternion).forward),
    near: real(preset.camera.near),
  };
}

function toViewRay(marcher: CpuMarcher, ray: CpuRay): ViewRay {
  const { start, end, depth, isHit, isInside } = ray;
  return {
    ...mapLeaves({ start, end, depth, isHit, isInside }, toCpuValue),
    origin: toCpuVector(ray.origin),
    direction: toCpuVector(ray.direction),
    getEpsilon: (t) => real(marcher.getEpsilon(ray, toNumber(t))),
  };
}

export function createLitScene(preset: MandelboxPreset, marcher: CpuMarcher): LitScene {
  const sampleGradient = createGradientSampler(preset.palette);
  const geometry = createGeometry(preset, marcher);
  return {
    settings: bindParameter(lightingParameter, preset.lighting) as LightingSettings,
    constants: mapLeaves(computeLitConstants(preset), toCpuValue),
    lights: getLightLayout(preset.lighting).map((layout): LitScene['lights'][number] => {
      const light = preset.lighting[layout.name]!;
      const source = mapLeaves(computeLightSource(light, preset), toCpuValue);
      return {
        ...layout,
        settings: bindParameter(lightingParameter.fields.sun, light) as LightingSettings['sun'],
        computeIncidence: (point) => computeIncidence(cpuOperations, source, point.sub(geometry.eye)),
      };
    }),
    geometry,
    up: toCpuVector(getCameraBasis(preset.camera.quaternion).down).negate(),
    allowsOcclusion: toCpuBool(true),
    allowsAllEffects: toCpuBool(true),
    sampleColourSources({ point, epsilon, depth }) {
      const { trap, colourIndex = trap } = marcher.estimate(
        toTuple(point),
        toNumber(epsilon),
        'outside',
        toNumber(depth.max(epsilon)),
      );
      return { trap: real(trap), colourIndex: real(colourIndex) };
    },
    samplePalette: (position) => toLinearVector(sampleGradient(toNumber(position.sub(position.floor())) || 0)),
  };
}

export function createSampleShader(
  preset: MandelboxPreset,
  marcher: CpuMarcher,
  meanDepth: number,
): (ray: CpuRay) => ShadedPath {
  const scene = createLitScene(preset, marcher);
  let albedo: Vector;
  const shading = new LitShading(cpuOperations, {
    ...scene,
    samplePalette: (position) => (albedo = scene.samplePalette(position)),
  });
  const { reflections, surface } = preset.lighting;
  const bounceCount = hasReflections(preset) ? reflections.bounces : 0;

  /** The CPU counterpart of the shader's `traceReflections`. Appends `ray` and its reflections to `segments`. */
  function computeRadiance(ray: CpuRay, segments: PathSegment[]): Vector {
    albedo = vector(1, 1, 1);
    const normal = ray.isHit ? marcher.computeNormal(ray) : new Vector3();
    const radiance =
      preset.shading === 'headlight'
        ? computeHeadlightColour(cpuOperations, toCpuVector(ray.direction), toCpuVector(normal))
        : shading.computeRadiance(toViewRay(marcher, ray), toCpuVector(normal), real(meanDepth));
    segments.push({ ray, normal, albedo: toDisplayColour(albedo) });
    if (!ray.isHit || ray.bounce >= bounceCount) return radiance;
    const tint = mixVectors(vector(1, 1, 1), albedo, surface.metal);
    const reflectedRay = marcher.castReflection(ray, normal, ray.epsilon * (getDistanceScale(preset) + 1));
    return mixVectors(radiance, computeRadiance(reflectedRay, segments).mul(tint), reflections.strength);
  }

  return (ray) => {
    const segments: PathSegment[] = [];
    const radiance = computeRadiance(ray, segments);
    return {
      segments,
      colour: toDisplayColour(preset.shading === 'headlight' ? radiance : shading.toDisplayColour(radiance)),
    };
  };
}
