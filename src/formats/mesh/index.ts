import type { Mesh } from '../../mesh/mesh.ts';
import { matchExtension } from '../extension.ts';

export interface MeshFormat {
  label: string;
  /** The file's units in one millimetre, for a mesh that has a size. */
  unitsPerMillimetre: number;
  maxTriangles: number;
  /** The encoder may overwrite a chunk once the second chunk after it is requested. */
  loadEncoder(): Promise<(mesh: Mesh) => AsyncGenerator<Uint8Array>>;
}

/** STL's triangle count and PLY's indices have 32 bits. */
const MAX_STREAMED_TRIANGLES = 2 ** 32 - 1;

/** By extension. */
export const meshFormats = {
  stl: {
    label: 'STL, for printing',
    unitsPerMillimetre: 1,
    maxTriangles: MAX_STREAMED_TRIANGLES,
    loadEncoder: async () => (await import('./stl.ts')).encodeStl,
  },
  ply: {
    label: 'PLY, with colours',
    unitsPerMillimetre: 1,
    maxTriangles: MAX_STREAMED_TRIANGLES,
    loadEncoder: async () => (await import('./ply.ts')).encodePly,
  },
  glb: {
    label: 'GLB, with colours and normals',
    unitsPerMillimetre: 1e-3,
    // It is built in memory, at about 100 bytes per triangle.
    maxTriangles: 16_000_000,
    loadEncoder: async () => (await import('./glb.ts')).encodeGlb,
  },
} satisfies Record<string, MeshFormat>;

export type MeshFormatId = keyof typeof meshFormats;

export const getMeshFormatId = (fileName: string): MeshFormatId =>
  matchExtension(fileName, Object.keys(meshFormats) as MeshFormatId[]);
