// An equirectangular image as a light. The centre of the image is towards −Z, and its top row towards +Y.
import { float, If, ivec2, Loop, mix, textureLoad, uniform, vec2, vec3 } from 'three/tsl';
import { DataTexture, FloatType, Matrix3, RGBAFormat, Vector2, Vector3, type Node } from 'three/webgpu';
import { MAX_ENVIRONMENT_SIZE, reduceImage, type RadianceImage } from '../../../formats/environment/radiance-image.ts';
import type { PathTracing } from '../../../presets/mandelbox/path-tracing.ts';
import { computePolarAngle } from '../../tsl/safe-math.ts';
import { computeMean, sampleCircle } from './sampling.ts';

const SEARCH_STEP_COUNT = Math.log2(MAX_ENVIRONMENT_SIZE.width);

/**
 * Returns the image with each row's cumulative distribution in alpha, and one more column for that of the rows. The
 * distribution is proportional to mean radiance times solid angle, whose sum is `integral`.
 */
function tabulateDistribution({ width, height, rgb }: RadianceImage): { texels: Float32Array; integral: number } {
  const texels = new Float32Array(4 * (width + 1) * height);
  const getAlphaIndex = (x: number, y: number): number => 4 * (y * (width + 1) + x) + 3;
  let integral = 0;
  for (let y = 0; y < height; y++) {
    let rowSum = 0;
    for (let x = 0; x < width; x++) {
      for (let channel = 0; channel < 3; channel++)
        rowSum += (texels[getAlphaIndex(x, y) - 3 + channel] = rgb[3 * (y * width + x) + channel]!) / 3;
      texels[getAlphaIndex(x, y)] = rowSum;
    }
    for (let x = 0; x < width; x++) texels[getAlphaIndex(x, y)]! /= rowSum || 1;
    const solidAngle =
      ((Math.cos((Math.PI * y) / height) - Math.cos((Math.PI * (y + 1)) / height)) * 2 * Math.PI) / width;
    texels[getAlphaIndex(width, y)] = integral += rowSum * solidAngle;
  }
  for (let y = 0; y < height; y++) texels[getAlphaIndex(width, y)]! /= integral || 1;
  return { texels, integral };
}

/** The mean over the sphere of radiance times direction, one column per axis of the unrotated image. */
function computeFirstMoments(image: RadianceImage): number[] {
  const { width, height, rgb } = reduceImage(image, { width: 32, height: 16 });
  const moments = Array.from({ length: 9 }, () => 0);
  for (let index = 0; index < width * height; index++) {
    const polarAngle = (Math.PI * (Math.floor(index / width) + 0.5)) / height;
    const direction = new Vector3().setFromSphericalCoords(1, polarAngle, (-2 * Math.PI * (index + 0.5)) / width);
    const weight = (Math.sin(polarAngle) * Math.PI) / (2 * width * height);
    for (const [axis, component] of direction.toArray().entries())
      for (let channel = 0; channel < 3; channel++)
        moments[3 * axis + channel]! += weight * component * rgb[3 * index + channel]!;
  }
  return moments;
}

export class EnvironmentMap {
  private readonly texture = new DataTexture(null, 1, 1, RGBAFormat, FloatType);
  private readonly size = uniform(new Vector2());
  private readonly integral = uniform(0);
  private readonly intensity = uniform(0);
  private readonly rotationTurns = uniform(0);
  private readonly meanColour = uniform(new Vector3());
  private readonly firstMoments = uniform(new Matrix3());
  private image?: RadianceImage;

  /** Proportional to the irradiance from the image, on the scale of radiance times solid angle of another light. */
  get selectionWeight(): Node<'float'> {
    return this.integral.mul(this.intensity).mul(0.25);
  }

  get meanRadiance(): Node<'vec3'> {
    return this.meanColour.mul(this.intensity);
  }

  set(image: RadianceImage, { intensity, rotation }: PathTracing['environment']): void {
    this.intensity.value = intensity;
    this.rotationTurns.value = rotation / 360;
    if (image === this.image) return;
    this.image = image;
    const { texels, integral } = tabulateDistribution(image);
    this.size.value.set(image.width, image.height);
    this.integral.value = integral;
    this.meanColour.value.fromArray(reduceImage(image, { width: 1, height: 1 }).rgb);
    this.firstMoments.value.fromArray(computeFirstMoments(image));
    // three reallocates a texture only after `dispose`.
    this.texture.dispose();
    Object.assign(this.texture, {
      image: { data: texels, width: image.width + 1, height: image.height },
      needsUpdate: true,
    });
  }

  /** Returns the radiance of the nearest texel, and the density of `sampleDirection` per solid angle. */
  evaluate(direction: Node<'vec3'>): { radiance: Node<'vec3'>; pdf: Node<'float'> } {
    const colour = this.loadTexel(this.toTexelPosition(direction).min(this.size.sub(1))).rgb.toConst();
    return { radiance: colour.mul(this.intensity), pdf: computeMean(colour).div(this.integral.max(1e-30)) };
  }

  /** The radiance of an unoccluded white surface with `normal`, from the image's first two spherical-harmonic bands. */
  estimateIrradiance({ x, y, z }: Node<'vec3'>): Node<'vec3'> {
    const { x: cosine, y: sine } = sampleCircle(this.rotationTurns.add(0.5).fract()).toConst();
    const rotated = vec3(x.mul(cosine).sub(z.mul(sine)), y, z.mul(cosine).add(x.mul(sine)));
    return this.firstMoments.mul(rotated).mul(2).add(this.meanColour).max(0).mul(this.intensity);
  }

  /** The radiance with bilinear filtering. */
  sampleBackground(direction: Node<'vec3'>): Node<'vec3'> {
    const position = this.toTexelPosition(direction).sub(0.5).toConst();
    const loadNeighbour = (dx: number, dy: number): Node<'vec3'> => {
      const { x, y } = position.floor().add(vec2(dx, dy));
      return this.loadTexel(vec2(x.add(this.size.x).add(0.5).mod(this.size.x), y.clamp(0, this.size.y.sub(1)))).rgb;
    };
    const { x, y } = position.fract();
    return mix(
      mix(loadNeighbour(0, 0), loadNeighbour(1, 0), x),
      mix(loadNeighbour(0, 1), loadNeighbour(1, 1), x),
      y,
    ).mul(this.intensity);
  }

  sampleDirection(random: Node<'vec2'>): Node<'vec3'> {
    const row = this.invertDistribution(random.y, this.size.y, (index) => vec2(this.size.x, index));
    const column = this.invertDistribution(random.x, this.size.x, (index) => vec2(index, row.index));
    // The cosine of the row's polar angle, as a sine whose argument is in WGSL's range.
    const getHeight = (y: Node<'float'>): Node<'float'> => float(0.5).sub(y.div(this.size.y)).mul(Math.PI).sin();
    const height = mix(getHeight(row.index), getHeight(row.index.add(1)), row.fraction).toConst();
    const turns = column.index.add(column.fraction).div(this.size.x).sub(this.rotationTurns).fract();
    const { x: forward, y: right } = sampleCircle(turns).mul(height.pow2().oneMinus().max(0).sqrt()).toConst();
    return vec3(right, height, forward.negate()).toConst();
  }

  dispose(): void {
    this.texture.dispose();
  }

  private loadTexel(position: Node<'vec2'>): Node<'vec4'> {
    return textureLoad(this.texture, ivec2(position));
  }

  private toTexelPosition({ x, y, z }: Node<'vec3'>): Node<'vec2'> {
    const turns = computePolarAngle(z.negate(), x)
      .div(2 * Math.PI)
      .add(0.5)
      .add(this.rotationTurns)
      .fract();
    return vec2(turns, computePolarAngle(y, vec2(x, z).length()).div(Math.PI))
      .mul(this.size)
      .toConst();
  }

  /** A binary search for the first of `count` cumulative values above `random`. */
  private invertDistribution(
    random: Node<'float'>,
    count: Node<'float'>,
    getPosition: (index: Node<'float'>) => Node<'vec2'>,
  ): { index: Node<'float'>; fraction: Node<'float'> } {
    // Each bound is an index and its cumulative value.
    const [low, high] = [vec2(-1, 0).toVar(), vec2(count.sub(1), 1).toVar()];
    Loop(SEARCH_STEP_COUNT, () => {
      const index = low.x.add(high.x).mul(0.5).ceil().toConst();
      const middle = vec2(index, this.loadTexel(getPosition(index)).a).toConst();
      If(middle.y.greaterThan(random).or(index.equal(high.x)), () => void high.assign(middle)).Else(
        () => void low.assign(middle),
      );
    });
    // The margin keeps rounding errors from moving the direction into the next texel.
    return {
      index: high.x,
      fraction: random.sub(low.y).div(high.y.sub(low.y).max(1e-30)).clamp(0.002, 0.998).toConst(),
    };
  }
}
