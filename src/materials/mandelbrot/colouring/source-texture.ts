import { texture, uniform } from 'three/tsl';
import {
  DataTexture,
  LinearFilter,
  LinearMipmapLinearFilter,
  MathUtils,
  RepeatWrapping,
  SRGBColorSpace,
  type TextureNode,
} from 'three/webgpu';
import type { Size } from '../../../math/geometry.ts';
import { ParameterError } from '../../../parameters/parameter-error.ts';
import { isBuiltInTexture, decodeDataUrl } from '../../../presets/mandelbrot/texture-source.ts';
import { builtInTextures } from './textures/index.ts';
import {
  TRANSPARENT,
  createBitmapSampler,
  rasteriseTexture,
  polarToStrip,
  type Bitmap,
  type TextureFunction,
} from './textures/procedural.ts';

export type DecodeImage = (png: Uint8Array) => Promise<Bitmap>;

const BUILT_IN_SIZE = { width: 1024, height: 1024 };
const MIN_TEXTURE_SIZE = 256;

interface TextureRequest {
  source: string;
  isRing: boolean;
  loading?: Promise<void>;
}

/** A square, premultiplied texture of a preset's texture source: a built-in one, or a PNG. */
export class SourceTexture {
  readonly node: TextureNode = texture(createTexture(rasteriseTexture(() => TRANSPARENT, 1)));
  /** In texels. */
  readonly size = uniform(1);
  /** The source's width / height. */
  readonly aspectRatio = uniform(1);
  private request?: TextureRequest;
  private readonly decodeImage: DecodeImage;
  private readonly parameterPath: string[];

  /** An error names `parameterPath`. */
  constructor(decodeImage: DecodeImage, parameterPath: string[]) {
    this.decodeImage = decodeImage;
    this.parameterPath = parameterPath;
  }

  /** Returns a promise while a PNG is being decoded. With `isRing`, a ring image is unrolled into a strip. */
  load(source: string, isRing: boolean): Promise<void> | undefined {
    if (source !== this.request?.source || isRing !== this.request.isRing) {
      this.request = { source, isRing };
      if (isBuiltInTexture(source)) this.upload(builtInTextures[source], BUILT_IN_SIZE, isRing);
      else this.request.loading = this.decodeAndUpload(this.request);
    }
    return this.request.loading;
  }

  dispose(): void {
    this.request = undefined;
    this.node.value.dispose();
  }

  private upload(textureFunction: TextureFunction, size: Size, isRing: boolean): void {
    this.size.value = MathUtils.ceilPowerOfTwo(Math.max(MIN_TEXTURE_SIZE, size.width, size.height));
    this.aspectRatio.value = size.width / size.height;
    this.node.value.dispose();
    this.node.value = createTexture(
      rasteriseTexture(isRing ? polarToStrip(textureFunction, size) : textureFunction, this.size.value),
    );
  }

  private async decodeAndUpload(request: TextureRequest): Promise<void> {
    const bitmap = await Promise.resolve(request.source)
      .then((source) => this.decodeImage(decodeDataUrl(source)))
      .catch((cause) => Promise.reject(new ParameterError(this.parameterPath, 'the PNG is damaged', { cause })));
    if (request === this.request) this.upload(createBitmapSampler(bitmap), bitmap, request.isRing);
    request.loading = undefined;
  }
}

function createTexture({ rgba, width, height }: Bitmap): DataTexture {
  return Object.assign(new DataTexture(rgba, width, height), {
    colorSpace: SRGBColorSpace,
    wrapS: RepeatWrapping,
    wrapT: RepeatWrapping,
    magFilter: LinearFilter,
    minFilter: LinearMipmapLinearFilter,
    generateMipmaps: width > 1,
    needsUpdate: true,
  });
}
