import { mix } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { ColouringUniforms } from './gradient.ts';

/** Blends the ink colour into pixels near the set. `distance` is in thousandths of the frame height. */
export function applyDistanceShading(
  colour: Node<'vec3'>,
  distance: Node<'float'>,
  settings: ColouringUniforms['distance'],
): Node<'vec3'> {
  const lineOpacity = distance.div(settings.lineWidth).smoothstep(0, 2).oneMinus().mul(settings.lines);
  const shade = settings.shadingWidth.div(settings.shadingWidth.add(distance)).sqrt().mul(settings.shading);
  // Mixed in gamma 2, which approximates the perceptual uniformity of sRGB.
  const mixed = mix(settings.ink.sqrt(), colour.sqrt(), lineOpacity.oneMinus().mul(shade.oneMinus()));
  return mixed.mul(mixed);
}
