import { Triangle, Vector3 } from 'three/webgpu';
import { VERTEX_WORDS } from './mesh.ts';

/** A collapse may turn no triangle by more than about 75°. */
const MIN_NORMAL_COSINE = 0.25;

/** A corner is an index into the triangles' indices. */
export const getNextCorner = (corner: number): number => (corner % 3 === 2 ? corner - 2 : corner + 1);

/** Collapses edges of a closed manifold mesh in place, without changing its topology. A vertex takes part only once. */
export class EdgeCollapser {
  private readonly records: Float32Array;
  private readonly triangles: Uint32Array<ArrayBuffer>;
  /** A linked list of the corners of each vertex, which ends with −1. */
  private readonly firstCorners: Int32Array;
  private readonly siblingCorners: Int32Array;
  private readonly isUsed: Uint8Array;
  private readonly isTriangleRemoved: Uint8Array;
  /** Per vertex: the last `markId` at which it was a neighbour of the target. */
  private readonly marks: Uint32Array;
  private markId = 0;
  private readonly triangle = new Triangle();
  private readonly oldNormal = new Vector3();
  private readonly newNormal = new Vector3();

  constructor(records: Float32Array, triangles: Uint32Array<ArrayBuffer>) {
    const vertexCount = records.length / VERTEX_WORDS;
    this.records = records;
    this.triangles = triangles;
    this.firstCorners = new Int32Array(vertexCount).fill(-1);
    this.siblingCorners = new Int32Array(triangles.length);
    this.isUsed = new Uint8Array(vertexCount);
    this.isTriangleRemoved = new Uint8Array(triangles.length / 3);
    this.marks = new Uint32Array(vertexCount);
    for (let corner = 0; corner < triangles.length; corner++) {
      this.siblingCorners[corner] = this.firstCorners[triangles[corner]!]!;
      this.firstCorners[triangles[corner]!] = corner;
    }
  }

  isAvailable(vertex: number): boolean {
    return !this.isUsed[vertex];
  }

  /** Moves `source` to its neighbour `target`, which removes two triangles. Returns false if that would damage the mesh. */
  tryCollapse(source: number, target: number): boolean {
    if (!this.preservesTopology(source, target) || this.flipsTriangle(source, target)) return false;
    for (let corner = this.getFirstCorner(source); corner >= 0; corner = this.getSiblingCorner(corner)) {
      if (this.touchesVertex(corner, target)) this.isTriangleRemoved[Math.floor(corner / 3)] = 1;
      this.triangles[corner] = target;
    }
    this.isUsed[source] = this.isUsed[target] = 1;
    return true;
  }

  /** Moves the remaining triangles to the start of the array, and returns them. This ends the use of this object. */
  compactTriangles(): Uint32Array<ArrayBuffer> {
    const { triangles, isTriangleRemoved } = this;
    let length = 0;
    for (let corner = 0; corner < triangles.length; corner++)
      if (!isTriangleRemoved[Math.floor(corner / 3)]) triangles[length++] = triangles[corner]!;
    return triangles.subarray(0, length);
  }

  /** The link condition: the ends share only the two vertices opposite the edge, and are not of a tetrahedron. */
  private preservesTopology(source: number, target: number): boolean {
    const { triangles, marks } = this;
    const markId = ++this.markId;
    let [valenceSum, sharedCount] = [0, 0];
    for (let corner = this.getFirstCorner(target); corner >= 0; corner = this.getSiblingCorner(corner), valenceSum++)
      marks[triangles[getNextCorner(corner)]!] = markId;
    for (let corner = this.getFirstCorner(source); corner >= 0; corner = this.getSiblingCorner(corner), valenceSum++)
      if (marks[triangles[getNextCorner(corner)]!] === markId) sharedCount++;
    return sharedCount === 2 && valenceSum > 6;
  }

  /** Also true if a triangle would have no area. */
  private flipsTriangle(source: number, target: number): boolean {
    const { triangles, records, triangle, oldNormal, newNormal } = this;
    for (let corner = this.getFirstCorner(source); corner >= 0; corner = this.getSiblingCorner(corner)) {
      if (this.touchesVertex(corner, target)) continue;
      triangle.a.fromArray(records, VERTEX_WORDS * source);
      triangle.b.fromArray(records, VERTEX_WORDS * triangles[getNextCorner(corner)]!);
      triangle.c.fromArray(records, VERTEX_WORDS * triangles[getNextCorner(getNextCorner(corner))]!);
      triangle.getNormal(oldNormal);
      triangle.a.fromArray(records, VERTEX_WORDS * target);
      if (triangle.getNormal(newNormal).dot(oldNormal) < MIN_NORMAL_COSINE) return true;
    }
    return false;
  }

  /** Whether `vertex` is at one of the other two corners of the triangle. */
  private touchesVertex(corner: number, vertex: number): boolean {
    const next = getNextCorner(corner);
    return this.triangles[next] === vertex || this.triangles[getNextCorner(next)] === vertex;
  }

  private getFirstCorner(vertex: number): number {
    return this.skipRemovedCorners(this.firstCorners[vertex]!);
  }

  private getSiblingCorner(corner: number): number {
    return this.skipRemovedCorners(this.siblingCorners[corner]!);
  }

  private skipRemovedCorners(start: number): number {
    let corner = start;
    while (corner >= 0 && this.isTriangleRemoved[Math.floor(corner / 3)]) corner = this.siblingCorners[corner]!;
    return corner;
  }
}
