// Garland and Heckbert's error metric: per vertex, the area-weighted sum of squared distances from a set of planes.
import { Plane, Triangle } from 'three/webgpu';
import { VERTEX_WORDS } from './mesh.ts';

/** The upper triangle of a symmetric 4×4 matrix, row by row. */
const QUADRIC_LENGTH = 10;

/** Weights the fourth power of an edge's length, so that a flat region loses its short edges first. */
const LENGTH_WEIGHT = 1e-5;

export class Quadrics {
  private readonly values: Float64Array;
  private readonly records: Float32Array;

  /** Each vertex starts with the planes of its triangles. */
  constructor(records: Float32Array, triangles: Uint32Array) {
    this.records = records;
    this.values = new Float64Array((QUADRIC_LENGTH * records.length) / VERTEX_WORDS);
    const [triangle, plane] = [new Triangle(), new Plane()];
    for (let corner = 0; corner < triangles.length; corner += 3) {
      triangle.a.fromArray(records, VERTEX_WORDS * triangles[corner]!);
      triangle.b.fromArray(records, VERTEX_WORDS * triangles[corner + 1]!);
      triangle.c.fromArray(records, VERTEX_WORDS * triangles[corner + 2]!);
      const area = triangle.getArea();
      triangle.getPlane(plane);
      for (let index = 0; index < 3; index++) this.addPlane(triangles[corner + index]!, plane, area);
    }
  }

  /** The error of moving vertex `source` to vertex `target`. */
  getError(source: number, target: number): number {
    const { values: q, records } = this;
    const i = QUADRIC_LENGTH * source;
    const x = records[VERTEX_WORDS * target]!;
    const y = records[VERTEX_WORDS * target + 1]!;
    const z = records[VERTEX_WORDS * target + 2]!;
    const planeError =
      x * (q[i]! * x + 2 * (q[i + 1]! * y + q[i + 2]! * z + q[i + 3]!)) +
      y * (q[i + 4]! * y + 2 * (q[i + 5]! * z + q[i + 6]!)) +
      z * (q[i + 7]! * z + 2 * q[i + 8]!) +
      q[i + 9]!;
    const lengthSquared =
      (x - records[VERTEX_WORDS * source]!) ** 2 +
      (y - records[VERTEX_WORDS * source + 1]!) ** 2 +
      (z - records[VERTEX_WORDS * source + 2]!) ** 2;
    return Math.abs(planeError) + LENGTH_WEIGHT * lengthSquared * lengthSquared;
  }

  /** Adds the planes of `source` to `target`. */
  merge(source: number, target: number): void {
    for (let index = 0; index < QUADRIC_LENGTH; index++)
      this.values[QUADRIC_LENGTH * target + index]! += this.values[QUADRIC_LENGTH * source + index]!;
  }

  private addPlane(vertex: number, { normal: { x, y, z }, constant }: Plane, weight: number): void {
    const { values: q } = this;
    const i = QUADRIC_LENGTH * vertex;
    q[i]! += weight * x * x;
    q[i + 1]! += weight * x * y;
    q[i + 2]! += weight * x * z;
    q[i + 3]! += weight * x * constant;
    q[i + 4]! += weight * y * y;
    q[i + 5]! += weight * y * z;
    q[i + 6]! += weight * y * constant;
    q[i + 7]! += weight * z * z;
    q[i + 8]! += weight * z * constant;
    q[i + 9]! += weight * constant * constant;
  }
}
