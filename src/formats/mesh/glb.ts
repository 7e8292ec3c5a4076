import { Document, VertexLayout, WebIO, type Accessor, type TypedArray } from '@gltf-transform/core';
import { collectMesh, splitRecords, type Mesh } from '../../mesh/mesh.ts';

/** Encodes binary glTF with vertex colours and normals. */
export async function* encodeGlb(mesh: Mesh): AsyncGenerator<Uint8Array> {
  const { records, normals, triangles } = await collectMesh(mesh);
  const { positions, colours } = splitRecords(records);
  const document = new Document();
  const buffer = document.createBuffer();
  const createAccessor = (type: 'SCALAR' | 'VEC3' | 'VEC4', array: TypedArray): Accessor =>
    document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const primitive = document
    .createPrimitive()
    .setAttribute('POSITION', createAccessor('VEC3', positions))
    .setAttribute('NORMAL', createAccessor('VEC3', normals))
    .setAttribute('COLOR_0', createAccessor('VEC4', colours).setNormalized(true))
    .setIndices(createAccessor('SCALAR', triangles))
    .setMaterial(document.createMaterial().setMetallicFactor(0).setRoughnessFactor(0.6));
  const node = document.createNode('Fractal').setMesh(document.createMesh('Fractal').addPrimitive(primitive));
  document.getRoot().setDefaultScene(document.createScene().addChild(node));
  // An interleaved layout is written one component at a time, which is far slower.
  yield await new WebIO().setVertexLayout(VertexLayout.SEPARATE).writeBinary(document);
}
