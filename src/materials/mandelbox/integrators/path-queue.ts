import { uint, uvec4, vec2, vec3, vec4 } from 'three/tsl';
import type { Node, WebGPURenderer } from 'three/webgpu';
import { GpuBuffer } from '../../gpu/buffer.ts';
import { bitsToFloat, bitsToVec2, floatToBits, packHalfPair, unpackHalfPair, vec2ToBits } from '../../tsl/bits.ts';
import { addAtomic, loadAtomic } from '../../tsl/integer-math.ts';
import type { Vertex } from './surface.ts';

/** A camera ray's hit, from which a path continues. */
export interface PathStart extends Vertex {
  /** In the tile. */
  pixelIndex: Node<'uint'>;
  direction: Node<'vec3'>;
  epsilon: Node<'float'>;
  isInside: Node<'bool'>;
  /** Of the fog along the camera ray. */
  transmittance: Node<'float'>;
}

const ROWS_PER_PATH = 3;
const COUNTERS = { pushed: 0, popped: 1 };
/** Flags above the bits of the pixel index. */
const FLAGS = { ground: 2 ** 30, inside: 2 ** 29 };

/** The paths of one dispatch. The camera kernel pushes them, and the bounce kernel pops them. */
export class PathQueue {
  private readonly rows: GpuBuffer<'uvec4'>;
  private readonly counters: GpuBuffer<'uint'>;

  constructor(gpuRenderer: WebGPURenderer) {
    this.rows = new GpuBuffer(gpuRenderer, 'uvec4');
    this.counters = new GpuBuffer(gpuRenderer, 'uint', 2);
    this.counters.node.toAtomic();
  }

  reset(capacity: number): void {
    this.rows.reserve(capacity * ROWS_PER_PATH);
    this.counters.write(new Uint32Array(2));
  }

  push(path: PathStart): void {
    const { origin, normal, direction, albedo } = path;
    const firstRow = addAtomic(this.counters.node.element(COUNTERS.pushed), 1).toVar().mul(ROWS_PER_PATH).toConst();
    const flags = uint(path.isGround).mul(FLAGS.ground).add(uint(path.isInside).mul(FLAGS.inside));
    const halfPairs = [direction.xy, vec2(direction.z, albedo.x), albedo.yz, vec2(path.transmittance, 0)];
    const [first, second, third, fourth] = halfPairs.map(packHalfPair);
    const rows = [
      uvec4(vec2ToBits(origin.xy), vec2ToBits(vec2(origin.z, path.epsilon))),
      uvec4(vec2ToBits(normal.xy), floatToBits(normal.z), path.pixelIndex.add(flags)),
      uvec4(first!, second!, third!, fourth!),
    ];
    rows.forEach((row, index) => this.rows.node.element(firstRow.add(index)).assign(row));
  }

  /** Emits a read of the number of paths, which is constant in the bounce kernel. */
  loadCount(): Node<'uint'> {
    return loadAtomic(this.counters.node.element(COUNTERS.pushed)).toVar();
  }

  /** Returns the index of a path that no other thread has. It is valid if it is below `loadCount`. */
  claimIndex(): Node<'uint'> {
    return addAtomic(this.counters.node.element(COUNTERS.popped), 1).toVar();
  }

  load(index: Node<'uint'>): PathStart {
    const loadRow = (row: number): Node<'uvec4'> =>
      this.rows.readOnly.element(index.mul(ROWS_PER_PATH).add(row)).toConst();
    const [position, surface, halves] = [loadRow(0), loadRow(1), loadRow(2)];
    const first = vec4(unpackHalfPair(halves.x), unpackHalfPair(halves.y)).toConst();
    const second = vec4(unpackHalfPair(halves.z), unpackHalfPair(halves.w)).toConst();
    return {
      origin: vec3(bitsToVec2(position.xy), bitsToFloat(position.z)),
      epsilon: bitsToFloat(position.w),
      normal: vec3(bitsToVec2(surface.xy), bitsToFloat(surface.z)),
      pixelIndex: surface.w.bitAnd(uint(FLAGS.inside - 1)),
      isGround: surface.w.bitAnd(uint(FLAGS.ground)).notEqual(0),
      isInside: surface.w.bitAnd(uint(FLAGS.inside)).notEqual(0),
      direction: first.xyz,
      albedo: vec3(first.w, second.xy),
      transmittance: second.z,
    };
  }

  dispose(): void {
    this.rows.dispose();
    this.counters.dispose();
  }
}
