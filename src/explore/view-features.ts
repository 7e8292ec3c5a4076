// Statistics of a probe's depths and normals, from which a view is scored.
import { Vector3 } from 'three';
import { sortHitDepths } from '../camera/probe.ts';
import { CHANNEL_COUNT, CHANNELS } from '../materials/mandelbox/probes/probe-kernel.ts';
import { getQuantile } from '../math/scalars.ts';
import type { SurfaceImage } from '../renderers/probes/gpu-prober.ts';

export interface ViewFeatures {
  /** The fraction of the rays that hit. */
  coverage: number;
  /** The fraction of the hits whose normal agrees with the next pixel's. Noise has none. */
  coherence: number;
  /** The fraction of the hits whose normal is the same as the next pixel's. A blob has no others. */
  smoothness: number;
  /** The fraction of the adjacent pairs of hits whose normals disagree. */
  roughness: number;
  /** The fraction of the adjacent pairs with a hit, in which the other ray misses. Dust has many. */
  fragmentation: number;
  /** The fraction of the adjacent pairs of hits that lie on different layers. */
  occlusion: number;
  /** The logarithm of the ratio of the far to the near depths. */
  depthRange: number;
  /** The depth of the nearest hits as a fraction of the median. A wall beside the camera makes it small. */
  clearance: number;
  /** How much the normals agree across the whole frame: 1 for a plane. */
  flatness: number;
  /** The centroid of the hits, in frame widths and heights from the centre, with y up. */
  centroidX: number;
  centroidY: number;
  /** The fraction of the frame's border that hits: 0 for a whole shape. */
  cropping: number;
}

const COHERENT_COSINE = 0.8;
const SMOOTH_COSINE = 0.998;
/** A depth ratio above this, between adjacent rays, is an occlusion boundary. */
const LAYER_RATIO = 1.2;
const SIGNATURE_GRID = { width: 8, height: 6 };
/** Scales the signature to the unit that `Scored` defines. */
const SIGNATURE_SCALE = 2.5;

function measureHits({ depths, channels }: SurfaceImage): Pick<ViewFeatures, 'coherence' | 'smoothness' | 'flatness'> {
  let [hitCount, coherentCount, smoothCount] = [0, 0, 0];
  const [normal, normalSum] = [new Vector3(), new Vector3()];
  for (let index = 0; index < depths.length; index++) {
    if (!(depths[index]! > 0)) continue;
    const cosine = channels[index * CHANNEL_COUNT + CHANNELS.coherence]!;
    hitCount++;
    if (cosine > COHERENT_COSINE) coherentCount++;
    if (cosine > SMOOTH_COSINE) smoothCount++;
    normal.fromArray(channels, index * CHANNEL_COUNT + CHANNELS.normal);
    if (normal.lengthSq() > 0) normalSum.add(normal);
  }
  return {
    coherence: coherentCount / hitCount,
    smoothness: smoothCount / hitCount,
    flatness: normalSum.length() / hitCount,
  };
}

function measurePairs(image: SurfaceImage): Pick<ViewFeatures, 'roughness' | 'fragmentation' | 'occlusion'> {
  const { probe, depths, channels } = image;
  let [pairCount, edgeCount, roughCount, occlusionCount] = [0, 0, 0, 0];
  const [normal, neighbourNormal] = [new Vector3(), new Vector3()];
  function countPair(index: number, neighbourIndex: number): void {
    const [depth, neighbourDepth] = [depths[index]!, depths[neighbourIndex]!];
    if (depth > 0 !== neighbourDepth > 0) edgeCount++;
    if (!(depth > 0 && neighbourDepth > 0)) return;
    pairCount++;
    normal.fromArray(channels, index * CHANNEL_COUNT + CHANNELS.normal);
    neighbourNormal.fromArray(channels, neighbourIndex * CHANNEL_COUNT + CHANNELS.normal);
    if (!(normal.dot(neighbourNormal) > COHERENT_COSINE)) roughCount++;
    if (depth > LAYER_RATIO * neighbourDepth || neighbourDepth > LAYER_RATIO * depth) occlusionCount++;
  }
  for (let index = 0; index < depths.length; index++) {
    if (index % probe.grid.width > 0) countPair(index, index - 1);
    if (index >= probe.grid.width) countPair(index, index - probe.grid.width);
  }
  return {
    roughness: roughCount / pairCount,
    fragmentation: edgeCount / (pairCount + edgeCount),
    occlusion: occlusionCount / pairCount,
  };
}

function measureLayout({ probe, depths }: SurfaceImage): Pick<ViewFeatures, 'centroidX' | 'centroidY' | 'cropping'> {
  const { width, height } = probe.grid;
  let [hitCount, columnSum, rowSum, borderCount] = [0, 0, 0, 0];
  for (let index = 0; index < depths.length; index++) {
    if (!(depths[index]! > 0)) continue;
    const [column, row] = [index % width, Math.floor(index / width)];
    hitCount++;
    columnSum += column;
    rowSum += row;
    if (column === 0 || column === width - 1 || row === 0 || row === height - 1) borderCount++;
  }
  return {
    centroidX: (columnSum / hitCount + 0.5) / width - 0.5,
    centroidY: 0.5 - (rowSum / hitCount + 0.5) / height,
    cropping: borderCount / (2 * (width + height - 2)),
  };
}

/** All but `coverage` and `cropping` are NaN for an image with no hits. */
export function measureView(image: SurfaceImage): ViewFeatures {
  const depths = sortHitDepths(image);
  return {
    coverage: depths.length / image.depths.length,
    depthRange: Math.log(getQuantile(depths, 0.9) / getQuantile(depths, 0.1)),
    clearance: getQuantile(depths, 0.03) / getQuantile(depths, 0.5),
    ...measureHits(image),
    ...measurePairs(image),
    ...measureLayout(image),
  };
}

/** The mean camera-space normal of each block of the image, in which a miss counts as zero. */
export function computeViewSignature({ probe, depths, channels }: SurfaceImage): Float32Array {
  const { width, height } = SIGNATURE_GRID;
  const signature = new Float32Array(3 * width * height);
  const weight = (SIGNATURE_SCALE * width * height) / depths.length;
  const normal = new Vector3();
  for (let index = 0; index < depths.length; index++) {
    const column = Math.floor(((index % probe.grid.width) * width) / probe.grid.width);
    const row = Math.floor((Math.floor(index / probe.grid.width) * height) / probe.grid.height);
    for (let axis = 0; axis < 3; axis++)
      signature[3 * (row * width + column) + axis]! += weight * channels[index * CHANNEL_COUNT + axis]! || 0;
  }
  const inverse = probe.orientation.clone().invert();
  for (let offset = 0; offset < signature.length; offset += 3)
    normal.fromArray(signature, offset).applyQuaternion(inverse).toArray(signature, offset);
  return signature;
}
