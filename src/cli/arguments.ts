import { InvalidArgumentError } from 'commander';
import type { Size } from '../math/geometry.ts';
import type { Bounds } from '../mesh/grid.ts';
import type { Shard } from '../platform/node/frame-files.ts';

export function createIntegerParser(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Expected a whole number from ${min} to ${max}.`);
  };
}

/** Checks the syntax only. `resolveImageSize` checks the range. */
export function parseSize(text: string): Size {
  const [, width, height] = /^(\d+)[x×](\d+)$/i.exec(text.trim()) ?? [];
  if (!width) throw new InvalidArgumentError('Expected a width and a height, such as 1920x1080.');
  return { width: Number(width), height: Number(height) };
}

export function parseNumber(text: string): number {
  if (text.trim() && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError('Expected a number.');
}

export function parseShard(text: string): Shard {
  const [, number = 0, count = 0] = (/^(\d+)\/(\d+)$/.exec(text) ?? []).map(Number);
  if (number >= 1 && number <= count && Number.isSafeInteger(count)) return { number, count };
  throw new InvalidArgumentError('Expected a part such as 2/8, counted from 1.');
}

export function parseBounds(text: string): Bounds {
  const numbers = text.split(',').map(parseNumber);
  if (numbers.length !== 6) throw new InvalidArgumentError('Expected six numbers, such as -2,-2,-2,2,2,2.');
  return { min: numbers.slice(0, 3), max: numbers.slice(3) } as unknown as Bounds;
}

/** Splits at commas. */
export const parseList = (text: string): string[] => text.split(',').map((item) => item.trim());
