import type { Endpoint } from 'comlink';
import type { WebGPURenderer } from 'three/webgpu';

export interface WorkerHandle {
  endpoint: Endpoint;
  /** Calls `listener` if the thread fails to load, crashes or exits. */
  onFailure(listener: (message: string) => void): void;
  terminate(): void;
}

export interface DecodedImage {
  width: number;
  height: number;
  /** 8-bit sRGB with alpha, top row first. */
  rgba: Uint8Array;
}

/** The platform services that differ between the browser and Node. */
export interface Host {
  /** Initialised, and on the WebGPU back end for all but a `WebGlRenderer`. */
  gpuRenderer: WebGPURenderer;
  /** Starts a thread that exposes `workerTasks`. */
  startWorker(): WorkerHandle;
  /** Decodes the bytes of a PNG file. */
  decodeImage(png: Uint8Array): Promise<DecodedImage>;
}
