import { clamp } from 'es-toolkit';
import type { Size } from '../../../../math/geometry.ts';

/** Premultiplied sRGB and alpha, each from 0 to 255. */
export type Rgba = readonly [red: number, green: number, blue: number, alpha: number];

/** A texture as a function of position, from (0, 0) at the top left to (1, 1). */
export type TextureFunction = (x: number, y: number) => Rgba;

export interface Bitmap extends Size {
  rgba: Uint8Array;
}

export const TRANSPARENT: Rgba = [0, 0, 0, 0];
export const TAU = 2 * Math.PI;

const ANTIALIAS_WIDTH = 1 / 512;

export const createOpaque = (hex: number): Rgba => [hex >> 16, (hex >> 8) & 255, hex & 255, 255];

export const saturate = (value: number): number => clamp(value, 0, 1);

export const fract = (value: number): number => value - Math.floor(value);

export function mixColours(from: Rgba, to: Rgba, t: number): Rgba {
  if (t <= 0 || t >= 1) return t <= 0 ? from : to;
  const mixChannel = (channel: 0 | 1 | 2 | 3): number => from[channel] + (to[channel] - from[channel]) * t;
  return [mixChannel(0), mixChannel(1), mixChannel(2), mixChannel(3)];
}

/** Returns the antialiased coverage in [0, 1] for a signed `distance` to an edge, negative inside. */
export const computeCoverage = (distance: number): number => saturate(0.5 - distance / ANTIALIAS_WIDTH);

/** Returns the coverage of a stroke, given the `distance` to its centre line. */
export const computeStrokeCoverage = (distance: number, width: number): number =>
  computeCoverage(Math.abs(distance) - width / 2);

/** The distance from `value` to the nearest multiple of `spacing`. */
export const getDistanceToMultiple = (value: number, spacing: number): number =>
  Math.abs(fract(value / spacing + 0.5) - 0.5) * spacing;

export function rasteriseTexture(textureFunction: TextureFunction, size: number): Bitmap {
  const rgba = new Uint8ClampedArray(4 * size * size);
  for (let row = 0, offset = 0; row < size; row++) {
    for (let column = 0; column < size; column++, offset += 4) {
      const colour = textureFunction((column + 0.5) / size, (row + 0.5) / size);
      for (let channel = 0; channel < 4; channel++) rgba[offset + channel] = colour[channel]!;
    }
  }
  return { width: size, height: size, rgba: new Uint8Array(rgba.buffer) };
}

/** Returns a bilinear sampler of a bitmap with straight alpha. Its results are premultiplied. */
export function createBitmapSampler({ width, height, rgba }: Bitmap): TextureFunction {
  function loadTexel(column: number, row: number): Rgba {
    const offset = 4 * (Math.min(row, height - 1) * width + Math.min(column, width - 1));
    const alpha = rgba[offset + 3]!;
    // The GPU filters in linear RGB, so the premultiplication factor is gamma-encoded like the colours.
    const weight = alpha === 255 ? 1 : (alpha / 255) ** (1 / 2.2);
    return [rgba[offset]! * weight, rgba[offset + 1]! * weight, rgba[offset + 2]! * weight, alpha];
  }
  return (x, y) => {
    const [u, v] = [Math.max(0, x * width - 0.5), Math.max(0, y * height - 0.5)];
    const [column, row] = [Math.floor(u), Math.floor(v)];
    const sampleRow = (rowIndex: number): Rgba =>
      mixColours(loadTexel(column, rowIndex), loadTexel(column + 1, rowIndex), u - column);
    return mixColours(sampleRow(row), sampleRow(row + 1), v - row);
  };
}

/** Maps x to the clockwise angle, and y to the radius from the image's inscribed circle (0) to its centre (1). */
export function polarToStrip(textureFunction: TextureFunction, { width, height }: Size): TextureFunction {
  const diameter = Math.min(width, height);
  return (x, y) => {
    const radius = ((1 - y) * diameter) / 2;
    return textureFunction(0.5 + (radius * Math.sin(TAU * x)) / width, 0.5 - (radius * Math.cos(TAU * x)) / height);
  };
}

/** The inverse of `polarToStrip`, for a square image. */
export function stripToPolar(strip: TextureFunction): TextureFunction {
  return (x, y) => strip(fract(Math.atan2(x - 0.5, 0.5 - y) / TAU), 1 - 2 * Math.hypot(x - 0.5, y - 0.5));
}
