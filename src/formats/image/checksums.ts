const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let remainder = byte;
  for (let bit = 0; bit < 8; bit++) remainder = (remainder >>> 1) ^ (remainder & 1 ? 0xedb88320 : 0);
  return remainder;
});

export function crc32(bytes: Uint8Array): number {
  let crc = -1;
  for (let index = 0; index < bytes.length; index++) crc = CRC_TABLE[(crc ^ bytes[index]!) & 255]! ^ (crc >>> 8);
  return ~crc >>> 0;
}

const ADLER32_MODULUS = 65_521;

/** The longest block whose sums fit in 31 bits before reduction. */
const MAX_BLOCK_BYTES = 3800;

export const ADLER32_INITIAL = 1;

export function adler32(bytes: Uint8Array): number {
  let sum = 1;
  let sumOfSums = 0;
  for (let start = 0; start < bytes.length; start += MAX_BLOCK_BYTES) {
    const end = Math.min(bytes.length, start + MAX_BLOCK_BYTES);
    for (let index = start; index < end; index++) {
      sum += bytes[index]!;
      sumOfSums += sum;
    }
    sum %= ADLER32_MODULUS;
    sumOfSums %= ADLER32_MODULUS;
  }
  return sumOfSums * 65_536 + sum;
}

/** Returns the Adler-32 of the concatenation of two byte sequences, from the checksum of each. */
export function combineAdler32(first: number, second: number, secondLength: number): number {
  const carry = (first & 0xffff) + ADLER32_MODULUS - 1;
  const sum = (carry + (second & 0xffff)) % ADLER32_MODULUS;
  const sumOfSums = ((first >>> 16) + (second >>> 16) + carry * (secondLength % ADLER32_MODULUS)) % ADLER32_MODULUS;
  return sumOfSums * 65_536 + sum;
}
