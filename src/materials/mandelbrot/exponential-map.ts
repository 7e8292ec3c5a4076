import { bool, float, int, Loop, uniform, uvec4, vec2, vec3 } from 'three/tsl';
import { Vector2, type ComputeNode, type Node } from 'three/webgpu';
import type { Size } from '../../math/geometry.ts';
import { computePolarAngle } from '../tsl/safe-math.ts';
import { floatToBits, bitsToFloat } from '../tsl/bits.ts';
import type { GpuBuffer } from '../gpu/buffer.ts';
import { createPixelKernel } from '../gpu/kernel.ts';
import type { Framebuffer } from '../gpu/framebuffer.ts';
import type { ColouringPipeline } from './colouring/colouring.ts';
import { PROBE } from '../../perturbation/probe.ts';
import { unpackResult } from './result.ts';
import type { FitSamples } from './statistics/fit.ts';
import type { StatisticLayer } from './statistics/layer.ts';

/** A statistic varies so fast that a fit to the probe alone would flicker by a few grey levels between frames. */
const FIT_SAMPLES_PER_AXIS = 16;

/** Coprime with each sample count. It keeps a tap's position in the pixel from following its time. */
const TAP_STRIDE = 7;

/**
 * An exponential (log-polar) map of iteration results. A row covers one revolution about the zoom centre, and each row
 * is one step closer in log radius. A zoom only translates the map, so one result serves many frames. It is stored as a
 * ring buffer of strips.
 */
export interface MapLayout {
  /** The index of the map's first result in the buffer. */
  start: number;
  columns: number;
  /** The number of results from one row to the next. */
  stride: number;
  stripRows: number;
  ringSlotCount: number;
  /** The range of distances from the zoom centre that the map covers, in frame pixels. */
  innerRadius: number;
  outerRadius: number;
}

/** The position of a frame on the maps. */
interface MapTransform {
  /** In pixels from the frame's centre, y up. */
  zoomCentre: readonly [x: number, y: number];
  /** In turns. */
  rotation: number;
  mirror: boolean;
  /** Per map: the ring-buffer row, before wrapping, that is one pixel from the zoom centre. */
  rows: number[];
}

export interface MapBindings {
  results: GpuBuffer<'uvec4'>;
  /** The outer map and the inner map. */
  layouts: readonly [MapLayout, MapLayout];
  frame: Size;
  /** A pixel is the mean of `samplesPerAxis`² samples. */
  samplesPerAxis: number;
  colouring: ColouringPipeline;
  probe: GpuBuffer<'uvec4'>;
  framebuffer: Framebuffer;
  /** Present if the zoom has an orbit statistic. `values` corresponds to `results`. */
  statistic?: { values: GpuBuffer<'vec4'>; createLayer(samples: FitSamples): StatisticLayer };
}

export interface MapPasses {
  /** Sets the uniforms from `transform`, and returns the passes that colour a frame, or add only its sample `tapIndex`. */
  getPasses(transform: MapTransform, tapIndex?: number): ComputeNode[];
  dispose(): void;
}

export function createMapPasses({
  results,
  layouts,
  frame,
  samplesPerAxis,
  colouring,
  probe,
  framebuffer,
  statistic,
}: MapBindings): MapPasses {
  const zoomCentre = uniform(new Vector2());
  const rows = uniform(new Vector2());
  const rotation = uniform(0);
  const handedness = uniform(1);
  const [outer, inner] = layouts;

  /** Finds the result nearest to `point` (pixels from the top left). `load` converts its distance to frame pixels. */
  function locateResult(point: Node<'vec2'>): { index: Node<'int'>; load(): Node<'uvec4'> } {
    const offset = point
      .sub(vec2(frame.width / 2, frame.height / 2))
      .mul(vec2(1, -1))
      .sub(zoomCentre)
      .toVar();
    const radius = offset.length().clamp(inner.innerRadius, outer.outerRadius).toVar();
    const isOuter = radius.greaterThan(outer.innerRadius).toVar();
    const selectFloat = (getValue: (layout: MapLayout) => number): Node<'float'> =>
      isOuter.select(float(getValue(outer)), float(getValue(inner))).toVar();
    const selectInt = (getValue: (layout: MapLayout) => number): Node<'int'> =>
      isOuter.select(int(getValue(outer)), int(getValue(inner))).toVar();

    const columns = selectFloat(({ columns }) => columns);
    const turns = computePolarAngle(offset.x, offset.y.mul(handedness))
      .div(2 * Math.PI)
      .add(rotation)
      .add(0.5)
      .fract();
    const column = turns.mul(columns).min(columns.sub(1)).toInt();
    const step = float(2 * Math.PI)
      .div(columns)
      .toVar();
    const row = isOuter.select(rows.x, rows.y).sub(radius.log().div(step)).toVar();
    const ringRow = row
      .toInt()
      .mod(selectInt(({ ringSlotCount, stripRows }) => ringSlotCount * stripRows))
      .toVar();
    const index = selectInt(({ start }) => start)
      .add(ringRow.mul(selectInt(({ stride }) => stride)))
      .add(column)
      .toVar();
    function load(): Node<'uvec4'> {
      const packed = results.readOnly.element(index).toVar();

      // A strip's distances are in pixels of an image that is `stripRows` high and has the radius of the strip's first
      // row.
      const stripHeight = selectInt(({ stripRows }) => stripRows);
      const stripRadius = radius.mul(ringRow.mod(stripHeight).toFloat().add(row.fract()).mul(step).exp());
      const distance = bitsToFloat(packed.z).mul(stripRadius).mul(2).div(stripHeight.toFloat());
      return uvec4(packed.xy, floatToBits(distance), packed.w).toVar();
    }
    return { index, load };
  }

  /** `position` is in cells of the probe's grid. */
  const locateInProbe = (position: Node<'vec2'>): ReturnType<typeof locateResult> =>
    locateResult(position.mul(vec2(frame.width / PROBE.width, frame.height / PROBE.height)));

  const gatherProbe = createPixelKernel('probeFromMap', (cell, index) => {
    probe.node.element(index).assign(locateInProbe(vec2(cell).add(0.5)).load());
  });

  const layer = statistic?.createLayer({
    samplesPerCell: FIT_SAMPLES_PER_AXIS ** 2,
    load(cell, sampleIndex) {
      const offset = vec2(
        sampleIndex.mod(FIT_SAMPLES_PER_AXIS).toFloat(),
        sampleIndex.div(FIT_SAMPLES_PER_AXIS).toFloat(),
      );
      const { index, load } = locateInProbe(vec2(cell).add(offset.add(0.5).div(FIT_SAMPLES_PER_AXIS)));
      return { result: load(), value: statistic.values.readOnly.element(index).w };
    },
  });

  const sampleCount = samplesPerAxis ** 2;
  const currentTap = uniform(0, 'int');
  const createColourKernel = (isSingleTap: boolean): ReturnType<typeof createPixelKernel> =>
    createPixelKernel('colourFromMap', (pixel, index) => {
      const sum = vec3(0).toVar();
      const tapCount = isSingleTap ? 1 : sampleCount;
      Loop(tapCount, ({ i }) => {
        const sampleIndex = isSingleTap ? currentTap.mul(TAP_STRIDE).mod(sampleCount) : i;
        // A rotated sample grid: no two samples share a row or a column.
        const cell = vec2(sampleIndex.mod(samplesPerAxis).toFloat(), sampleIndex.div(samplesPerAxis).toFloat()).toVar();
        const shear = vec2(cell.y.add(0.5), float(samplesPerAxis - 0.5).sub(cell.x)).div(samplesPerAxis);
        const point = vec2(pixel).add(cell.add(shear).div(samplesPerAxis)).toVar();
        const location = locateResult(point);
        const result = unpackResult(location.load());
        const shading =
          statistic &&
          layer!.createShading({
            value: statistic.values.readOnly.element(location.index),
            distance: result.distance,
            loadNeighbour: (right, up) =>
              statistic.values.readOnly.element(locateResult(point.add(vec2(right, -up))).index),
          });
        sum.addAssign(
          colouring.computeColour(
            { ...result, normalAngle: result.normalAngle.sub(rotation).mul(handedness).fract() },
            shading,
          ),
        );
      });
      framebuffer.addSample(index, sum.div(tapCount), isSingleTap ? currentTap.equal(0) : bool(true));
    });
  const [colour, singleTap] = [createColourKernel(false), createColourKernel(true)];

  return {
    getPasses(transform, tapIndex) {
      currentTap.value = tapIndex ?? 0;
      zoomCentre.value.fromArray(transform.zoomCentre);
      rows.value.fromArray(transform.rows);
      rotation.value = transform.rotation % 1;
      handedness.value = transform.mirror ? -1 : 1;
      return [
        gatherProbe.withDispatchSize(PROBE),
        ...colouring.autoRangePasses,
        ...(layer?.fitPasses ?? []),
        (tapIndex === undefined ? colour : singleTap).withDispatchSize(frame),
      ];
    },
    dispose() {
      gatherProbe.dispose();
      colour.dispose();
      singleTap.dispose();
    },
  };
}
