export const TEXT_START = /Mandelbulb3Dv\d+\s*\{/i;

/** There is no signature: a file starts with three small 32-bit numbers, its version, width and height. */
export function isBinary(bytes: Uint8Array): boolean {
  return bytes[0]! > 0 && bytes[0]! < 100 && [1, 2, 3, 6, 7, 10, 11].every((index) => bytes[index] === 0);
}
