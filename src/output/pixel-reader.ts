import { once } from 'es-toolkit';
import { float, packUnorm4x8, select, sRGBTransferOETF, vec3, vec4 } from 'three/tsl';
import type { Node, WebGPURenderer } from 'three/webgpu';
import type { BitDepth, Pixels, Raster } from '../formats/image/pixels.ts';
import { GpuBuffer } from '../materials/gpu/buffer.ts';
import { createPixelKernel, type PixelKernel } from '../materials/gpu/kernel.ts';
import type { Framebuffer } from '../materials/gpu/framebuffer.ts';
import { ResourceStack } from '../materials/gpu/resource-stack.ts';
import { packUnormPair } from '../materials/tsl/bits.ts';

export interface PixelReader {
  /** Reads the framebuffer's current content. Rendering may continue before the promise resolves. */
  read(depth: BitDepth): Promise<Pixels>;
  /** Reads premultiplied content as PNG's RGBA: big-endian, and divided by the w of each element of `alpha`. */
  readStraightAlpha(depth: BitDepth, alpha: GpuBuffer<'vec4'>): Promise<Raster>;
  dispose(): void;
}

const swapBytePairs = (word: Node<'uint'>): Node<'uint'> =>
  word.bitAnd(0x00ff00ff).shiftLeft(8).bitOr(word.shiftRight(8).bitAnd(0x00ff00ff));

/** Quantises `framebuffer` to sRGB on the GPU, which reduces an 8-bit read-back to a quarter of the bytes. */
export function createPixelReader(gpuRenderer: WebGPURenderer, framebuffer: Framebuffer): PixelReader {
  const resources = new ResourceStack();
  const words = resources.add(new GpuBuffer(gpuRenderer, 'uint'));

  function createKernel(depth: BitDepth, alphaBuffer?: GpuBuffer<'vec4'>): PixelKernel {
    return createPixelKernel(`quantise${depth}`, (_, index) => {
      const rgb = framebuffer.pixels.readOnly.element(index).xyz;
      const alpha = alphaBuffer ? alphaBuffer.readOnly.element(index).w.toConst() : float(1);
      const straight = alphaBuffer ? select(alpha.greaterThan(0), rgb.div(alpha), vec3(0)) : rgb;
      const colour = vec4(sRGBTransferOETF(straight.saturate()) as Node<'vec3'>, alpha).toVar();
      if (depth === 8) return void words.node.element(index).assign(packUnorm4x8(colour));
      for (const [offset, pair] of [colour.xy, colour.zw].entries()) {
        const word = packUnormPair(pair).toConst();
        words.node.element(index.mul(2).add(offset)).assign(alphaBuffer ? swapBytePairs(word) : word);
      }
    });
  }

  const createKernels = (alphaBuffer?: GpuBuffer<'vec4'>): Record<BitDepth, PixelKernel> => ({
    8: resources.add(createKernel(8, alphaBuffer)),
    16: resources.add(createKernel(16, alphaBuffer)),
  });
  const opaqueKernels = createKernels();
  const getAlphaPass = once(() => {
    /** Holds the caller's buffer during a dispatch. */
    const boundAlpha = resources.add(new GpuBuffer(gpuRenderer, 'vec4'));
    return { boundAlpha, kernels: createKernels(boundAlpha) };
  });

  /** Dispatches `kernel` before it returns. */
  async function readBytes(kernel: PixelKernel, depth: BitDepth): Promise<Uint8Array<ArrayBuffer>> {
    const { size } = framebuffer;
    const wordCount = (size.width * size.height * depth) / 8;
    words.reserve(wordCount);
    gpuRenderer.compute(kernel.withDispatchSize(size));
    return new Uint8Array(await words.read(wordCount));
  }

  return {
    read: async (depth) => ({ ...framebuffer.size, depth, rgba: await readBytes(opaqueKernels[depth], depth) }),
    async readStraightAlpha(depth, alpha) {
      const { boundAlpha, kernels } = getAlphaPass();
      boundAlpha.swap(alpha);
      const bytes = readBytes(kernels[depth], depth);
      boundAlpha.swap(alpha);
      return { ...framebuffer.size, bytes: await bytes };
    },
    dispose: () => resources.dispose(),
  };
}
