import { WebGPURenderer } from 'three/webgpu';

/** For the `gl` prop of Fiber's `Canvas`, whose default renderer is WebGL. */
export const createRenderer = (parameters: object): Promise<WebGPURenderer> => new WebGPURenderer(parameters).init();
