// three only logs a shader that the driver rejects, and then skips its pass. This module reports it.
import type { WebGPURenderer } from 'three/webgpu';
import { getDevice } from './buffer.ts';

/** Truncates driver messages, which can quote a whole shader. */
const MAX_MESSAGE_LENGTH = 600;

class ShaderError extends Error {
  constructor(driverMessage: string) {
    super(`the GPU driver rejected a shader: ${driverMessage.trim().slice(0, MAX_MESSAGE_LENGTH)}`);
  }
}

type ErrorReporter = (driverMessage: string) => void;
type PipelineDescriptor = GPUComputePipelineDescriptor & GPURenderPipelineDescriptor;
type PipelineFactory = (descriptor: PipelineDescriptor) => unknown;

const controllersByRenderer = new WeakMap<WebGPURenderer, Set<AbortController>>();

/** Aborts with a `ShaderError` if the driver rejects a pipeline or WebGL2 program of `gpuRenderer` before `until` aborts. */
export function watchForShaderErrors(gpuRenderer: WebGPURenderer, until: AbortSignal): AbortSignal {
  if (!controllersByRenderer.has(gpuRenderer)) installHooks(gpuRenderer);
  const controllers = controllersByRenderer.get(gpuRenderer)!;
  const controller = new AbortController();
  controllers.add(controller);
  until.addEventListener('abort', () => controllers.delete(controller));
  return controller.signal;
}

function installHooks(gpuRenderer: WebGPURenderer): void {
  const controllers = new Set<AbortController>();
  controllersByRenderer.set(gpuRenderer, controllers);
  // A rejection arrives late, and must not abort a watch that began after the pipeline was requested.
  function createReporter(): ErrorReporter {
    const watchers = [...controllers];
    return (message) => {
      for (const controller of watchers) if (controllers.has(controller)) controller.abort(new ShaderError(message));
    };
  }
  if ('isWebGPUBackend' in gpuRenderer.backend) interceptPipelineCreation(getDevice(gpuRenderer), createReporter);
  else {
    gpuRenderer.debug.onShaderError = (gl, program, ...shaders) => {
      const logs = [...shaders.map((shader) => gl.getShaderInfoLog(shader)), gl.getProgramInfoLog(program)];
      const reportError = createReporter();
      // Deferred, because three calls this hook during a draw call.
      queueMicrotask(() => reportError(logs.join('\n')));
    };
  }
}

function interceptPipelineCreation(device: GPUDevice, createReporter: () => ErrorReporter): void {
  for (const method of ['createComputePipeline', 'createRenderPipeline'] as const) {
    const create = device[method].bind(device) as PipelineFactory;
    const createAsync = device[`${method}Async`].bind(device) as PipelineFactory;
    Object.assign(device, {
      [method](descriptor: PipelineDescriptor) {
        const reportError = createReporter();
        const compilationErrors = readCompilationErrors(descriptor);
        device.pushErrorScope('internal');
        device.pushErrorScope('validation');
        const pipeline = create(descriptor);
        Promise.all([compilationErrors, device.popErrorScope(), device.popErrorScope()]).then(
          ([compilerMessage, validationError, internalError]) => {
            const error = validationError ?? internalError;
            if (error) reportError(compilerMessage || error.message);
          },
          // Only a lost device rejects these, and its loss is reported elsewhere.
          () => {},
        );
        return pipeline;
      },
      async [`${method}Async`](descriptor: PipelineDescriptor) {
        const reportError = createReporter();
        const compilationErrors = readCompilationErrors(descriptor);
        try {
          return await createAsync(descriptor);
        } catch (error) {
          reportError((await compilationErrors) || (error as Error).message);
          throw error;
        }
      },
    });
  }
}

/** A pipeline error only states that a module is invalid. The cause is in the module's compilation messages. */
async function readCompilationErrors({ compute, vertex, fragment }: PipelineDescriptor): Promise<string> {
  const stages = [compute, vertex, fragment].filter((stage) => stage !== undefined);
  const results = await Promise.allSettled(stages.map(({ module }) => module.getCompilationInfo()));
  const messages = results
    .flatMap((result) => (result.status === 'fulfilled' ? result.value.messages : []))
    .filter(({ type }) => type === 'error')
    .map(({ message }) => message);
  // Two stages can share a module.
  return [...new Set(messages)].join('\n');
}
