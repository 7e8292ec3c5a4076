import { range } from 'es-toolkit';

/** A run-length encoded Radiance file of literal runs. `getColour(x, y)` returns RGB, and `width` is 8 to 128. */
export function encodeRunLengthHdr(width, height, getColour) {
  const toRgbe = (colour) => {
    const exponent = Math.ceil(Math.log2(Math.max(...colour, 1e-9)));
    return [...colour.map((value) => Math.round(255 * value * 2 ** -exponent)), exponent + 128];
  };
  const rows = range(height).flatMap((y) => {
    const texels = range(width).map((x) => toRgbe(getColour(x, y)));
    return [2, 2, 0, width, ...range(4).flatMap((channel) => [width, ...texels.map((texel) => texel[channel])])];
  });
  return Buffer.concat([
    Buffer.from(`#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y ${height} +X ${width}\n`),
    Buffer.from(rows),
  ]);
}

export const toDataUrl = (bytes) => `data:application/octet-stream;base64,${bytes.toBase64()}`;
