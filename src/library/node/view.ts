import { z } from 'zod';
import type { Size } from '../../math/geometry.ts';
import { OptionError, validateOptions } from '../../parameters/option-error.ts';
import { resolveImageSize, samplesParameter } from '../../presets/image.ts';
import { getDefaultSize } from '../../presets/panorama.ts';
import { sceneFields, type MandelbrotPreset, type Preset } from '../../presets/preset.ts';

export interface ViewOptions {
  /** In pixels. The default is the preset's `image`, or 1920 × 1080. */
  width?: number;
  height?: number;
  /** Samples per pixel. The default is the preset's. */
  samples?: number;
  /** In 2D. The default is the preset's. */
  engine?: MandelbrotPreset['engine'];
  /** The path of an .hdr or .exr image, in whose light a 3D preset is path traced. */
  environment?: string;
}

export interface View {
  preset: Preset;
  size: Size;
  samples: number;
}

const viewSchema = z.object({ samples: samplesParameter.schema, engine: sceneFields.mandelbrot.engine.schema });

export function resolveView(preset: Preset, options: ViewOptions): View {
  const { samples, engine } = validateOptions(viewSchema, { ...options, samples: options.samples ?? preset.samples });
  const size = resolveImageSize(options) ?? getDefaultSize(preset);
  if (preset.scene === 'mandelbrot') return { preset: options.engine ? { ...preset, engine } : preset, size, samples };
  if (engine !== 'auto') throw new OptionError('engine', `${engine} draws 2D views only`);
  return { preset, size, samples };
}
