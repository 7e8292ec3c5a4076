// Runs the parent's jobs in the child process, one at a time, and reports their results.
import { on } from 'node:events';
import { setConsoleFunction } from 'three/webgpu';
import { Exporter } from '../../output/exporter.ts';
import type { AnimationJob } from '../../output/video/animation-job.ts';
import { getMaxBufferLimits } from '../../output/video/device-limits.ts';
import { DeviceLostError } from '../../output/gpu-failure.ts';
import { trackProgress, type Progress } from '../../output/progress.ts';
import { renderPixels, type PixelJob } from '../../output/render-pixels.ts';
import { loadDependencies } from '../../presets/dependencies.ts';
import { shaderAllowlist } from '../../presets/mandelbox/shader-allowlist.ts';
import type { Scene } from '../../presets/preset.ts';
import type { Timing } from '../../renderers/scene-renderer.ts';
import { runBenchmark, runZoomBenchmark, type BenchJob } from './benchmark.ts';
import { writeFrameSequence, type FrameSequenceJob } from './frame-sequence.ts';
import type { MeshExportJob } from './mesh-export.ts';
import type { MutationJob } from './mutation-export.ts';
import { openNodeHost, type NodeHostOptions, type NodeHost } from './node-host.ts';
import { serialiseError, type SerialisedError } from './serialised-error.ts';
import { exportImage, type ImageExportJob } from './image-export.ts';
import { writeVideo, type VideoJob } from './video.ts';

export type GpuJob = { scene: Scene } & (
  | ({ kind: 'image' } & ImageExportJob)
  | ({ kind: 'pixels' } & PixelJob)
  | ({ kind: 'mesh' } & MeshExportJob)
  | ({ kind: 'mutation' } & MutationJob)
  | ({ kind: 'frames' } & FrameSequenceJob)
  | ({ kind: 'video' } & VideoJob)
  | ({ kind: 'bench' } & BenchJob)
  | { kind: 'benchZoom'; zoomJob: AnimationJob }
);

interface GpuRequest {
  job: GpuJob;
  allowCode?: boolean;
}

export type GpuMessage =
  | ({ kind: 'progress' } & Progress)
  | { kind: 'noAdapter'; names: string[] }
  | { kind: 'failed'; error: SerialisedError; isDeviceLost: boolean }
  | { kind: 'done'; output: unknown; residentBytes: number };

const sendMessage = (message: GpuMessage): void => void process.send!(message);
export const sendFailure = (error: unknown): void =>
  sendMessage({ kind: 'failed', error: serialiseError(error), isDeviceLost: error instanceof DeviceLostError });

/** The first job selects the device's limits. The parent kills the process after a failure. */
export async function serveJobs(adapterName?: string): Promise<void> {
  // three only logs a node graph that it could not build. The exporter itself reports the errors of the device.
  const buildFailure = new AbortController();
  setConsoleFunction((level, message) => {
    if (level === 'error' && !message.startsWith('THREE.WebGPURenderer')) buildFailure.abort(new Error(message));
  });
  let host: NodeHost | undefined;
  const exporters = new Map<Scene, Exporter>();
  for await (const [{ job, allowCode }] of on(process, 'message') as AsyncIterable<[GpuRequest]>) {
    host ??= await openAdapter({
      adapterName,
      getDeviceDescriptor: 'animationJob' in job ? getMaxBufferLimits : undefined,
    });
    if (!host) return;
    if (allowCode) shaderAllowlist.allowAll();
    // A job has its preset at the top level, or in the job that it wraps.
    await Promise.all([job, ...Object.values(job)].map((part) => loadDependencies(part?.preset)));
    const exporter = exporters.getOrInsertComputed(
      job.scene,
      (scene) => new Exporter(host!, scene, buildFailure.signal),
    );
    const output = await exporter.run(() => runJob(job, host!, exporter));
    sendMessage({ kind: 'done', output, residentBytes: process.memoryUsage.rss() });
    exporter.renderer.reset?.();
  }
}

async function openAdapter(options: NodeHostOptions): Promise<NodeHost | undefined> {
  let errorMessage = '';
  const host = await openNodeHost(options).catch((error: Error) => {
    if (!error.message.includes('Available adapters')) throw error;
    errorMessage = error.message;
  });
  if (host) return host;
  sendMessage({ kind: 'noAdapter', names: [...errorMessage.matchAll(/name: '(.*)'/g)].map(([, name]) => name!) });
  return undefined;
}

async function runJob(job: GpuJob, { adapter }: NodeHost, exporter: Exporter): Promise<unknown> {
  const onProgress = trackProgress((progress) => sendMessage({ kind: 'progress', ...progress }));
  const addAdapterName = (timing: Timing): object => ({ adapter: adapter.device || adapter.description, ...timing });
  switch (job.kind) {
    case 'image':
      return exportImage(exporter, job, onProgress);
    case 'pixels':
      return { ...job.size, data: (await renderPixels(exporter, job, onProgress)).rgba };
    case 'mesh':
      return (await import('./mesh-export.ts')).writeMeshFile(exporter, job, onProgress);
    case 'mutation':
      return (await import('./mutation-export.ts')).writeMutations(exporter, adapter, job, onProgress);
    case 'frames':
      return writeFrameSequence(exporter, job, onProgress);
    case 'video':
      return writeVideo(exporter, job, onProgress);
    case 'bench':
      return addAdapterName(await runBenchmark(exporter, job));
    case 'benchZoom':
      return addAdapterName(await runZoomBenchmark(exporter, job.zoomJob));
  }
}
