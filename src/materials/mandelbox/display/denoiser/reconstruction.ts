// Applies the network's outputs, which are ten planes per component of the light. Per filter level, two have the logits
// of a pixel's eight neighbours. The next has the exponents of the chromaticity and the mean of the unoccluded light
// and of the albedo. Then come the gain with the logit of the emission's filter, the slopes of the geometry, and the
// exponents of the `LightGuides`.
import { range } from 'es-toolkit';
import { float, vec2, mix, uint, vec4 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { Guides } from '../../integrators/guides.ts';
import { computeMean } from '../../integrators/sampling.ts';
import type { PixelGrid, PlaneBuffer } from './feature-map.ts';
import {
  COMPONENT_COUNT,
  FILTERED_PLANE_COUNT,
  RADIANCE_FLOOR,
  SIGNAL_PLANE_COUNT,
  SIGNALS_PER_COMPONENT,
} from './features.ts';

/** Level l is a 3 × 3 kernel with a dilation of 2^l. */
export const FILTER_LEVEL_COUNT = 3;
export const FILTER_RADIUS = 2 ** FILTER_LEVEL_COUNT - 1;
const OUTPUTS_PER_COMPONENT = 2 * FILTER_LEVEL_COUNT + 4;
export const OUTPUT_PLANE_COUNT = COMPONENT_COUNT * OUTPUTS_PER_COMPONENT;
const NEIGHBOUR_OFFSETS = [-1, 0, 1].flatMap((y) => [-1, 0, 1].map((x) => [x, y] as const)).filter(([x, y]) => x || y);
const MAX_LOGIT = 30;
const MAX_LOG_GAIN = 3;
/** Depth differs far less between adjacent pixels than the normal does. */
const DEPTH_DETAIL_SCALE = 100;

const getSignalPlanes = (component: number): number[] =>
  range(component * SIGNALS_PER_COMPONENT, (component + 1) * SIGNALS_PER_COMPONENT);

export interface ReconstructionInputs {
  grid: PixelGrid;
  signals: PlaneBuffer;
  outputs: PlaneBuffer;
  isTransparent: Node<'bool'>;
}

/** Returns the weighted mean of each signal over the grid's pixels around `position`. The centre's logit is 0. */
export function filterSignals(
  { grid, signals, outputs }: ReconstructionInputs,
  position: Node<'vec2'>,
  level: Node<'uint'>,
): Node<'vec4'>[] {
  const index = grid.getIndex(position);
  const dilation = uint(1).shiftLeft(level).toFloat().toConst();
  const taps = NEIGHBOUR_OFFSETS.map(([x, y]) => {
    const tap = vec2(x, y).mul(dilation).add(position).toConst();
    return { index: grid.getIndex(tap), mask: float(grid.containsPosition(tap)).toConst() };
  });
  const filtered = range(COMPONENT_COUNT).flatMap((component) => {
    const weights = [0, 1]
      .flatMap((plane) => {
        const logits = outputs.load(index, level.mul(2).add(component * OUTPUTS_PER_COMPONENT + plane));
        const { x, y, z, w } = logits.min(MAX_LOGIT).exp().toConst();
        return [x, y, z, w];
      })
      .map((weight, tapIndex) => weight.mul(taps[tapIndex]!.mask).toConst());
    const weightSum = weights.reduce<Node<'float'>>((sum, weight) => sum.add(weight), float(1)).toConst();
    return getSignalPlanes(component).map((plane) =>
      taps
        .reduce(
          (sum, tap, tapIndex) => sum.add(signals.load(tap.index, plane).mul(weights[tapIndex]!)),
          signals.load(index, plane),
        )
        .div(weightSum),
    );
  });
  return [...filtered, ...range(FILTERED_PLANE_COUNT, SIGNAL_PLANE_COUNT).map((plane) => signals.load(index, plane))];
}

/**
 * A ratio estimator: the filtered radiance is scaled by the pixel's guides over their filtered values, which restores
 * the detail that the filter removed.
 */
function composeComponent(
  { signals, outputs, isTransparent }: ReconstructionInputs,
  index: Node<'uint'>,
  guides: Guides,
  component: number,
): Node<'vec3'> {
  const [reflected, emission, unoccluded, albedo, geometry, light] = getSignalPlanes(component).map((plane) =>
    signals.load(index, plane),
  );
  const [exponents, gains, slopes, lightExponents] = range(2 * FILTER_LEVEL_COUNT, OUTPUTS_PER_COMPONENT).map((plane) =>
    outputs.load(index, component * OUTPUTS_PER_COMPONENT + plane),
  );
  const computeLogRatio = (guide: Node<'vec4'>, filtered: Node<'vec4'>): Node<'vec4'> =>
    guide.add(RADIANCE_FLOOR).div(filtered.add(RADIANCE_FLOOR)).log().toConst();
  function modulateColour(guide: Node<'vec4'>, filtered: Node<'vec4'>, exponent: Node<'vec2'>): Node<'vec3'> {
    const appendMean = ({ xyz }: Node<'vec4'>): Node<'vec4'> => vec4(xyz, computeMean(xyz));
    const { xyz, w } = computeLogRatio(appendMean(guide), appendMean(filtered));
    return xyz.sub(w).mul(exponent.x).add(w.mul(exponent.y));
  }
  const geometryDetail = guides.normalAndDepth
    .sub(geometry!)
    .mul(vec4(1, 1, 1, DEPTH_DETAIL_SCALE))
    .clamp(-1, 1);
  const logGain = modulateColour(guides.unoccluded, unoccluded!, exponents!.xy)
    .add(modulateColour(guides.albedoAndVisibility, albedo!, exponents!.zw))
    .add(geometryDetail.dot(slopes!))
    .add(computeLogRatio(signals.load(index, FILTERED_PLANE_COUNT + component), light!).dot(lightExponents!))
    .add(gains!.xyz.mul(0.25))
    .clamp(-MAX_LOG_GAIN, MAX_LOG_GAIN);
  // The background is not filtered, so an environment image stays sharp.
  const hasHit = float(guides.emissionAndCoverage.w.greaterThan(0));
  const emissionWeight = hasHit.div(gains!.w.sub(3).negate().min(MAX_LOGIT).exp().add(1));
  const { xyz: mixedEmission, w: mixedCoverage } = mix(guides.emissionAndCoverage, emission!, emissionWeight).toConst();
  // Without a background, the emission is premultiplied, so it must keep the pixel's own coverage.
  const coverageRatio = mix(1, guides.emissionAndCoverage.w.div(mixedCoverage.max(1e-6)), float(isTransparent));
  return reflected!.xyz.mul(logGain.exp()).add(mixedEmission.mul(coverageRatio.div(COMPONENT_COUNT)));
}

export const composeRadiance = (inputs: ReconstructionInputs, index: Node<'uint'>, guides: Guides): Node<'vec3'> =>
  range(COMPONENT_COUNT)
    .map((component) => composeComponent(inputs, index, guides, component))
    .reduce((sum, radiance) => sum.add(radiance));
