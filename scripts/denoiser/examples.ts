// The denoiser's training examples: random crops of gallery views and of random views, under random lighting.
import { readdirSync } from 'node:fs';
import { isEqual, merge } from 'es-toolkit';
import { readJson, readMandelboxPreset, type PresetInput } from '../../bench/fixtures.ts';
import { computeCameraDistance, getCameraPosition } from '../../src/camera/camera-distance.ts';
import { createLookAt } from '../../src/math/orientation.ts';
import { Random } from '../../src/math/random.ts';
import { loadPreset } from '../../src/camera/load-preset.ts';
import { applyLightingPreset, lightingPresetTitles } from '../../src/presets/mandelbox/lighting-presets.ts';
import type { MandelboxPreset } from '../../src/presets/preset.ts';
import type { Viewport } from '../../src/renderers/scene-renderer.ts';

const PUBLIC_DIRECTORY = new URL('../../public/', import.meta.url);
const CROP = { width: 512, height: 320 };
/** Shapes that are seen from random cameras, the distance at which those start, and the range of the iteration count. */
const SHAPES = [
  { parameters: {}, radius: 12, iterations: [5, 20] },
  { parameters: { formulas: [{ id: 'menger' }], marching: { stepSize: 0.5 } }, radius: 2.5, iterations: [8, 20] },
  { parameters: { formulas: [{ id: 'mandelbulb' }], marching: { stepSize: 0.5 } }, radius: 2.5, iterations: [2, 9] },
] as const;
const MAX_APPROACH_STEPS = 5;

export interface Example extends Omit<Viewport, 'samples'> {
  preset: MandelboxPreset;
}

/** The path-traced views measure the denoiser, so they and the views with their cameras are left out. */
function readTrainingViews(): PresetInput[] {
  const views = readdirSync(new URL('gallery/', PUBLIC_DIRECTORY))
    .filter((file) => file.endsWith('.json'))
    .map((file) => readJson<PresetInput & Partial<MandelboxPreset>>(new URL(`gallery/${file}`, PUBLIC_DIRECTORY)))
    .filter(({ scene, marching }) => scene === 'mandelbox' && marching?.side !== 'inside');
  const testPositions = views.filter(({ shading }) => shading === 'path-traced').map(({ camera }) => camera?.position);
  return [
    ...views.filter(({ camera }) => !testPositions.some((position) => isEqual(position, camera?.position))),
    ...['outside', 'face', 'negative', 'deep-1e-9'].map(readMandelboxPreset),
  ];
}

const loadView = async (input: object): Promise<MandelboxPreset> => (await loadPreset(input)) as MandelboxPreset;

/** The camera starts in a random direction, and takes a random number of steps towards the shape. */
async function createRandomView(random: Random): Promise<MandelboxPreset> {
  const { parameters, radius, iterations } = random.pickElement(SHAPES);
  const eye = random.nextDirection().multiplyScalar(radius);
  const target = random.nextDirection().multiplyScalar(0.2 * radius);
  const shape = {
    version: 1,
    scene: 'mandelbox',
    ...parameters,
    iterations: Math.round(random.nextFloat(iterations[0], iterations[1])),
  };
  const camera = { quaternion: createLookAt(eye.toArray(), target.toArray()), fov: random.nextFloat(35, 80) };
  const loadCurrentView = (): Promise<MandelboxPreset> =>
    loadView({ ...shape, camera: { ...camera, position: eye.toArray().map(String) } });
  const forward = target.sub(eye).normalize();
  for (let step = random.nextIndex(MAX_APPROACH_STEPS + 1); step > 0; step--)
    eye.addScaledVector(forward, 0.6 * (computeCameraDistance(await loadCurrentView()).surfaceDistance ?? 0));
  return loadCurrentView();
}

function createVariation(preset: MandelboxPreset, random: Random): object {
  const [eye, distance] = [getCameraPosition(preset), computeCameraDistance(preset).surfaceDistance || 1];
  const lampPosition = random
    .nextDirection()
    .multiplyScalar(0.7 * distance)
    .add({ x: eye[0], y: eye[1], z: eye[2] });
  const lamp = { point: { position: lampPosition.toArray(), referenceDistance: distance }, intensity: 2, size: 0.05 };
  const sun = { azimuth: random.nextFloat(-110, 110), size: random.nextLogUniform(0.03, 0.5) };
  const ground = { enabled: true, height: eye[1] - random.nextFloat(0.8, 1.5) * distance };
  const options: [probability: number, parameters: object][] = [
    [0.6, { lighting: { sun } }],
    [0.2, { lighting: { sun: lamp } }],
    [0.4, { lighting: { surface: { roughness: random.nextFloat(0.05, 0.5), density: random.nextFloat(0.5, 3) } } }],
    [0.1, { lighting: { depthOfField: { enabled: true } } }],
    [0.35, { pathTracing: { ground } }],
    [0.5, { pathTracing: { bounces: 5 } }],
    [0.15, { pathTracing: { maxIndirect: 0 } }],
  ];
  const selected = options.filter(([probability]) => random.nextBoolean(probability));
  return selected.reduce((variation, [, parameters]) => merge(variation, parameters), {});
}

export async function createExample(seed: number): Promise<Example> {
  const [random, views] = [new Random(seed), readTrainingViews()];
  const view = await (seed % 2 ? createRandomView(random) : loadView(views[(seed / 2) % views.length]!));
  const lightingName = random.pickElement(Object.keys(lightingPresetTitles));
  const lit = applyLightingPreset(view, readJson(new URL(`lighting/${lightingName}.json`, PUBLIC_DIRECTORY)));
  const preset = await loadView(merge(JSON.parse(JSON.stringify(lit)), createVariation(view, random)));
  const scale = random.nextLogUniform(1.2, 4.5);
  const frame = { width: Math.round(scale * CROP.width), height: Math.round(scale * CROP.height) };
  const [x, y] = (['width', 'height'] as const).map((side) =>
    Math.round(random.nextFloat(0.25, 0.75) * (frame[side] - CROP[side])),
  );
  return { preset, frame, tile: { x: x!, y: y!, ...CROP } };
}
