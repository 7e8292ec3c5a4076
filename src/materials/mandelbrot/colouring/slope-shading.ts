import { cos, mix, sin, vec3 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { computePower, computeUnitVector } from '../../tsl/safe-math.ts';
import type { ColouringUniforms } from './gradient.ts';

const AMBIENT = 0.12;
const SHININESS = 24;
/** The gradient of the height field at the boundary of the set, where it is greatest. */
const MAX_SLOPE = 1.3;

/**
 * Returns the height field's normal: x right, y up, z towards the viewer. `distance` is in thousandths of the frame
 * height.
 */
export function computeSlopeNormal(
  width: Node<'float'>,
  normalAngle: Node<'float'>,
  distance: Node<'float'>,
  addedSlope?: Node<'vec2'>,
): Node<'vec3'> {
  const slope = width.div(width.add(distance)).mul(MAX_SLOPE);
  const downhill = computeUnitVector(normalAngle.mul(2 * Math.PI)).mul(slope);
  return vec3(addedSlope ? downhill.add(addedSlope) : downhill, 1).normalize();
}

/**
 * Applies diffuse and specular lighting, normalised so that a flat surface keeps its colour for any light direction.
 */
export function applySlopeShading(
  colour: Node<'vec3'>,
  normal: Node<'vec3'>,
  settings: ColouringUniforms['relief'],
): Node<'vec3'> {
  const elevation = settings.lightHeight.radians();
  const lightDirection = vec3(
    computeUnitVector(settings.lightAngle.radians()).mul(cos(elevation)),
    sin(elevation),
  ).toVar();
  const halfway = lightDirection
    .add(vec3(0, 0, 1))
    .normalize()
    .toVar();
  const computeDiffuse = (cosine: Node<'float'>): Node<'float'> =>
    cosine
      .mul(0.5)
      .add(0.5)
      .pow2()
      .pow2()
      .add(AMBIENT / 4);
  const computeSpecular = (cosine: Node<'float'>): Node<'float'> => computePower(cosine, SHININESS);

  const diffuse = computeDiffuse(normal.dot(lightDirection)).div(computeDiffuse(lightDirection.z));
  const highlight = computeSpecular(normal.dot(halfway)).sub(computeSpecular(halfway.z)).max(0).mul(settings.gloss);
  // Highlights are mixed in gamma 2. In linear RGB, a faint highlight would desaturate a dark colour.
  const lit = mix(applyGain(colour, diffuse).sqrt(), vec3(1), highlight).toVar();
  return mix(colour, lit.mul(lit), settings.strength);
}

/** Returns `colour × gain` with a soft shoulder. Hard clipping would cause flat regions and hue shifts. */
function applyGain(colour: Node<'vec3'>, gain: Node<'float'>): Node<'vec3'> {
  const headroom = colour.oneMinus().max(1e-6).toVar();
  const added = colour.mul(gain.sub(1).max(0)).toVar();
  return colour.mul(gain.min(1)).add(added.mul(headroom).div(added.add(headroom)));
}
