// Mandelbulb3D's background image and light maps, in any number system.
import { Vector3 } from 'three/src/math/Vector3.js';
import type { MapSampler } from '../../formulas/3d/formula.ts';
import { getMapImage, type MapImage } from '../../formulas/3d/maps/map-images.ts';
import type { BoundConstants, Operations, Real, Vec3Tuple, Vector } from '../../formulas/3d/operations.ts';
import type { Matrix } from '../../formulas/3d/rotation.ts';
import { getCameraBasis } from '../../math/orientation.ts';
import { listAllLights } from '../../presets/mandelbox/lighting.ts';
import { LIGHT_MAP_KEYS } from '../../presets/mandelbox/maps.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';
import { complement, mixVectors, square } from '../../shading/arithmetic.ts';
import { getBackgroundColours } from './environment.ts';
import { backgroundStruct, colourStruct, lightMapsStruct, lightsStruct } from './layout.ts';
import { rankLights } from './lights.ts';
import { computeMeanColour, createMapRotation, projectToSphere } from './map-filters.ts';

type MapConstants = {
  /** The image's index in `LightingMaps.images`, which is its number in the sampler's atlas. */
  index: number;
  size: Vec3Tuple;
  /** Its columns are the image's axes in world coordinates. */
  axes: Matrix;
  gain: number;
};

type BackgroundConstants = {
  /** An export drops the image once the sky's colours are edited, and so does the render. */
  isEnabled: boolean;
  image: MapConstants;
  fillsFrame: boolean;
  /** The depth fog is added to the image, and does not attenuate it. */
  isAdditive: boolean;
};

export type LightingMapConstants = {
  isGamma2: boolean;
  /** Has one item if the preset has a background image. */
  backgrounds: BackgroundConstants[];
  lights: { image: MapConstants; isEnabled: boolean; meanColour: Vec3Tuple }[];
};

interface LightingMaps {
  images: MapImage[];
  constants: LightingMapConstants;
}

function transformToWorld({ x, y, z }: Matrix, { camera }: MandelboxPreset): Matrix {
  const { right, down, forward } = getCameraBasis(camera.quaternion);
  const transform = (axis: Vec3Tuple): Vec3Tuple =>
    new Vector3()
      .addScaledVector(right, axis[0])
      .addScaledVector(down, axis[1])
      .addScaledVector(forward, axis[2])
      .toArray();
  return { x: transform(x), y: transform(y), z: transform(z) };
}

/** The keys of `preset.maps` determine the number of images and of constants. */
export function computeLightingMaps(file: Uint8Array, preset: MandelboxPreset): LightingMaps {
  const { maps = {}, lighting } = preset;
  const { isGamma2, backgroundTop, backgroundBottom } = colourStruct.get(file);
  const images: MapImage[] = [];
  const addImage = (image: MapImage, axes: Matrix, gain: number): MapConstants => ({
    index: images.push(image) - 1,
    size: [image.width, image.height, 1],
    axes,
    gain,
  });

  function addBackground(source: MapImage): BackgroundConstants {
    const { fileName, angles, gainExponent, isDisc, fillsFrame, isAdditive } = backgroundStruct.get(file);
    const { top, bottom } = getBackgroundColours(lighting.sky);
    return {
      isEnabled: fileName !== '' && top === backgroundTop && bottom === backgroundBottom,
      image: addImage(
        isDisc ? projectToSphere(source) : source,
        createMapRotation(angles),
        1.04 ** (gainExponent - 40),
      ),
      fillsFrame,
      isAdditive,
    };
  }

  function addLight(image: MapImage, index: number): LightingMapConstants['lights'][number] {
    const { isMap, isFixedToObject, intensity } = lightsStruct[index]!.get(file);
    const axes = createMapRotation(lightMapsStruct[index]!.get(file).angles);
    return {
      image: addImage(image, isFixedToObject ? axes : transformToWorld(axes, preset), intensity),
      // The panel shows a light map as a disabled light. Enabling that replaces the map.
      isEnabled: isMap && !listAllLights(lighting)[rankLights(file).indexOf(index)]!.enabled,
      meanColour: computeMeanColour(image),
    };
  }

  const backgrounds = maps.background ? [addBackground(getMapImage(maps.background))] : [];
  const lights = LIGHT_MAP_KEYS.flatMap((key, index) => (maps[key] ? [addLight(getMapImage(maps[key]), index)] : []));
  return { images, constants: { isGamma2, backgrounds, lights } };
}

/** The depth fog at the far plane. */
interface FarFog {
  colour: Vector;
  transmittance: Real;
}

/** Colours are in the space in which lights are summed. */
export class LightingMapSampler {
  private readonly operations: Operations;
  private readonly constants: BoundConstants<LightingMapConstants>;
  private readonly maps: MapSampler;

  constructor(operations: Operations, constants: BoundConstants<LightingMapConstants>, maps: MapSampler) {
    this.operations = operations;
    this.constants = constants;
    this.maps = maps;
  }

  /** The colour of a miss. `framePosition` runs from 0 to 1, from the top left. */
  sampleSky(view: Vector, framePosition: Vector, fog: FarFog): Vector {
    const [background] = this.constants.backgrounds;
    if (!background) return fog.colour;
    const { select } = this.operations;
    const { image, isEnabled, fillsFrame, isAdditive } = background;
    const inFrame = this.clampToImage(image, framePosition);
    const colour = this.sampleImage(image, select(fillsFrame, inFrame, this.toImagePosition(image, view)));
    const attenuated = select(isAdditive, colour, colour.mul(fog.transmittance));
    return select(isEnabled, attenuated.add(fog.colour.mul(complement(fog.transmittance))), fog.colour);
  }

  /** The diffuse light of all light maps, before occlusion. */
  sampleLightMaps(normal: Vector, roughness: Real): Vector {
    const { vector, select } = this.operations;
    return this.constants.lights.reduce(
      (sum, { image, isEnabled, meanColour }) => {
        const colour = this.sampleImage(image, this.toImagePosition(image, normal));
        return select(isEnabled, sum.add(mixVectors(colour, this.decodeColour(meanColour), roughness)), sum);
      },
      vector(0, 0, 0),
    );
  }

  private decodeColour(colour: Vector): Vector {
    return this.operations.select(this.constants.isGamma2, colour.mul(colour), colour);
  }

  private sampleImage({ index, gain }: BoundConstants<MapConstants>, position: Vector): Vector {
    return this.decodeColour(this.maps.sampleFlat(index, position)).mul(gain);
  }

  /** The sampler wraps. This keeps its filter from reaching the opposite edge. */
  private clampToImage({ size }: BoundConstants<MapConstants>, { x, y }: Vector): Vector {
    const clampCoordinate = (coordinate: Real, length: Real): Real =>
      coordinate.mul(length).min(length.sub(1.5)).max(0.5).div(length);
    return this.operations.vector(clampCoordinate(x, size.x), clampCoordinate(y, size.y), 0);
  }

  /** The equirectangular projection, which wraps only horizontally. */
  private toImagePosition(image: BoundConstants<MapConstants>, direction: Vector): Vector {
    const { vector, polarAngle } = this.operations;
    const [x, y, z] = [image.axes.x.dot(direction), image.axes.y.dot(direction), image.axes.z.dot(direction)];
    const longitude = polarAngle(z, x).div(-2 * Math.PI);
    const latitude = polarAngle(square(x).add(square(z)).sqrt(), y).div(-Math.PI);
    return vector(longitude.add(0.5), this.clampToImage(image, vector(0, latitude.add(0.5), 0)).y, 0);
  }
}
