// three's EXR loader trusts every length and coordinate in a file, and misreads some valid combinations of channels.
// Either can give wrong colours, an endless loop or gigabytes of arrays, so such a file is rejected here first.
import { range, sum, sumBy, uniqBy } from 'es-toolkit';
import { toDataView } from '../../math/data-view.ts';
import type { Size } from '../../math/geometry.ts';
import { InputError } from '../../parameters/input-error.ts';
import { readExrHeader, type ExrHeader } from '../image/exr-attributes.ts';

interface Compression {
  name: string;
  rowsPerChunk: number;
  /** Whether the loader finds each channel when their types differ. */
  allowsMixedTypes?: boolean;
  /** Whether it expands a channel with one value per 2 × 2 pixels. */
  allowsSubsampling?: boolean;
  /** Checks the lengths within a compressed chunk, of which the decoded pixels have `decodedBytes`. */
  isChunkValid?(chunk: Uint8Array, decodedBytes: number): boolean;
}

/** By the value of the `compression` attribute. */
const COMPRESSIONS: Compression[] = [
  { name: 'no', rowsPerChunk: 1, allowsMixedTypes: true, isChunkValid: () => false },
  { name: 'RLE', rowsPerChunk: 1, allowsMixedTypes: true },
  { name: 'ZIPS', rowsPerChunk: 1, allowsMixedTypes: true },
  { name: 'ZIP', rowsPerChunk: 16, allowsMixedTypes: true },
  { name: 'PIZ', rowsPerChunk: 32, isChunkValid: isPizChunkValid },
  { name: 'PXR24', rowsPerChunk: 16, allowsMixedTypes: true },
  { name: 'B44', rowsPerChunk: 32, allowsMixedTypes: true, allowsSubsampling: true },
  { name: 'B44A', rowsPerChunk: 32, allowsMixedTypes: true, allowsSubsampling: true },
  { name: 'DWAA', rowsPerChunk: 32, isChunkValid: isDwaChunkValid },
  { name: 'DWAB', rowsPerChunk: 256, isChunkValid: isDwaChunkValid },
];

/** The range of a bitmap, its bytes, and the length of the Huffman code that follows. */
function isPizChunkValid(chunk: Uint8Array): boolean {
  const view = toDataView(chunk);
  const lengthOffset = 4 + Math.max(0, view.getUint16(2, true) - view.getUint16(0, true) + 1);
  return lengthOffset + 4 + view.getUint32(lengthOffset, true) <= chunk.length;
}

/** Eleven 64-bit fields, then the length of the channel rules, each a name and two bytes. */
function isDwaChunkValid(chunk: Uint8Array, decodedBytes: number): boolean {
  const view = toDataView(chunk);
  const fields = range(11).map((index) => Number(view.getBigUint64(8 * index, true)));
  const [compressedSizes, decodedSizes] = [fields.slice(2, 6), fields.slice(6, 10)];
  const rulesEnd = 88 + view.getUint16(88, true);
  // Pixels are coded in blocks of 8 × 8, so a chunk of one pixel holds 64 values.
  return (
    rulesEnd + sum(compressedSizes) <= chunk.length &&
    Math.max(...decodedSizes) <= Math.min(64 * decodedBytes, 2 * decodedBytes + 2 ** 20) &&
    /^(?:[ -~]*\0[^]{2})*$/.test(new TextDecoder('latin1').decode(chunk.subarray(90, rulesEnd)))
  );
}

interface Channel {
  name: string;
  /** 0 is a 32-bit integer, 1 a half and 2 a float. */
  type: number;
  /** The pixels per value, in x and y. */
  sampling: number[];
}

function readChannels(list: Uint8Array = new Uint8Array()): Channel[] {
  const view = toDataView(list);
  const matches = new TextDecoder('latin1').decode(list).matchAll(/([^\0]+)\0[^]{16}/gy);
  return Array.from(matches, ({ 1: name = '', index }) => {
    const [type = 0, , ...sampling] = range(4).map((word) => view.getUint32(index + name.length + 1 + 4 * word, true));
    return { name, type, sampling };
  });
}

function assertChannelsSupported(channels: Channel[], compression: Compression): void {
  const hasMixedTypes = (selection: Channel[]): boolean => uniqBy(selection, ({ type }) => type).length > 1;
  const reason = Object.entries({
    'it has a channel of integers': channels.some(({ type }) => type !== 1 && type !== 2),
    'its colour channels differ in type': hasMixedTypes(channels.filter(({ name }) => /^([RGBY]|[RB]Y)$/.test(name))),
    [`it mixes half and float channels with ${compression.name} compression`]:
      !compression.allowsMixedTypes && hasMixedTypes(channels),
    [`its subsampling is not supported with ${compression.name} compression`]: channels
      .flatMap(({ sampling }) => sampling)
      .some((step) => step !== 1 && !(step === 2 && compression.allowsSubsampling)),
  }).find(([, applies]) => applies)?.[0];
  if (reason) throw new InputError(`${reason}; save it with only R, G and B, all half or all float`);
}

/** `tableLength` counts the chunks of every mipmap level. The full-size level comes first. */
function readChunkGrid(header: ExrHeader, size: Size, compression: Compression): Size & { tableLength: number } {
  const { width, height } = size;
  if (!header.isTiled)
    return { width, height: compression.rowsPerChunk, tableLength: Math.ceil(height / compression.rowsPerChunk) };
  const tiles = toDataView(header.attributes.get('tiles')!);
  const tile = { width: tiles.getUint32(0, true), height: tiles.getUint32(4, true) };
  const [levelMode, round] = [tiles.getUint8(8) % 16, tiles.getUint8(8) < 16 ? Math.floor : Math.ceil];
  if (levelMode > 1) throw new InputError('it is a ripmap; save it with one level');
  const levelCount = levelMode === 0 ? 1 : round(Math.log2(Math.max(width, height))) + 1;
  const countTiles = (level: number, axis: keyof Size): number =>
    Math.ceil(Math.max(1, round(size[axis] / 2 ** level)) / tile[axis]);
  const tableLength = sumBy(range(levelCount), (level) => countTiles(level, 'width') * countTiles(level, 'height'));
  return { ...tile, tableLength };
}

/** Returns the position and size of the pixels of the first part. */
export function readDataWindow({ attributes }: ExrHeader): Size & { top: number } {
  const window = attributes.get('dataWindow');
  if (window?.length !== 16) throw new InputError('it is damaged: its header has no dataWindow');
  const [left = 0, top = 0, right = 0, bottom = 0] = new Int32Array(window.slice().buffer);
  return { top, width: right - left + 1, height: bottom - top + 1 };
}

/** Throws unless each chunk that the loader reads is within the file and the image. A `RangeError` means truncation. */
export function assertExrDecodable(exr: Uint8Array): void {
  const header = readExrHeader(exr);
  const { attributes, isTiled, isMultipart } = header;
  const partType = new TextDecoder().decode(attributes.get('type'));
  if (header.isDeep || (isMultipart && (isTiled || partType !== 'scanlineimage')))
    throw new InputError('it has deep pixels or a tiled part; save it as one flat image');
  const compression = COMPRESSIONS[attributes.get('compression')?.[0] ?? -1];
  if (!compression) throw new InputError('its compression is not supported; save it with ZIP or PIZ');
  const channels = readChannels(attributes.get('channels'));
  assertChannelsSupported(channels, compression);

  const window = readDataWindow(header);
  const grid = readChunkGrid(header, window, compression);
  const chunkCount = Math.ceil(window.width / grid.width) * Math.ceil(window.height / grid.height);
  if (isMultipart && toDataView(attributes.get('chunkCount')!).getInt32(0, true) !== chunkCount)
    throw new Error('its chunkCount does not match its size');
  const pixelBytes = sumBy(channels, ({ type }) => 2 * type);
  const view = toDataView(exr);
  const seenOrigins = new Set<number>();
  let offset = header.end + 8 * grid.tableLength;
  for (let index = 0; index < chunkCount; index++) {
    // The loader follows the table of offsets only in a multipart file, whose chunks start with a part number.
    if (isMultipart) offset = Number(view.getBigUint64(header.end + 8 * index, true)) + 4;
    const [first, second] = [view.getInt32(offset, true), view.getInt32(offset + 4, true)];
    const [x, y] = isTiled ? [first * grid.width, second * grid.height] : [0, first - window.top];
    const start = offset + (isTiled ? 20 : 8);
    offset = start + view.getUint32(start - 4, true);
    if (offset > exr.length) throw new RangeError(`chunk ${index} ends after the file`);
    const [width, height] = [Math.min(grid.width, window.width - x), Math.min(grid.height, window.height - y)];
    const isPositionValid = Math.min(x, y) >= 0 && Math.min(width, height) > 0 && y % grid.height === 0;
    const [chunk, decodedBytes] = [exr.subarray(start, offset), pixelBytes * width * height];
    const isDataValid = chunk.length >= decodedBytes || (compression.isChunkValid?.(chunk, decodedBytes) ?? true);
    if (!isPositionValid || !isDataValid || seenOrigins.add(y * window.width + x).size <= index)
      throw new Error(`chunk ${index} has an invalid position or length`);
  }
}
