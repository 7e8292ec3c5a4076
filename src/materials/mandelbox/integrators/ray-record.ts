// What a guide ray records about the light at its hit. A deep view's camera kernel has no binding to spare, so the
// records are further planes of the target's `means`.
import { range } from 'es-toolkit';
import { vec4 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { GpuBuffer } from '../../gpu/buffer.ts';
import { isNonFinite } from '../../tsl/bits.ts';
import { selectValue } from './sampling.ts';

/** One direction that the first vertex of a path samples. Light values are means over the channels. */
export interface DirectionSample {
  direction: Node<'vec3'>;
  /** The radiance that the vertex reflects if the shape does not occlude `direction`. */
  unoccluded: Node<'float'>;
  /** 1 if the distance field is clear along `direction` for a few pixels, and 0 if it is blocked. */
  clearance: Node<'float'>;
}

export interface RayRecord {
  light: DirectionSample;
  bsdf: DirectionSample;
  /** Of the BSDF sample. */
  throughput: Node<'float'>;
  /** The distance estimate some pixels above the hit, relative to that above a plane. */
  openness: Node<'float'>;
}

/** The first plane has the path's radiance. */
export const RECORD_PLANE_COUNT = 4;

export interface RecordAddress {
  buffer: GpuBuffer<'vec4'>;
  pixelIndex: Node<'uint'>;
  pixelCount: Node<'uint'>;
}

const listRecordIndices = ({ pixelIndex, pixelCount }: RecordAddress): Node<'uint'>[] =>
  range(1, RECORD_PLANE_COUNT).map((plane) => pixelCount.mul(plane).add(pixelIndex));

/** Stores the record of a ray that reflects no light. */
export function clearRecord(address: RecordAddress): void {
  for (const index of listRecordIndices(address)) address.buffer.node.element(index).assign(vec4(0));
}

/** A plane with a NaN or an infinity is stored as zeros. */
export function storeRecord(address: RecordAddress, { light, bsdf, throughput, openness }: RayRecord): void {
  const planes = [
    vec4(light.direction, light.unoccluded),
    vec4(bsdf.direction, bsdf.unoccluded),
    vec4(light.clearance, bsdf.clearance, throughput, openness),
  ].map((plane) => plane.toConst());
  for (const [position, index] of listRecordIndices(address).entries()) {
    const plane = planes[position]!;
    address.buffer.node
      .element(index)
      .assign(selectValue<Node<'vec4'>>(isNonFinite(plane.dot(vec4(1))), vec4(0), plane));
  }
}

export function loadRecord(address: RecordAddress): RayRecord {
  const [light, bsdf, scalars] = listRecordIndices(address).map((index) =>
    address.buffer.readOnly.element(index).toConst(),
  );
  return {
    light: { direction: light!.xyz, unoccluded: light!.w, clearance: scalars!.x },
    bsdf: { direction: bsdf!.xyz, unoccluded: bsdf!.w, clearance: scalars!.y },
    throughput: scalars!.z,
    openness: scalars!.w,
  };
}
