// Mandelbulb3D's screen-space ambient occlusion. A prepass marches a small height map of the whole frame, so the result
// does not depend on tiles, and each pixel searches the map's blurred levels for its horizon.
import { range } from 'es-toolkit';
import { Break, float, If, mix, select, uint, uniform, uniformArray, vec2 } from 'three/tsl';
import { Vector4, type ComputeNode, type Node, type WebGPURenderer } from 'three/webgpu';
import type { Size } from '../../../../math/geometry.ts';
import { repeat } from '../../../tsl/loops.ts';
import { computeUnitVector } from '../../../tsl/safe-math.ts';
import { HeightMap, MAX_MAP_SIZE, type HeightTracer } from './height-map.ts';
import {
  computeGain,
  DIRECTION_COUNT,
  getLevelCount,
  listSamples,
  MAX_SAMPLES_PER_DIRECTION,
  type HorizonSettings,
} from './horizon-samples.ts';

/** Lower than any slope: the direction has had no sample. */
const NO_SLOPE = -1e9;

export class HorizonOcclusion {
  private readonly heightMap: HeightMap;
  /** Per direction and sample: the offset in texels, the slope limit, and 1 / the rise at that limit. */
  private readonly sampleValues = range(DIRECTION_COUNT * MAX_SAMPLES_PER_DIRECTION).map(() => new Vector4());
  private readonly samples = uniformArray<'vec4'>(this.sampleValues, 'vec4');
  /** Per sample of a direction: the index of its level's first texel. */
  private readonly levelStartValues = range(MAX_SAMPLES_PER_DIRECTION).map(() => 0);
  private readonly levelStarts = uniformArray<'float'>(this.levelStartValues, 'float');
  private readonly samplesPerDirection = uniform(0);
  private readonly slopeScale = uniform(0);
  private readonly isWide = uniform(0);
  private readonly fadesOut = uniform(0);
  private readonly slopeLimit = uniform(0);
  private readonly mirrorSize = uniform(0);
  private readonly gain = uniform(0);
  private readonly isDownsampled = uniform(0);

  constructor(gpuRenderer: WebGPURenderer, traceHeight: HeightTracer) {
    this.heightMap = new HeightMap(gpuRenderer, traceHeight);
  }

  get kernels(): ComputeNode[] {
    return this.heightMap.kernels;
  }

  /** The passes that fill the height map of `frame`, with at most `maxRayCount` texels. */
  getPasses(settings: HorizonSettings, frame: Size, aspect: number, maxRayCount: number): ComputeNode[] {
    const { isWide, threshold, fadesOut, mirrorSize } = settings;
    const { width, height } = frame;
    const scale = Math.min(1, MAX_MAP_SIZE / Math.max(width, height), Math.sqrt(maxRayCount / (width * height)));
    const size = { width: Math.max(1, Math.round(scale * width)), height: Math.max(1, Math.round(scale * height)) };
    const levelCount = getLevelCount(size, isWide);
    this.isWide.value = Number(isWide);
    this.fadesOut.value = Number(fadesOut);
    this.slopeLimit.value = threshold * levelCount ** 0.25 * (isWide ? (fadesOut ? 1 : 0.7) : fadesOut ? 2 : 1);
    this.mirrorSize.value = isWide ? mirrorSize : 0;
    this.gain.value = computeGain(settings, levelCount);
    this.isDownsampled.value = Number(scale < 1);
    this.slopeScale.value = isWide ? 32_768 / 22_000 : 1;
    const samples = listSamples(settings, levelCount, scale === 1);
    this.samplesPerDirection.value = samples.length / DIRECTION_COUNT;
    for (const [index, { level, offset, radius }] of samples.entries()) {
      const slopeLimit = this.slopeLimit.value / (level + 1) ** 0.25;
      const inverseRise = (this.slopeScale.value * size.height) / (radius * slopeLimit);
      this.sampleValues[index]!.set(offset.x, offset.y, slopeLimit, inverseRise);
      this.levelStartValues[index % this.samplesPerDirection.value] = level * size.width * size.height;
    }
    return this.heightMap.getPasses(size, aspect, levelCount, isWide ? 2 : 1);
  }

  /**
   * The occlusion, from 0 to 1, of the surface at `screenPosition` and `height`. `gradient` is that of its tangent plane
   * along the screen's axes, and stands in for the detail that a downsampled map lacks.
   */
  compute(screenPosition: Node<'vec2'>, height: Node<'float'>, gradient: Node<'vec2'>): Node<'float'> {
    const { size, aspect } = this.heightMap;
    const centre = screenPosition.div(vec2(aspect, -1)).add(0.5).mul(size).sub(0.5).toConst();
    const lastTexel = size.sub(1).toConst();
    const reach = size.mul(this.mirrorSize.add(0.5)).toConst();
    const angleSum = float(0).toVar();
    const directionIndex = float(0).toVar();
    repeat(float(DIRECTION_COUNT), () => {
      const direction = computeUnitVector(directionIndex.mul((2 * Math.PI) / DIRECTION_COUNT));
      const tangentSlope = this.saturateRatio(
        gradient.dot(direction.mul(vec2(1, -1))).mul(this.slopeScale.div(this.slopeLimit)),
      ).mul(this.slopeLimit);
      const horizon = select(this.isDownsampled.equal(1), tangentSlope, float(NO_SLOPE)).uniformFlow().toVar();
      const [firstSample, sampleIndex] = [
        uint(directionIndex.mul(this.samplesPerDirection)).toConst(),
        uint(0).toVar(),
      ];
      repeat(this.samplesPerDirection, () => {
        const {
          xy: offset,
          z: slopeLimit,
          w: inverseRise,
        } = this.samples.element(firstSample.add(sampleIndex)).toConst();
        const levelStart = this.levelStarts.element(sampleIndex).toConst();
        sampleIndex.addAssign(1);
        const position = offset.add(centre).toVar();
        // Mandelbulb3D reads the nearest pixel. In a downsampled map, that would show the texel grid.
        If(this.isDownsampled.equal(0), () => void position.assign(position.round()));
        If(position.sub(lastTexel.mul(0.5)).abs().greaterThan(reach).any(), () => void Break());
        const mirrored = lastTexel.sub(lastTexel.sub(position.abs()).abs()).abs().toConst();
        const ratio = this.heightMap.interpolateHeight(levelStart, mirrored).sub(height).mul(inverseRise);
        horizon.assign(horizon.max(this.saturateRatio(ratio).mul(slopeLimit)));
      });
      If(horizon.greaterThan(NO_SLOPE), () => void angleSum.addAssign(horizon.atan()));
      directionIndex.addAssign(1);
    });
    return angleSum.mul(this.gain).div(DIRECTION_COUNT).saturate();
  }

  dispose(): void {
    this.heightMap.dispose();
  }

  /** The effect of an occluder, from the ratio of its slope to the limit. */
  private saturateRatio(slopeRatio: Node<'float'>): Node<'float'> {
    const ratio = slopeRatio.toVar();
    If(this.isWide.equal(1), () => {
      ratio.divAssign(
        ratio
          .abs()
          .mul(mix(1, ratio.abs().min(1e3), this.fadesOut))
          .add(1),
      );
    })
      .ElseIf(this.fadesOut.equal(1), () => {
        const limited = ratio.clamp(-1e3, 1e3).toConst();
        ratio.assign(limited.sub(limited.pow2().pow2()).max(-1e3));
      })
      .Else(() => void ratio.assign(ratio.clamp(-1e3, 1)));
    return ratio;
  }
}
