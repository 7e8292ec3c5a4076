import { If, uniform, uvec2, vec2 } from 'three/tsl';
import { Vector2, type Node } from 'three/webgpu';
import type { Rect, Size } from '../../../math/geometry.ts';
import type { Vector2 as Pair } from '../../../math/matrix2.ts';

/** The side of a bucket, the unit of work, in pixels. Buckets are aligned to the frame, so tiling causes no seams. */
export const BUCKET_SIZE = 32;

/** Ray indices run down a bucket in columns of this width, so that the rays of a subgroup form a compact block. */
const COLUMN_WIDTH = 8;

/** Locates one of the rays of a `BucketRange`, which are numbered bucket by bucket. */
export function splitRayIndex(rayIndex: Node<'uint'>): { positionInBucket: Node<'uvec2'>; bucket: Node<'uint'> } {
  const column = rayIndex.div(COLUMN_WIDTH * BUCKET_SIZE).mod(BUCKET_SIZE / COLUMN_WIDTH);
  const x = column.mul(COLUMN_WIDTH).add(rayIndex.mod(COLUMN_WIDTH));
  return {
    positionInBucket: uvec2(x, rayIndex.div(COLUMN_WIDTH).mod(BUCKET_SIZE)).toConst(),
    bucket: rayIndex.div(BUCKET_SIZE ** 2).toConst(),
  };
}

function getBucketBounds({ x, y, width, height }: Rect): Rect {
  const [left, top] = [Math.floor(x / BUCKET_SIZE), Math.floor(y / BUCKET_SIZE)];
  return {
    x: left,
    y: top,
    width: Math.ceil((x + width) / BUCKET_SIZE) - left,
    height: Math.ceil((y + height) / BUCKET_SIZE) - top,
  };
}

export function getBucketCount(tile: Rect): number {
  const { width, height } = getBucketBounds(tile);
  return width * height;
}

/** A range of a tile's buckets, to be rendered at one sample per pixel. */
export interface BucketRange {
  /** The resolution of the whole view. During camera motion it can be lower than the viewport's. */
  frame: Size;
  tile: Rect;
  firstBucket: number;
  bucketCount: number;
  jitter: Pair;
}

/**
 * The uniforms of a `BucketRange`. A partial range is scattered over the tile, so that every range has a similar mix of
 * sky and detail, and the duration of one predicts that of the next.
 */
export class BucketLayout {
  readonly count = uniform(0, 'uint');
  readonly columns = uniform(0, 'uint');
  readonly frameSize = uniform(new Vector2());
  readonly tileOrigin = uniform(new Vector2());
  readonly tileSize = uniform(new Vector2());
  /** The size of a pixel, in frame heights. */
  readonly pixelSize = uniform(new Vector2());
  private readonly topLeft = uniform(new Vector2());
  private readonly firstBucket = uniform(0, 'uint');
  private readonly stride = uniform(0, 'uint');
  private readonly totalCount = uniform(0, 'uint');
  private readonly gridOrigin = uniform(new Vector2());

  set({ frame, tile, firstBucket, bucketCount, jitter }: BucketRange, aspect: number): void {
    const bounds = getBucketBounds(tile);
    const totalCount = getBucketCount(tile);
    this.count.value = bucketCount;
    this.columns.value = bounds.width;
    this.firstBucket.value = firstBucket;
    this.totalCount.value = totalCount;
    this.stride.value = bucketCount === totalCount ? 1 : computeScatterStride(totalCount);
    this.gridOrigin.value.set(bounds.x * BUCKET_SIZE, bounds.y * BUCKET_SIZE);
    this.frameSize.value.set(frame.width, frame.height);
    this.tileOrigin.value.set(tile.x, tile.y);
    this.tileSize.value.set(tile.width, tile.height);
    const pixelSize = this.pixelSize.value.set(aspect / frame.width, -1 / frame.height);
    this.topLeft.value.set(jitter[0] * pixelSize.x - aspect / 2, jitter[1] * pixelSize.y + 0.5);
  }

  /** Returns the bucket's centre, in frame pixels. */
  getBucketCentre(indexInRange: Node<'uint'>): Node<'vec2'> {
    const bucket = indexInRange.add(this.firstBucket).mul(this.stride).mod(this.totalCount).toConst();
    return vec2(uvec2(bucket.mod(this.columns), bucket.div(this.columns)))
      .add(0.5)
      .mul(BUCKET_SIZE)
      .add(this.gridOrigin);
  }

  /** Returns the centre of the ray's pixel, in frame pixels. */
  getRayCentre(rayIndex: Node<'uint'>): Node<'vec2'> {
    const { positionInBucket, bucket } = splitRayIndex(rayIndex);
    return this.getBucketCentre(bucket)
      .add(vec2(positionInBucket).add(0.5 - BUCKET_SIZE / 2))
      .toConst();
  }

  /** Buckets at the tile's border extend beyond it. `centre` is in frame pixels. */
  isInTile(centre: Node<'vec2'>): Node<'bool'> {
    const position = centre.sub(this.tileOrigin).toConst();
    return position.greaterThan(vec2(0)).all().and(position.lessThan(this.tileSize).all());
  }

  /** If the pixel at `centre` is in the tile, runs `body` with its row-major index there. */
  whenInTile(centre: Node<'vec2'>, body: (index: Node<'uint'>) => void): void {
    If(this.isInTile(centre), () => {
      const { x, y } = uvec2(centre.sub(this.tileOrigin));
      body(y.mul(this.tileSize.x.toUint()).add(x).toConst());
    });
  }

  /** Converts frame pixels to the screen coordinates of `RayGenerator.generateRay`. */
  pixelToScreen(position: Node<'vec2'>): Node<'vec2'> {
    return position.mul(this.pixelSize).add(this.topLeft).toConst();
  }
}

/** Returns a stride near the golden section of `count` and coprime to it, so its multiples visit every bucket once. */
function computeScatterStride(count: number): number {
  const computeGcd = (a: number, b: number): number => (b === 0 ? a : computeGcd(b, a % b));
  let stride = Math.ceil(count * 0.382);
  while (computeGcd(stride, count) > 1) stride++;
  return stride;
}
