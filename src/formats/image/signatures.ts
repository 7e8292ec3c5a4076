export const PNG_SIGNATURE: Uint8Array = Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a);
export const EXR_SIGNATURE: Uint8Array = Uint8Array.of(0x76, 0x2f, 0x31, 0x01);
const JPEG_SIGNATURE = Uint8Array.of(0xff, 0xd8, 0xff);

const startsWith = (bytes: Uint8Array, signature: Uint8Array): boolean =>
  signature.every((byte, index) => bytes[index] === byte);

export const isPng = (bytes: Uint8Array): boolean => startsWith(bytes, PNG_SIGNATURE);
export const isExr = (bytes: Uint8Array): boolean => startsWith(bytes, EXR_SIGNATURE);
export const isJpeg = (bytes: Uint8Array): boolean => startsWith(bytes, JPEG_SIGNATURE);
