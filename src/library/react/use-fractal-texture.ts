import { useEffect, useMemo, useRef } from 'react';
import { LinearMipmapLinearFilter, RenderTarget, SRGBColorSpace, type Texture } from 'three/webgpu';
import { InputError } from '../../parameters/input-error.ts';
import { decodeImage } from '../../platform/browser/decode-image.ts';
import { createWorkerHandle } from '../../platform/browser/worker-handle.ts';
// Inline, so that the caller's bundler need not copy a file.
// oxlint-disable-next-line import/default
import InlineWorker from '../../platform/browser/worker.ts?worker&inline';
import { resolveImageSize } from '../../presets/image.ts';
import type { PresetInput } from '../../camera/load-preset.ts';
import { TextureRenderer } from '../../renderers/embedded/texture-renderer.ts';
import { useFramesUntilFinished, useGpuRenderer, useParsedPreset } from './hooks.ts';

export interface FractalTextureOptions {
  /** In pixels. The default is 1024. */
  width?: number;
  height?: number;
}

export const DEFAULT_TEXTURE_SIZE = 1024;

/** Returns a texture that shows a 2D preset, and is refined over the next frames. It stays the same object. */
export function useFractalTexture(
  input: PresetInput,
  { width = DEFAULT_TEXTURE_SIZE, height = DEFAULT_TEXTURE_SIZE }: FractalTextureOptions = {},
): Texture {
  const gpuRenderer = useGpuRenderer();
  const preset = useParsedPreset(input);
  const size = resolveImageSize({ width, height })!;
  const target = useMemo(
    () =>
      new RenderTarget(1, 1, {
        depthBuffer: false,
        colorSpace: SRGBColorSpace,
        generateMipmaps: true,
        minFilter: LinearMipmapLinearFilter,
      }),
    [],
  );
  const renderer = useRef<TextureRenderer>(undefined);
  if (preset && preset.scene !== 'mandelbrot')
    throw new InputError('only a 2D preset is a texture, and this one is 3D');

  useEffect(() => {
    const startWorker = (): ReturnType<typeof createWorkerHandle> => createWorkerHandle(new InlineWorker());
    const created = (renderer.current = new TextureRenderer({ gpuRenderer, startWorker, decodeImage }, target));
    return () => {
      renderer.current = undefined;
      created.dispose();
      target.dispose();
    };
  }, [gpuRenderer, target]);
  useFramesUntilFinished(() => !preset || (renderer.current?.renderFrame(preset, size) ?? false));
  return target.texture;
}
