// Extracts the parameters from an .m3p or .m3i, and migrates them to version 44 as Mandelbulb3D does on loading.
import { InputError } from '../../parameters/input-error.ts';
import type { ReadRange } from '../format.ts';
import { fillSettingsNewerThan } from './defaults.ts';
import { bits, float32, uint32, uint8 } from './binary-struct.ts';
import {
  FILE_BYTES,
  headerStruct,
  HYBRID_START,
  hybridStruct,
  marchStruct,
  colourStruct,
  slotsStruct,
  VERSION,
} from './layout.ts';
import { MODES, OPERATORS } from './shape.ts';

const MIN_VERSION = 20;
const IMAGE_BYTES_PER_PIXEL = 18;

/** A file up to this length is an .m3p with trailing data, not an .m3i. */
const MAX_M3P_BYTES = 2 * FILE_BYTES;

/** An .m3i is an .m3p with pixel data between the lighting block and the formulas. */
function getPixelByteCount(start: Uint8Array): number {
  const { width, height } = headerStruct.get(start);
  return IMAGE_BYTES_PER_PIXEL * Math.abs(width * height);
}

/** Reads the .m3p within an .m3i and skips the pixel data, which can be gigabytes long. */
export async function readWithoutPixels(start: Uint8Array, read: ReadRange): Promise<Uint8Array> {
  const pixelByteCount = getPixelByteCount(start);
  const formulas = await read(pixelByteCount + HYBRID_START, pixelByteCount + FILE_BYTES);
  if (HYBRID_START + formulas.length < FILE_BYTES) throw new InputError('this Mandelbulb3D file is cut short');
  return Uint8Array.of(...start.subarray(0, HYBRID_START), ...formulas);
}

export function extractParameters(bytes: Uint8Array): Uint8Array<ArrayBuffer> {
  const file = new Uint8Array(FILE_BYTES);
  file.set(bytes.subarray(0, HYBRID_START));
  const { version } = headerStruct.get(file);
  if (version < MIN_VERSION || version > VERSION) {
    throw new InputError(
      `this Mandelbulb3D file is of version ${version}; versions ${MIN_VERSION} to ${VERSION} can be read`,
    );
  }
  const pixelBytes = bytes.length > MAX_M3P_BYTES ? getPixelByteCount(file) : 0;
  if (bytes.length < pixelBytes + FILE_BYTES) {
    throw new InputError(
      `this Mandelbulb3D file is cut short: it has ${bytes.length} of ${pixelBytes + FILE_BYTES} bytes`,
    );
  }
  file.set(bytes.subarray(pixelBytes + HYBRID_START, pixelBytes + FILE_BYTES), HYBRID_START);
  const { layoutVersion } = hybridStruct.get(file);
  if (layoutVersion < 16 || layoutVersion > 99)
    throw new InputError('this Mandelbulb3D file is damaged: its formula block has an invalid layout version');
  migrateFile(file, version);
  return file;
}

function migrateFile(file: Uint8Array, version: number): void {
  if (version < 21 && marchStruct.get(file).raystep < 0.01) marchStruct.set(file, { raystep: 0.3 });
  // Gamma was stored in bits 24 to 28, and could only brighten.
  if (version < 22) colourStruct.set(file, { gamma: 32 + bits(uint32(476), 24, 5).get(file) });
  // The second focus distance defaults to the first.
  if (version < 32) float32(410).set(file, float32(164).get(file));
  if (version < 33) hybridStruct.set(file, { secondIterations: hybridStruct.get(file).iterations });
  if (version < 42) migrateHybrid(file, Math.min(5, uint8(343).get(file)));
  fillSettingsNewerThan(file, version);
  headerStruct.set(file, { version: VERSION });
}

/** Before version 42, the first part of a combine hybrid is slot 0, and the second part is the remaining slots. */
function migrateHybrid(file: Uint8Array, repeatSlot: number): void {
  const { mode, operator, iterations, secondIterations } = hybridStruct.get(file);
  const slots = slotsStruct.get(file);
  const lastUsedSlot = Math.max(
    0,
    slots.findLastIndex(({ count }) => count !== 0),
  );
  const setParts = (lastSlot: number, repeatSlot: number, secondRepeatSlot: number): void =>
    hybridStruct.set(file, {
      lastSlot,
      repeatSlot,
      secondFirstSlot: lastSlot + 1,
      secondLastSlot: lastUsedSlot,
      secondRepeatSlot,
    });
  if (MODES[mode] !== 'combine') {
    hybridStruct.set(file, {
      lastSlot: lastUsedSlot,
      repeatSlot,
      operator: 0,
      secondFirstSlot: 1,
      secondLastSlot: 5,
      secondRepeatSlot: 1,
    });
    return;
  }
  const firstSlot = { ...slots[0]!, count: 1 };
  if (OPERATORS[operator] === 'difference' || operator === 6) {
    slotsStruct.set(file, slots.slice(1).toSpliced(lastUsedSlot, 0, firstSlot));
    hybridStruct.set(file, { operator: Math.min(operator, 5) });
    setParts(Math.max(0, lastUsedSlot - 1), Math.max(0, repeatSlot - 1), lastUsedSlot);
  } else {
    slotsStruct.set(file, [firstSlot]);
    hybridStruct.set(file, { iterations: secondIterations, secondIterations: iterations });
    setParts(0, 0, Math.max(1, repeatSlot));
  }
}
