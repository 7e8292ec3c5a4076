import { clamp } from 'es-toolkit';
import type { Exposure } from '../../animation/shutter.ts';
import { log2ToDecimal } from '../../bignum/decimal.ts';
import { getDevice, GpuBuffer } from '../../materials/gpu/buffer.ts';
import { createMapPasses, type MapLayout, type MapPasses } from '../../materials/mandelbrot/exponential-map.ts';
import { loadStatistics, type StatisticsModule } from '../../materials/mandelbrot/statistic-buffer.ts';
import type { StatisticLayer } from '../../materials/mandelbrot/statistics/layer.ts';
import { getResultIndex } from '../../materials/mandelbrot/sample-grid.ts';
import { createColouringPipeline, type ColouringPipeline } from '../../materials/mandelbrot/colouring/colouring.ts';
import type { Size } from '../../math/geometry.ts';
import { PROBE_COUNT } from '../../perturbation/probe.ts';
import { Framebuffer } from '../../materials/gpu/framebuffer.ts';
import { ResourceStack } from '../../materials/gpu/resource-stack.ts';
import { complexToScreen } from '../../camera/navigation.ts';
import type { MandelbrotPreset } from '../../presets/preset.ts';
import type { MandelbrotRenderer } from '../../renderers/mandelbrot/renderer.ts';
import { createFullViewport, type Viewport } from '../../renderers/scene-renderer.ts';
import type { Exporter } from '../exporter.ts';
import type { AnimationJob } from './animation-job.ts';
import { getLogPixelSize, planZoom, RESULT_BYTES, ROW_TOLERANCE, type ZoomPlan } from './zoom-plan.ts';

const [MIN_TAPS, MAX_TAPS] = [2, 4];

const getLogRadiusStep = ({ columns }: MapLayout): number => (2 * Math.PI) / columns;

/** Renders zoom frames by resampling exponential maps. Each map is a ring buffer of strips, iterated on demand. */
export class ExponentialMapRenderer {
  readonly framebuffer: Framebuffer;
  private readonly resources = new ResourceStack();
  private readonly renderer: MandelbrotRenderer;
  private readonly probe: GpuBuffer<'uvec4'>;
  private readonly colouring: ColouringPipeline;
  private readonly statisticValues?: GpuBuffer<'vec4'>;
  private statisticLayer?: StatisticLayer;
  private readonly passes: MapPasses;
  private readonly frame: Size;
  /** The number of samples that a pixel takes from the maps. */
  private readonly tapCount: number;
  /** The index of the strip in each slot, by the slot's offset in `results`. */
  private readonly cachedStrips = new Map<number, number>();
  private readonly exporter: Exporter;
  private readonly plan: ZoomPlan;
  private readonly results: GpuBuffer<'uvec4'>;

  /** Resolves to undefined if `job` has no plan, or if even one sample per pixel does not fit in GPU memory. */
  static async open(exporter: Exporter, job: AnimationJob): Promise<ExponentialMapRenderer | undefined> {
    const { gpuRenderer } = exporter.host;
    const device = getDevice(gpuRenderer);
    let plan = planZoom(job, Math.min(device.limits.maxBufferSize, device.limits.maxStorageBufferBindingSize));
    while (plan) {
      device.pushErrorScope('out-of-memory');
      const results = new GpuBuffer(gpuRenderer, 'uvec4', plan.resultCount);
      const values = plan.target.orbitStatistic && new GpuBuffer(gpuRenderer, 'vec4', plan.resultCount);
      if (!(await device.popErrorScope()))
        return new ExponentialMapRenderer(
          exporter,
          job,
          plan,
          results,
          values && { values, module: await loadStatistics() },
        );
      for (const buffer of [results, values]) buffer?.dispose();
      // Each attempt is smaller than the last, and the final one has one sample per pixel.
      const failedBytes = plan.resultCount * RESULT_BYTES;
      plan = planZoom(job, failedBytes / 2) ?? planZoom({ ...job, samples: 1 }, failedBytes - 1);
    }
    return undefined;
  }

  private constructor(
    exporter: Exporter,
    { size: frame, samples }: AnimationJob,
    plan: ZoomPlan,
    results: GpuBuffer<'uvec4'>,
    statistics?: { values: GpuBuffer<'vec4'>; module: StatisticsModule },
  ) {
    this.exporter = exporter;
    this.plan = plan;
    this.results = this.resources.add(results);
    const { host } = exporter;
    this.renderer = exporter.renderer as MandelbrotRenderer;
    this.frame = frame;
    this.framebuffer = this.resources.add(new Framebuffer(host.gpuRenderer));
    this.framebuffer.resize(frame);
    this.probe = this.resources.add(new GpuBuffer(host.gpuRenderer, 'uvec4', PROBE_COUNT));
    this.colouring = this.resources.add(createColouringPipeline(host, this.probe));
    this.statisticValues = statistics && this.resources.add(statistics.values);
    const samplesPerAxis = clamp(Math.ceil(Math.sqrt(samples)), MIN_TAPS, MAX_TAPS);
    this.tapCount = samplesPerAxis ** 2;
    const { colouring, probe, framebuffer } = this;
    this.passes = this.resources.add(
      createMapPasses({
        results,
        layouts: plan.layouts,
        frame,
        samplesPerAxis,
        colouring,
        probe,
        framebuffer,
        statistic: statistics && {
          values: statistics.values,
          createLayer: (fitSamples) =>
            (this.statisticLayer = this.resources.add(
              new statistics.module.StatisticLayer(host.gpuRenderer, fitSamples),
            )),
        },
      }),
    );

    const [, inner] = plan.layouts;
    this.renderer.pinReference(...this.createStripView(inner, this.getStripRange(inner, plan.target).last));
  }

  /** Submits the passes that render `preset` into `framebuffer`. With `exposure`, each tap has its own time. */
  async renderFrame(preset: MandelbrotPreset, exposure?: Exposure): Promise<void> {
    if (!exposure) return this.renderTaps(preset);
    // In order of time, so that the ring buffers only advance.
    for (let tapIndex = 0; tapIndex < this.tapCount; tapIndex++)
      await this.renderTaps(exposure((tapIndex + 0.5) / this.tapCount) as MandelbrotPreset, tapIndex);
  }

  /** Adds one tap of each pixel or, without `tapIndex`, all. */
  private async renderTaps(preset: MandelbrotPreset, tapIndex?: number): Promise<void> {
    const { plan, frame } = this;
    const rows = [];
    for (const layout of plan.layouts) {
      const { first, last, rowAtOnePixel } = this.getStripRange(layout, preset);
      for (let stripIndex = first; stripIndex <= last; stripIndex++) await this.ensureStrip(layout, stripIndex);
      // Multiples of the ring buffer's length are subtracted here, in f64.
      rows.push(rowAtOnePixel - (first - (first % layout.ringSlotCount)) * layout.stripRows);
    }
    await this.colouring.set(preset, frame);
    this.statisticLayer?.set(preset, frame);
    const [x, y] = complexToScreen(preset.view, plan.target.view);
    const { rotation, mirror } = preset.view;
    const zoomCentre = [(x * frame.height) / 2, (y * frame.height) / 2] as const;
    this.exporter.host.gpuRenderer.compute(
      this.passes.getPasses({ zoomCentre, rotation: rotation / 360, mirror, rows }, tapIndex),
    );
  }

  dispose(): void {
    this.resources.dispose();
  }

  /** ln of the distance from the pole at which a map's first row begins. */
  private getMaxLogRadius(layout: MapLayout): number {
    return this.plan.maxLogPixelSize + Math.log(layout.outerRadius) + getLogRadiusStep(layout);
  }

  private getStripRange(
    layout: MapLayout,
    preset: MandelbrotPreset,
  ): { first: number; last: number; rowAtOnePixel: number } {
    const rowAtOnePixel =
      (this.getMaxLogRadius(layout) - getLogPixelSize(preset, this.frame)) / getLogRadiusStep(layout);
    const getStripIndex = (radiusPixels: number, tolerance: number): number =>
      Math.floor((rowAtOnePixel - Math.log(radiusPixels) / getLogRadiusStep(layout) + tolerance) / layout.stripRows);
    return {
      first: getStripIndex(layout.outerRadius, -ROW_TOLERANCE),
      last: getStripIndex(layout.innerRadius, ROW_TOLERANCE),
      rowAtOnePixel,
    };
  }

  private createStripView(layout: MapLayout, stripIndex: number): [MandelbrotPreset, Viewport] {
    const { target } = this.plan;
    const radius = log2ToDecimal(
      (this.getMaxLogRadius(layout) - stripIndex * layout.stripRows * getLogRadiusStep(layout)) / Math.LN2,
    ).toString();
    const view = { ...target.view, radius, rotation: 0, mirror: false };
    return [
      { ...target, view },
      { ...createFullViewport({ width: layout.columns, height: layout.stripRows }), polar: true },
    ];
  }

  private async ensureStrip(layout: MapLayout, stripIndex: number): Promise<void> {
    const { renderer, exporter } = this;
    const length = layout.stride * layout.stripRows;
    const slotOffset = layout.start + (stripIndex % layout.ringSlotCount) * length;
    if (this.cachedStrips.get(slotOffset) === stripIndex) return;
    const [preset, viewport] = this.createStripView(layout, stripIndex);
    renderer.setPreset(preset, viewport);
    await renderer.renderToCompletion(exporter.signal);

    const device = getDevice(exporter.host.gpuRenderer);
    const encoder = device.createCommandEncoder();
    const sourceOffset = getResultIndex(viewport.tile, 0, 0);
    const copyStrip = (source: GPUBuffer, target: GPUBuffer): void =>
      encoder.copyBufferToBuffer(
        source,
        sourceOffset * RESULT_BYTES,
        target,
        slotOffset * RESULT_BYTES,
        length * RESULT_BYTES,
      );
    copyStrip(renderer.results.handle, this.results.handle);
    if (this.statisticValues) copyStrip(renderer.statistics.handle, this.statisticValues.handle);
    device.queue.submit([encoder.finish()]);
    this.cachedStrips.set(slotOffset, stripIndex);
  }
}
