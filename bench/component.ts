import { PerspectiveCamera, RenderTarget, Scene } from 'three/webgpu';
import { getCameraPosition } from '../src/camera/camera-distance.ts';
import { getDevice } from '../src/materials/gpu/buffer.ts';
import { openNodeHost } from '../src/platform/node/node-host.ts';
import { DEFAULT_IMAGE } from '../src/presets/image.ts';
import { createPreset } from '../src/presets/preset.ts';
import { FractalObject } from '../src/renderers/embedded/fractal-object.ts';
import { createMandelboxRenderer } from '../src/renderers/mandelbox/renderer.ts';
import { readMandelboxPreset } from './fixtures.ts';
import { printTable } from './table.ts';

const FRAME_COUNT = 10;

/** A frame of `<Fractal>`'s object, beside one of the studio's own material. */
export async function benchComponent(): Promise<void> {
  const host = await openNodeHost();
  if (!host) throw new Error('This benchmark needs a GPU');
  const { gpuRenderer } = host;
  const { width, height } = DEFAULT_IMAGE;
  const [renderer, object, target] = [
    createMandelboxRenderer(host),
    new FractalObject(gpuRenderer),
    new RenderTarget(width, height),
  ];
  const scene = new Scene().add(object);
  const camera = new PerspectiveCamera(60, width / height, 1e-4);

  async function measureFrames(count: number): Promise<number> {
    const startTime = performance.now();
    for (let frame = 0; frame < count; frame++) gpuRenderer.render(scene, camera);
    await getDevice(gpuRenderer).queue.onSubmittedWorkDone();
    return (performance.now() - startTime) / count;
  }

  const rows = [];
  for (const name of ['outside', 'face', 'negative']) {
    const preset = createPreset('mandelbox', { ...readMandelboxPreset(name), shading: 'lit' });
    const { material = NaN } = (await renderer.measureFrame(preset, DEFAULT_IMAGE)).stages;
    camera.position.fromArray(getCameraPosition(preset));
    camera.quaternion.fromArray(preset.camera.quaternion).normalize();
    gpuRenderer.setRenderTarget(target);
    while (!object.update({ preset, background: true }, camera)) await scheduler.yield();
    await measureFrames(1);
    const milliseconds = await measureFrames(FRAME_COUNT);
    rows.push([name, material.toFixed(2), milliseconds.toFixed(2), `${(milliseconds / material).toFixed(2)}×`]);
  }
  printTable(['view', 'studio’s material, ms', 'component, ms', 'ratio'], rows);
  getDevice(gpuRenderer).destroy();
}
