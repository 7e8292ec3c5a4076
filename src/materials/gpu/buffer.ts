import { storage } from 'three/tsl';
import { StorageBufferAttribute, type StorageBufferNode, type WebGPURenderer } from 'three/webgpu';
import { waitForQueue } from './queue.ts';

const ELEMENT_BYTES = { uint: 4, int: 4, float: 4, uvec2: 8, vec2: 8, uvec4: 16, ivec4: 16, vec4: 16 };

type Element = keyof typeof ELEMENT_BYTES;

/** WebGPU's default `maxStorageBufferBindingSize`. */
export const MAX_BINDING_BYTES = 2 ** 27;

/** Reads up to this size reuse a staging buffer, because allocating one can take longer than rendering a frame. */
const MAX_POOLED_READ_BYTES = 2 ** 15;

/** The members of three's WebGPU backend that its declarations omit. */
interface Backend {
  device: GPUDevice;
  get(attribute: object): { buffer?: GPUBuffer };
}

const getBackend = (gpuRenderer: WebGPURenderer): Backend => gpuRenderer.backend as unknown as Backend;

export const getDevice = (gpuRenderer: WebGPURenderer): GPUDevice => getBackend(gpuRenderer).device;

/** A storage buffer with no CPU copy. Resizing it does not recompile the shaders that bind it. */
export class GpuBuffer<E extends Element> {
  readonly node: StorageBufferNode<E>;
  /** A read-only binding of the same buffer. Fragment shaders require it, and its loads cache better. */
  readonly readOnly: StorageBufferNode<E>;
  length = 0;
  private attribute: StorageBufferAttribute;
  /**
   * Replaced on `dispose`, so that a pending `read` destroys its staging buffer instead of returning it to the pool.
   */
  private idleStagingBuffers: GPUBuffer[] = [];
  private readonly gpuRenderer: WebGPURenderer;
  private readonly element: E;

  constructor(gpuRenderer: WebGPURenderer, element: E, length = 1) {
    this.gpuRenderer = gpuRenderer;
    this.element = element;
    this.attribute = this.allocateAttribute(length);
    this.node = storage(this.attribute, element as 'float') as unknown as StorageBufferNode<E>;
    this.readOnly = storage(this.attribute, element as 'float').toReadOnly() as unknown as StorageBufferNode<E>;
  }

  get handle(): GPUBuffer {
    return getBackend(this.gpuRenderer).get(this.attribute).buffer!;
  }

  /** Discards the contents if `length` changes. */
  resize(length: number): void {
    if (length === this.length) return;
    this.dispose();
    this.bindAttribute(this.allocateAttribute(length));
  }

  /** Grows to at least `length` elements. Growing discards the contents. */
  reserve(length: number): void {
    if (length > this.length) this.resize(length);
  }

  /** Writes `data` at `firstElement`, growing the buffer if necessary. Earlier elements are preserved. */
  extend(data: ArrayBufferView, firstElement: number): void {
    const elementBytes = ELEMENT_BYTES[this.element];
    const length = firstElement + data.byteLength / elementBytes;
    if (length > this.length) {
      const grownBuffer = new GpuBuffer(
        this.gpuRenderer,
        this.element,
        Math.min(2 ** Math.ceil(Math.log2(length)), MAX_BINDING_BYTES / elementBytes),
      );
      this.copyTo(grownBuffer.handle, 0, Math.min(firstElement, this.length) * elementBytes);
      this.swap(grownBuffer);
      grownBuffer.dispose();
    }
    this.write(data, firstElement);
  }

  /** Exchanges the underlying buffer with `other`, without copying. */
  swap(other: GpuBuffer<E>): void {
    const { attribute } = this;
    this.bindAttribute(other.attribute);
    other.bindAttribute(attribute);
    [this.length, other.length] = [other.length, this.length];
  }

  write(data: ArrayBufferView, firstElement = 0): void {
    const offset = firstElement * ELEMENT_BYTES[this.element];
    getDevice(this.gpuRenderer).queue.writeBuffer(this.handle, offset, data.buffer, data.byteOffset, data.byteLength);
  }

  /** Reads `length` elements from `firstElement`, after all previously submitted work has completed. */
  read(length: number = this.length, firstElement = 0): Promise<ArrayBuffer> {
    const elementBytes = ELEMENT_BYTES[this.element];
    const size = length * elementBytes;
    return this.mapRange(firstElement * elementBytes, size, size <= MAX_POOLED_READ_BYTES, (range) => range.slice(0));
  }

  /** Fills `target` from the first element. For repeated large reads: the staging buffer is kept until `dispose`. */
  readInto(target: Uint8Array): Promise<void> {
    return this.mapRange(0, target.length, true, (range) => target.set(new Uint8Array(range)));
  }

  dispose(): void {
    this.handle?.destroy();
    this.attribute.dispose();
    for (const staging of this.idleStagingBuffers) staging.destroy();
    this.idleStagingBuffers = [];
  }

  /** `offset` and `size` are in bytes. The range is valid only during `copyRange`. */
  private async mapRange<Result>(
    offset: number,
    size: number,
    isPooled: boolean,
    copyRange: (range: ArrayBuffer) => Result,
  ): Promise<Result> {
    const { idleStagingBuffers } = this;
    const staging = isPooled ? this.takePooledStagingBuffer(size) : this.createStagingBuffer(size);
    this.copyTo(staging, offset, size);
    await waitForQueue(getDevice(this.gpuRenderer).queue, staging.mapAsync(GPUMapMode.READ, 0, size));
    const result = copyRange(staging.getMappedRange(0, size));
    staging.unmap();
    if (isPooled && idleStagingBuffers === this.idleStagingBuffers) idleStagingBuffers.push(staging);
    else staging.destroy();
    return result;
  }

  private takePooledStagingBuffer(size: number): GPUBuffer {
    const idleBuffer = this.idleStagingBuffers.pop();
    if (idleBuffer && idleBuffer.size >= size) return idleBuffer;
    idleBuffer?.destroy();
    return this.createStagingBuffer(Math.max(MAX_POOLED_READ_BYTES, 2 ** Math.ceil(Math.log2(size))));
  }

  private createStagingBuffer(size: number): GPUBuffer {
    return getDevice(this.gpuRenderer).createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  }

  private copyTo(target: GPUBuffer, offset: number, size: number): void {
    const device = getDevice(this.gpuRenderer);
    const encoder = device.createCommandEncoder();
    encoder.copyBufferToBuffer(this.handle, offset, target, 0, size);
    device.queue.submit([encoder.finish()]);
  }

  private bindAttribute(attribute: StorageBufferAttribute): void {
    this.attribute = this.node.value = this.readOnly.value = attribute;
  }

  // three would retain and upload a CPU copy of the whole buffer, so it gets a one-element attribute whose `GPUBuffer`
  // is preallocated.
  private allocateAttribute(length: number): StorageBufferAttribute {
    const elementBytes = ELEMENT_BYTES[this.element];
    const attribute = new StorageBufferAttribute(1, elementBytes / 4);
    getBackend(this.gpuRenderer).get(attribute).buffer = getDevice(this.gpuRenderer).createBuffer({
      size: Math.max(1, length) * elementBytes,
      usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST,
    });
    this.length = length;
    return attribute;
  }
}
