import { float, uniform } from 'three/tsl';
import { Color, type Node } from 'three/webgpu';
import type { ResolvedView3D } from '../../../camera/resolved-view.ts';
import type { LightLayout } from '../../../presets/mandelbox/lighting.ts';
import { getLightSize, INFINITE_DISTANCE } from '../../../shading/path-model.ts';
import { toNodes } from '../../tsl/formula-values.ts';
import { LightSource } from '../shading/light-source.ts';
import { createBasis, sampleCap } from './sampling.ts';

/** A light of size 0 is this small instead, so that it needs no special case. */
const MIN_SIZE = 1e-4;
/** A point inside a light sees it as almost a hemisphere. */
const MAX_SINE2 = 0.999;

/** A light as seen from one point. */
export interface LightCone {
  axis: Node<'vec3'>;
  /** The sine of the half angle. */
  sine: Node<'float'>;
  solidAngle: Node<'float'>;
  radiance: Node<'vec3'>;
  /** To the centre of a point light. */
  distance?: Node<'float'>;
  sampleDirection(random: Node<'vec2'>): Node<'vec3'>;
  containsDirection(direction: Node<'vec3'>): Node<'bool'>;
  /** The distance to the light's surface along a direction in the cone. */
  computeHitDistance(direction: Node<'vec3'>): Node<'float'>;
}

/** A point light as a sphere, or a directional light as a disc at infinity. Its size does not change its power. */
export class SphereLight {
  readonly layout: LightLayout;
  private readonly source = new LightSource();
  private readonly size = uniform(0);
  private readonly radiance = uniform(new Color());

  constructor(layout: LightLayout) {
    this.layout = layout;
  }

  set(view: ResolvedView3D): void {
    const { lighting } = view.preset;
    const light = lighting[this.layout.name]!;
    const size = getLightSize(light, lighting);
    this.source.set(light, view);
    this.size.value = Math.max(size, MIN_SIZE);
    this.radiance.value.set(light.colour).multiplyScalar(light.intensity / this.size.value ** 2);
  }

  /** `fromEye` is the point minus the camera position. */
  computeCone(fromEye: Node<'vec3'>): LightCone {
    const incidence = this.layout.isPoint ? this.source.computeIncidence(fromEye) : undefined;
    const axis = incidence?.direction ?? toNodes(this.source.offset);
    const sine2 = this.size
      .pow2()
      .mul(incidence?.attenuation ?? 1)
      .clamp(1e-20, MAX_SINE2)
      .toConst();
    const height = sine2.div(sine2.oneMinus().sqrt().add(1)).toConst();
    return {
      axis,
      sine: sine2.sqrt(),
      solidAngle: height.mul(2 * Math.PI),
      radiance: this.radiance.rgb,
      distance: incidence?.distance,
      sampleDirection: (random) => createBasis(axis).toWorld(sampleCap(random, height)),
      containsDirection: (direction) => direction.sub(axis).lengthSq().lessThan(height.mul(2)),
      computeHitDistance(direction) {
        if (!incidence) return float(INFINITE_DISTANCE);
        const halfChord = sine2.sub(direction.cross(axis).lengthSq()).max(0).sqrt();
        return direction.dot(axis).sub(halfChord).max(0).mul(incidence.distance);
      },
    };
  }
}
