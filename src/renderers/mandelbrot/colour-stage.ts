import type { ComputeNode } from 'three/webgpu';
import type { Framebuffer } from '../../materials/gpu/framebuffer.ts';
import { compileKernels } from '../../materials/gpu/kernel.ts';
import { ResourceStack } from '../../materials/gpu/resource-stack.ts';
import {
  createColourPasses,
  type ColourBindings,
  type ColourPasses,
} from '../../materials/mandelbrot/colour-passes.ts';
import { createColouringPipeline } from '../../materials/mandelbrot/colouring/colouring.ts';
import { loadStatistics } from '../../materials/mandelbrot/statistic-buffer.ts';
import type { FitSamples } from '../../materials/mandelbrot/statistics/fit.ts';
import type { StatisticLayer } from '../../materials/mandelbrot/statistics/layer.ts';
import { PROBE } from '../../perturbation/probe.ts';
import type { Host } from '../host.ts';
import type { IterationBuffer } from './iteration-buffer.ts';
import type { ResolvedView2D } from './resolved-view.ts';

/** Selects the colour passes of a view: the plain ones, or those with an orbit statistic, which load on first use. */
export class ColourStage {
  /** No pass may run until `compile` has set this. */
  isCompiled = false;
  private compilation?: Promise<void>;
  private readonly resources = new ResourceStack();
  private readonly bindings: ColourBindings;
  private readonly plainPasses: ColourPasses;
  private statistic?: { layer: StatisticLayer; passes: ColourPasses };
  private view?: ResolvedView2D;
  private readonly host: Host;
  private readonly iterationBuffer: IterationBuffer;

  constructor(host: Host, iterationBuffer: IterationBuffer, framebuffer: Framebuffer) {
    this.host = host;
    this.iterationBuffer = iterationBuffer;
    const { grid, workQueue, results, backBuffer } = iterationBuffer;
    const colouring = this.resources.add(createColouringPipeline(host, results));
    this.bindings = { colouring, framebuffer, grid, workQueue, results, sample: backBuffer };
    this.plainPasses = this.resources.add(createColourPasses(this.bindings));
  }

  get passes(): ColourPasses {
    return this.activeStatistic?.passes ?? this.plainPasses;
  }

  /** Updates the uniforms. Returns a promise if a texture or the statistic's code is still loading. */
  setView(view: ResolvedView2D): Promise<unknown> | undefined {
    this.view = view;
    const { preset, frame } = view;
    const textureLoad = this.bindings.colouring.set(preset, frame);
    this.statistic?.layer.set(preset, frame);
    return preset.orbitStatistic && !this.statistic ? Promise.all([textureLoad, this.loadStatistic()]) : textureLoad;
  }

  /** Compiles the passes of the first view in parallel. Those that only a later view needs compile on first use. */
  compile(): Promise<void> {
    // A browser sends the caller's pending GPU commands in a microtask, so that the driver starts on them meanwhile.
    return (this.compilation ??= Promise.resolve().then(() => this.compilePasses()));
  }

  /** The passes that fit the colouring to the probe, and then colour the pixel centres. */
  getPrimaryPasses(): ComputeNode[] {
    const fitPasses = this.activeStatistic?.layer.fitPasses ?? [];
    return [
      ...this.bindings.colouring.autoRangePasses,
      ...fitPasses,
      this.passes.colour.withDispatchSize(this.view!.tile),
    ];
  }

  dispose(): void {
    this.view = undefined;
    this.resources.dispose();
  }

  private get activeStatistic(): ColourStage['statistic'] {
    return this.view?.preset.orbitStatistic && this.statistic;
  }

  private async compilePasses(): Promise<void> {
    if (!this.view) return;
    const { tile, samples } = this.view;
    const { markConverged, queueSample, addSample } = this.passes;
    const sampleKernels = samples > 1 ? [markConverged, queueSample, addSample] : [];
    const passes = [...this.getPrimaryPasses(), ...sampleKernels.map((kernel) => kernel.withDispatchSize(tile))];
    await compileKernels(this.host.gpuRenderer, passes);
    this.isCompiled = true;
  }

  private async loadStatistic(): Promise<void> {
    const statisticsModule = await loadStatistics();
    if (this.statistic || !this.view) return;
    const {
      results,
      statistics: { values, backValues },
    } = this.iterationBuffer;
    const probe: FitSamples = {
      samplesPerCell: 1,
      load(cell) {
        const index = cell.y.mul(PROBE.width).add(cell.x);
        return { result: results.readOnly.element(index), value: values.readOnly.element(index).w };
      },
    };
    const layer = this.resources.add(new statisticsModule.StatisticLayer(this.host.gpuRenderer, probe));
    layer.set(this.view.preset, this.view.frame);
    const passes = createColourPasses({ ...this.bindings, statistic: { layer, values, sampleValues: backValues } });
    this.statistic = { layer, passes: this.resources.add(passes) };
  }
}
