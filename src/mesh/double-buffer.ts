/**
 * Two byte arrays that are used in turn, so that one is filled while the other is written. Allocating an array for each
 * part of a large mesh would take longer than filling it, because of the page faults.
 */
export class DoubleBuffer {
  private readonly buffers = [new ArrayBuffer(), new ArrayBuffer()];

  /** The result is overwritten by the second call after this one. */
  takeBytes(length: number): Uint8Array<ArrayBuffer> {
    const oldest = this.buffers.shift()!;
    // The spare half is for later, larger parts. It takes no memory until it is written.
    const buffer = oldest.byteLength >= length ? oldest : new ArrayBuffer(2 * length);
    this.buffers.push(buffer);
    return new Uint8Array(buffer, 0, length);
  }
}
