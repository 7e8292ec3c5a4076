import { delay, Mutex } from 'es-toolkit';
import { useEffect, useRef, useState } from 'react';
import { BufferAttribute, BufferGeometry, type WebGPURenderer } from 'three/webgpu';
import type { Bounds } from '../../mesh/grid.ts';
import { collectMesh, splitRecords } from '../../mesh/mesh.ts';
import { DEFAULT_MAX_TRIANGLES, DEFAULT_RESOLUTION, type MeshOptions } from '../../mesh/options.ts';
import { Mesher } from '../../output/mesh/mesher.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';
import { useCanvasStore } from '../../state/canvas.ts';
import { formatError } from '../../state/error-messages.ts';

const PREVIEW_RESOLUTIONS = { hardware: 128, software: 48 };
/** A drag changes the bounds more often than this. */
const DELAY_MILLISECONDS = 150;

interface Preview {
  geometry: BufferGeometry;
  bounds: Bounds;
  /** Extrapolated to the requested resolution. */
  triangleCount: number;
}

export interface PreviewState {
  /** The last that succeeded. */
  preview?: Preview;
  error?: string;
  isBusy: boolean;
}

/** A mesher, and the lock that keeps its calls apart. */
interface SharedMesher {
  mesher: Promise<Mesher>;
  mutex: Mutex;
}

/** Meshes `preset` at a low resolution, again after each change of `options`. */
export function useMeshPreview(
  gpuRenderer: WebGPURenderer,
  preset: MandelboxPreset,
  options: MeshOptions,
): PreviewState {
  const shared = useRef<SharedMesher>(undefined);
  const [result, setResult] = useState<Omit<PreviewState, 'isBusy'> & { options?: MeshOptions }>({});

  useEffect(() => {
    const controller = new AbortController();
    const created = { mesher: Mesher.create(gpuRenderer, preset, controller.signal), mutex: new Mutex() };
    shared.current = created;
    return () => {
      controller.abort();
      void runExclusively(created, async (mesher) => mesher.dispose()).catch(() => {});
    };
  }, [gpuRenderer, preset]);

  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    delay(DELAY_MILLISECONDS, { signal })
      .then(() => runExclusively(shared.current!, (mesher) => createPreview(mesher, options, signal)))
      .then(
        (preview) => signal.aborted || setResult({ preview, options }),
        (error: unknown) =>
          signal.aborted || setResult(({ preview }) => ({ preview, error: formatError(error), options })),
      );
    return () => controller.abort();
  }, [gpuRenderer, preset, options]);

  useEffect(() => () => result.preview?.geometry.dispose(), [result.preview]);
  return { ...result, isBusy: result.options !== options };
}

async function runExclusively<Result>(
  { mesher, mutex }: SharedMesher,
  task: (mesher: Mesher) => Promise<Result>,
): Promise<Result> {
  await mutex.acquire();
  return mesher.then(task).finally(() => mutex.release());
}

async function createPreview(mesher: Mesher, options: MeshOptions, signal: AbortSignal): Promise<Preview> {
  signal.throwIfAborted();
  const { isSoftware } = useCanvasStore.getState().adapter!;
  const {
    resolution: fullResolution = DEFAULT_RESOLUTION,
    maxTriangles = options.resolution ? Infinity : DEFAULT_MAX_TRIANGLES,
  } = options;
  const resolution = Math.min(fullResolution, PREVIEW_RESOLUTIONS[isSoftware ? 'software' : 'hardware']);
  const extent = await mesher.resolveExtent(options);
  const mesh = mesher.extractor.createMesh(await mesher.createSurface({ ...options, ...extent, resolution }));
  const { records, normals, triangles } = await collectMesh(mesh);
  const { positions, colours } = splitRecords(records);
  const geometry = new BufferGeometry()
    .setAttribute('position', new BufferAttribute(positions, 3))
    .setAttribute('normal', new BufferAttribute(normals, 3))
    .setAttribute('color', new BufferAttribute(colours, 4, true))
    .setIndex(new BufferAttribute(triangles, 1));
  return {
    geometry,
    bounds: extent.bounds,
    triangleCount: Math.min(maxTriangles, mesh.triangleCount * (fullResolution / resolution) ** 2),
  };
}
