import { decode } from 'fast-png';
import type { Size } from '../../math/geometry.ts';
import { assertPngIsBounded } from '../../presets/png-bounds.ts';

/** Decodes a PNG of any colour type and bit depth to 8-bit RGBA. */
export function decodePng(png: Uint8Array): Size & { rgba: Uint8Array } {
  assertPngIsBounded(png);
  const { width, height, data, depth, channels, palette, transparency } = decode(png);
  const maxSample = 2 ** depth - 1;

  function readSample(x: number, y: number, channel: number): number {
    if (depth >= 8) return data[(y * width + x) * channels + channel]!;
    const byte = data[y * Math.ceil((width * depth) / 8) + ((x * depth) >> 3)]!;
    return (byte >> (8 - depth - ((x * depth) & 7))) & maxSample;
  }

  function readPixel(x: number, y: number): number[] {
    if (palette) return [...palette[readSample(x, y, 0)]!, 255].slice(0, 4);
    const samples = Array.from({ length: channels }, (_, channel) => readSample(x, y, channel));
    const isTransparent = transparency?.every((key, channel) => key === samples[channel]);
    const alpha = channels % 2 === 0 ? samples.pop()! : isTransparent ? 0 : maxSample;
    const [red = 0, green = red, blue = red] = samples;
    return [red, green, blue, alpha].map((sample) => Math.round((255 * sample) / maxSample));
  }

  if (depth === 8 && channels === 4) return { width, height, rgba: data as Uint8Array };
  const rgba = new Uint8Array(4 * width * height);
  for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) rgba.set(readPixel(x, y), 4 * (y * width + x));
  return { width, height, rgba };
}
