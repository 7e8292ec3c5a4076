import { uint, uniform, uvec3 } from 'three/tsl';
import { Vector3, type Node } from 'three/webgpu';
import { WORD_BITS, type Grid } from '../../../mesh/grid.ts';

/** A slab of a `Grid`: its layers from `firstLayer` on. A sample's index is that of its bit in the slab. */
export class GridUniforms {
  readonly spacing = uniform(new Vector3());
  readonly rowWords = uniform(0, 'uint');
  readonly layerWords = uniform(0, 'uint');
  private readonly origin = uniform(new Vector3());
  private readonly firstLayer = uniform(0, 'uint');

  set({ origin, spacing, rowWords, layerWords }: Grid, firstLayer = 0): void {
    this.origin.value.fromArray(origin);
    this.spacing.value.fromArray(spacing);
    this.rowWords.value = rowWords;
    this.layerWords.value = layerWords;
    this.firstLayer.value = firstLayer;
  }

  /** Returns the coordinates in the whole grid. */
  getCoordinates(sampleIndex: Node<'uint'>): Node<'uvec3'> {
    const [rowBits, layerBits] = [this.rowWords.mul(WORD_BITS), this.layerWords.mul(WORD_BITS)];
    const [y, z] = [sampleIndex.mod(layerBits).div(rowBits), sampleIndex.div(layerBits)];
    return uvec3(sampleIndex.mod(rowBits), y, z.add(this.firstLayer)).toConst();
  }

  /** Returns the difference in index between samples that are `offset` apart. */
  getIndexOffset({ x, y, z }: Node<'uvec3'>): Node<'uint'> {
    return z.mul(this.layerWords).add(y.mul(this.rowWords)).mul(WORD_BITS).add(x).toConst();
  }

  getPosition(coordinates: Node<'vec3'>): Node<'vec3'> {
    return coordinates.mul(this.spacing).add(this.origin).toConst();
  }
}

export const isBitSet = (word: Node<'uint'>, bit: Node<'uint'>): Node<'bool'> =>
  word.shiftRight(bit).bitAnd(uint(1)).equal(1);
