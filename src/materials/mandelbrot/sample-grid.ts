import { If, uniform, uvec2, vec2 } from 'three/tsl';
import { Vector2, type Node } from 'three/webgpu';
import type { Rect, Size } from '../../math/geometry.ts';
import { computeUnitVector } from '../tsl/safe-math.ts';
import { PROBE, PROBE_COUNT } from '../../perturbation/probe.ts';

/** Extends the tile by one pixel on each side, so that an edge pixel has the same neighbours as in the whole frame. */
export const addApron = ({ x, y, width, height }: Rect): Rect => ({
  x: x - 1,
  y: y - 1,
  width: width + 2,
  height: height + 2,
});

export const getResultCount = (tile: Size): number => PROBE_COUNT + (tile.width + 2) * (tile.height + 2);

/** Returns the index in the results buffer of the tile's pixel (x, y). */
export const getResultIndex = (tile: Size, x: number, y: number): number =>
  PROBE_COUNT + (y + 1) * (tile.width + 2) + x + 1;

/** The centre of the first cell, in pixels from the frame's centre, y down. */
export function getGridOrigin(frame: Size, tile: Rect): [x: number, y: number] {
  const { x, y } = addApron(tile);
  return [x + 0.5 - frame.width / 2, y + 0.5 - frame.height / 2];
}

/** Returns the sample position of result `index`, in pixels from the frame's top left. */
export function getSamplePosition(frame: Size, tile: Rect, index: number, jitter: Vector2): [x: number, y: number] {
  if (index < PROBE_COUNT) {
    const [column, row] = [index % PROBE.width, Math.floor(index / PROBE.width)];
    return [((column + 0.5) / PROBE.width) * frame.width, ((row + 0.5) / PROBE.height) * frame.height];
  }
  const { x, y, width } = addApron(tile);
  return [
    x + ((index - PROBE_COUNT) % width) + 0.5 + jitter.x,
    y + Math.floor((index - PROBE_COUNT) / width) + 0.5 + jitter.y,
  ];
}

/** The layout of a results buffer: the probe, then the cells of the tile and its apron in row-major order. */
export class SampleGrid {
  /** In cells. */
  readonly size = uniform(new Vector2(), 'uvec2');
  /** Added to every cell's centre, in pixels. */
  readonly jitter = uniform(new Vector2());
  private readonly origin = uniform(new Vector2());
  private readonly frame = uniform(new Vector2());
  private readonly isPolar = uniform(0);

  set({ frame, tile, polar }: { frame: Size; tile: Rect; polar?: boolean }): void {
    const { width, height } = addApron(tile);
    this.isPolar.value = Number(polar ?? false);
    this.jitter.value.set(0, 0);
    this.size.value.set(width, height);
    this.origin.value.fromArray(getGridOrigin(frame, tile));
    this.frame.value.set(frame.width, frame.height);
  }

  getCellIndex(cell: Node<'uvec2'>): Node<'uint'> {
    return cell.y.mul(this.size.x).add(cell.x).add(PROBE_COUNT);
  }

  /** Returns the index in the results buffer of the tile's `pixel`. */
  getPixelIndex(pixel: Node<'uvec2'>): Node<'uint'> {
    return this.getCellIndex(pixel.add(1));
  }

  getCell(index: Node<'uint'>): Node<'uvec2'> {
    const cell = index.sub(PROBE_COUNT).toVar();
    return uvec2(cell.mod(this.size.x), cell.div(this.size.x)).toVar();
  }

  /** In pixels from the frame's centre, y up. */
  getScreenPosition(index: Node<'uint'>): Node<'vec2'> {
    const probePosition = vec2(uvec2(index.mod(PROBE.width), index.div(PROBE.width)))
      .add(0.5)
      .div(vec2(PROBE.width, PROBE.height));
    const tilePosition = vec2(this.getCell(index)).add(this.origin).add(this.jitter);
    const point = index
      .lessThan(PROBE_COUNT)
      .select(probePosition.sub(0.5).mul(this.frame), tilePosition)
      .mul(vec2(1, -1))
      .toVar();
    If(this.isPolar.notEqual(0), () => {
      const halfHeight = this.frame.y.div(2);
      const { x: angle, y: logRadius } = vec2(point.x, point.y.sub(halfHeight))
        .mul(2 * Math.PI)
        .div(this.frame.x)
        .toVar();
      point.assign(computeUnitVector(angle).mul(logRadius.exp().mul(halfHeight)));
    });
    return point;
  }
}
