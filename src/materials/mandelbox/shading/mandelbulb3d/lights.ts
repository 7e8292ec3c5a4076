import { float, If, select, uniform } from 'three/tsl';
import type { Node, UniformNode } from 'three/webgpu';
import type { ResolvedView3D } from '../../../../camera/resolved-view.ts';
import type { SecondaryRays, ShadowRay } from '../../../../formats/mandelbulb3d/secondary-rays.ts';
import type { Bool, Real, Vector } from '../../../../formulas/3d/operations.ts';
import { listAllLights, type Lighting } from '../../../../presets/mandelbox/lighting.ts';
import { fromNodes, toNodes } from '../../../tsl/formula-values.ts';
import { repeat } from '../../../tsl/loops.ts';
import { LightSource, type Incidence } from '../light-source.ts';
import { toRayOrigin, type SurfaceHit } from './surface-rays.ts';

/** The positions and shadow rays of the first `count` lights. */
export class Lights {
  private readonly sources: LightSource[];
  private readonly castsShadows: UniformNode<'float', number>[];
  private readonly secondary: SecondaryRays;
  private readonly eye: Node<'vec3'>;

  constructor(secondary: SecondaryRays, eye: Node<'vec3'>, count: number) {
    this.eye = eye;
    this.sources = Array.from({ length: count }, () => new LightSource());
    this.castsShadows = this.sources.map(() => uniform(0));
    this.secondary = secondary;
  }

  set(lighting: Lighting, view: ResolvedView3D, allowsShadows: boolean): void {
    for (const [index, light] of listAllLights(lighting).slice(0, this.sources.length).entries()) {
      this.sources[index]!.set(light, view);
      this.castsShadows[index]!.value = Number(
        allowsShadows && lighting.shadows.enabled && light.enabled && light.castsShadows,
      );
    }
  }

  get count(): number {
    return this.sources.length;
  }

  /** The number of lights up to the last that casts shadows. */
  get shadowLayerCount(): number {
    return this.castsShadows.findLastIndex(({ value }) => value === 1) + 1;
  }

  computeIncidences(point: Node<'vec3'>): Incidence[] {
    const fromEye = point.sub(this.eye).toConst();
    return this.sources.map((source) => source.computeIncidence(fromEye));
  }

  createShadowRay(hit: SurfaceHit, light: Node<'float'>): ShadowRay {
    const incidences = this.computeIncidences(hit.point);
    const direction = fromNodes<Vector>(
      selectByIndex(
        light,
        incidences.map((incidence) => incidence.direction),
      ),
    );
    const distance = fromNodes<Real>(
      selectByIndex(
        light,
        incidences.map((incidence) => incidence.distance),
      ),
    );
    return this.secondary.createShadowRay(toRayOrigin(hit), { direction, distance }, fromNodes<Real>(hit.row));
  }

  /**
   * Assigns the `shadows` of the lights that cast them. `traceShadow` returns the visibility of a light that `normal`
   * faces. One loop serves all lights, so that the shader contains the formulas once.
   */
  traceShadows(
    hit: SurfaceHit,
    normal: Node<'vec3'>,
    shadows: Node<'float'>[],
    traceShadow = (ray: ShadowRay): Node<'float'> =>
      toNodes(this.secondary.traceShadow(ray, fromNodes<Bool>(hit.isInside))),
  ): void {
    const light = float(-1).toVar();
    repeat(float(this.count), () => {
      light.addAssign(1);
      If(selectByIndex<Node<'float'>>(light, this.castsShadows).equal(1), () => {
        const ray = this.createShadowRay(hit, light);
        const visibility = float(0).toVar();
        If(normal.dot(toNodes(ray.direction)).greaterThan(0), () => void visibility.assign(traceShadow(ray)));
        for (const [index, shadow] of shadows.entries()) If(light.equal(index), () => void shadow.assign(visibility));
      });
    });
  }
}

function selectByIndex<Value extends Node<'float'> | Node<'vec3'>>(index: Node<'float'>, values: Value[]): Value {
  return values.reduce(
    (other, value, valueIndex) =>
      select(index.equal(valueIndex), value, other).uniformFlow().toConst() as unknown as Value,
  );
}
