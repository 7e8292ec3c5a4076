/** Views only `bytes`, which may be a part of its buffer. */
export const toDataView = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
