// A 16-bit depth map. 0 is a miss, and any other value v is the distance far · (near / far)^((v − 1) / 65534).
import { clamp } from 'es-toolkit';
import { getReferenceSize } from '../../camera/projection.ts';
import type { Raster } from '../../formats/image/pixels.ts';
import type { Size } from '../../math/geometry.ts';
import { roundSignificant } from '../../math/scalars.ts';
import type { MandelboxPreset, Preset } from '../../presets/preset.ts';
import type { MandelboxRenderer } from '../../renderers/mandelbox/renderer.ts';
import { extractDepths } from '../../renderers/mandelbox/texels.ts';
import { createFullViewport, type Viewport } from '../../renderers/scene-renderer.ts';
import type { DepthRange } from '../encoders/image-encoder.ts';
import type { Exporter } from '../exporter.ts';

const MAX_VALUE = 65_535;
const PROBE_PIXELS = 2 ** 14;
/** The probe can miss the extremes, so the range is widened at each end by this fraction of its logarithm. */
const RANGE_MARGIN = 0.1;
/** Keeps the range of a flat view from being empty. */
const MIN_LOG_MARGIN = 1e-3;

/** Returns the distance along each pixel's ray, or −1 for a miss. */
async function renderDepths(exporter: Exporter, preset: MandelboxPreset, viewport: Viewport): Promise<Float64Array> {
  const renderer = exporter.renderer as MandelboxRenderer;
  exporter.signal.throwIfAborted();
  renderer.setPreset(preset, { ...viewport, samples: 1, exposure: undefined });
  if (preset.shading !== 'path-traced') return (await renderer.readRaw()).depth!;
  // Only the passes include the ground plane and the lamps.
  await renderer.renderToCompletion(exporter.signal);
  const { normalAndDepth, unit } = await renderer.readSurface(exporter.signal);
  return extractDepths(normalAndDepth, 3, unit);
}

/** Returns a range that spans the depths of all `presets` at `size`, from a small image of each. */
export async function findDepthRange(exporter: Exporter, presets: Preset[], size: Size): Promise<DepthRange> {
  const scale = Math.min(1, Math.sqrt(PROBE_PIXELS / (size.width * size.height)));
  const viewport = createFullViewport({ width: Math.ceil(size.width * scale), height: Math.ceil(size.height * scale) });
  let [near, far] = [Infinity, 0];
  for (const preset of presets as MandelboxPreset[]) {
    const referenceSize = getReferenceSize(preset, size);
    for (const depth of await renderDepths(exporter, { ...preset, referenceSize }, viewport))
      if (depth > 0) [near, far] = [Math.min(near, depth), Math.max(far, depth)];
  }
  if (far === 0) return { near: 1, far: 2 };
  const factor = Math.exp(Math.max(MIN_LOG_MARGIN, RANGE_MARGIN * Math.log(far / near)));
  return { near: roundSignificant(near / factor, 4), far: roundSignificant(far * factor, 4) };
}

export async function renderDepthMap(
  exporter: Exporter,
  preset: Preset,
  viewport: Viewport,
  { near, far }: DepthRange,
): Promise<Raster> {
  const depths = await renderDepths(exporter, preset as MandelboxPreset, viewport);
  const samples = new DataView(new ArrayBuffer(2 * depths.length));
  const valuesPerLogUnit = (MAX_VALUE - 1) / Math.log(far / near);
  for (let index = 0; index < depths.length; index++) {
    const depth = depths[index]!;
    if (depth >= 0)
      samples.setUint16(2 * index, clamp(Math.round(1 + valuesPerLogUnit * Math.log(far / depth)), 1, MAX_VALUE));
  }
  return { width: viewport.tile.width, height: viewport.tile.height, bytes: new Uint8Array(samples.buffer) };
}
