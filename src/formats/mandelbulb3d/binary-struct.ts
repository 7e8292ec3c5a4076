// Typed accessors for the fields of a packed little-endian structure.
import { toDataView } from '../../math/data-view.ts';
import { roundSignificant } from '../../math/scalars.ts';
import { mapValues } from 'es-toolkit';
import { hexToRgb, rgbToHex } from '../palettes/colours.ts';

export interface BinaryField<Value = number> {
  get(bytes: Uint8Array): Value;
  set(bytes: Uint8Array, value: NoInfer<Value>): void;
}

const defineScalar =
  (type: 'Uint8' | 'Int8' | 'Uint16' | 'Int16' | 'Int32' | 'Uint32' | 'Float32' | 'Float64') =>
  (offset: number): BinaryField => ({
    get: (bytes) => toDataView(bytes)[`get${type}`](offset, true),
    set: (bytes, value) => toDataView(bytes)[`set${type}`](offset, value, true),
  });

function mapField<Stored, Value>(
  field: BinaryField<Stored>,
  read: (stored: Stored) => Value,
  write: (value: Value) => Stored,
): BinaryField<Value> {
  return { get: (bytes) => read(field.get(bytes)), set: (bytes, value) => field.set(bytes, write(value)) };
}

export const uint8 = defineScalar('Uint8');
export const int8 = defineScalar('Int8');
export const uint16 = defineScalar('Uint16');
export const int16 = defineScalar('Int16');
export const int32 = defineScalar('Int32');
export const uint32 = defineScalar('Uint32');
export const float64 = defineScalar('Float64');

/** Rounds to 7 significant digits on reading, which recovers the decimal input: 0.3, not 0.30000001192. */
export const float32 = (offset: number): BinaryField =>
  mapField(defineScalar('Float32')(offset), (stored) => roundSignificant(stored, 7), Math.fround);

/** An f64 without its least significant byte. */
export const float56 = (offset: number): BinaryField => ({
  get: (bytes) => float64(0).get(Uint8Array.of(0, ...bytes.subarray(offset, offset + 7))),
  set(bytes, value) {
    const double = new Uint8Array(8);
    float64(0).set(double, value);
    bytes.set(double.subarray(1), offset);
  },
});

/** Two i8 values: a mantissa of two decimal digits, then a decimal exponent. */
export const shortFloat = (offset: number): BinaryField => ({
  get: (bytes) => Number(`${int8(offset).get(bytes)}e${int8(offset + 1).get(bytes) - 1}`),
  set(bytes, value) {
    const [digits, exponent] = value.toExponential(1).split('e').map(Number);
    bytes.set(exponent! < -25 ? [0, 0] : [Math.round(10 * digits!), exponent!], offset);
  },
});

export function bits(field: BinaryField, firstBit: number, count: number): BinaryField {
  const mask = 2 ** count - 1;
  return {
    get: (bytes) => (field.get(bytes) >>> firstBit) & mask,
    set: (bytes, value) => field.set(bytes, (field.get(bytes) & ~(mask << firstBit)) | ((value & mask) << firstBit)),
  };
}

export const flag = (field: BinaryField, bit: number): BinaryField<boolean> =>
  mapField(bits(field, bit, 1), Boolean, Number);

export function array<Value>(
  count: number,
  createItemField: (index: number) => BinaryField<Value>,
): BinaryField<Value[]> {
  const items = Array.from({ length: count }, (_, index) => createItemField(index));
  return {
    get: (bytes) => items.map((item) => item.get(bytes)),
    set: (bytes, values) => values.forEach((value, index) => items[index]!.set(bytes, value)),
  };
}

export type Float3 = [number, number, number];

export const vec3 = (offset: number): BinaryField<Float3> =>
  array(3, (index) => float64(offset + 8 * index)) as BinaryField<Float3>;

/** As `#rrggbb`. */
export const rgb = (offset: number, stride = 1): BinaryField<string> =>
  mapField(
    array(3, (index) => uint8(offset + stride * index)),
    rgbToHex,
    hexToRgb,
  );

/** A null-terminated ASCII string. Unprintable characters read as "?". */
export const cString = (offset: number, length: number): BinaryField<string> =>
  mapField(
    array(length, (index) => uint8(offset + index)),
    (codes) =>
      String.fromCharCode(...codes)
        .split('\0')[0]!
        .replaceAll(/[^ -~]/g, '?')
        .trim(),
    (text) => Array.from(text.padEnd(length, '\0'), (character) => character.charCodeAt(0)),
  );

export type StructValues<Layout> = {
  [Key in keyof Layout]: Layout[Key] extends BinaryField<infer Value> ? Value : never;
};

/** `get` reads every field; `set` writes only the fields in `values`. */
export interface Struct<Values> extends BinaryField<Values> {
  set(bytes: Uint8Array, values: Partial<Values>): void;
}

const readOnlyBytes = new WeakSet<Uint8Array>();

/** Declares that neither `bytes` nor the values read from them will be modified, so that each struct decodes them once. */
export function markReadOnly(bytes: Uint8Array): Uint8Array {
  readOnlyBytes.add(bytes);
  return bytes;
}

export function struct<Layout extends Record<string, BinaryField<unknown>>>(
  layout: Layout,
): Struct<StructValues<Layout>> {
  const cache = new WeakMap<Uint8Array, StructValues<Layout>>();
  const decode = (bytes: Uint8Array): StructValues<Layout> =>
    mapValues(layout, (field) => field.get(bytes)) as StructValues<Layout>;
  return {
    get: (bytes) => (readOnlyBytes.has(bytes) ? cache.getOrInsertComputed(bytes, decode) : decode(bytes)),
    set(bytes, values) {
      for (const [key, value] of Object.entries(values)) layout[key]!.set(bytes, value);
    },
  };
}
