import { If, uniform, vec3 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { RadianceImage } from '../../../formats/environment/radiance-image.ts';
import type { Real, Vector } from '../../../formulas/3d/operations.ts';
import { lightingParameter } from '../../../presets/mandelbox/lighting.ts';
import type { MandelboxPreset } from '../../../presets/preset.ts';
import { computeLitConstants, type LightingSettings } from '../../../shading/settings.ts';
import { sampleSkyBackground, sampleSkyGradient, sampleSkylight, type SkyCamera } from '../../../shading/sky.ts';
import { createUniforms } from '../../gpu/uniforms.ts';
import { fromNodes, toNodes } from '../../tsl/formula-values.ts';
import { tslOperations } from '../fields/tsl-operations.ts';
import { EnvironmentMap } from './environment-map.ts';
import { selectValue } from './sampling.ts';

/** The light from infinity: the sky, or an image. */
export class Environment {
  readonly map?: EnvironmentMap;
  private readonly sky = createUniforms(lightingParameter.fields.sky.fields);
  private readonly sinHalfFov = uniform(0);
  private readonly showsMap = uniform(0);
  private readonly skySettings = this.sky.nodes as unknown as LightingSettings['sky'];
  private readonly camera: SkyCamera;

  constructor(cameraUp: Node<'vec3'>, hasImage: boolean) {
    this.camera = { up: fromNodes<Vector>(cameraUp), sinHalfFov: fromNodes<Real>(this.sinHalfFov) };
    this.map = hasImage ? new EnvironmentMap() : undefined;
  }

  set(preset: MandelboxPreset, image?: RadianceImage): void {
    this.sky.set(preset.lighting.sky);
    this.sinHalfFov.value = computeLitConstants(preset).sinHalfFov;
    this.showsMap.value = Number(preset.pathTracing.environment.isVisible);
    this.map?.set(image!, preset.pathTracing.environment);
  }

  sampleSkylight(direction: Node<'vec3'>): Node<'vec3'> {
    return toNodes(sampleSkylight(tslOperations, this.skySettings, fromNodes<Vector>(direction), this.camera));
  }

  /** The radiance that the camera sees. */
  sampleBackground(direction: Node<'vec3'>): Node<'vec3'> {
    const { map, skySettings, camera } = this;
    const hasImage = tslOperations.bool(map !== undefined);
    const sky = sampleSkyBackground(tslOperations, skySettings, fromNodes<Vector>(direction), camera, hasImage);
    const radiance = vec3(toNodes(sky)).toVar();
    if (map) If(this.showsMap.equal(1), () => void radiance.assign(map.sampleBackground(direction)));
    return radiance;
  }

  /** The radiance of infinitely deep fog. A surface fades to it. */
  sampleFog(direction: Node<'vec3'>, background: Node<'vec3'>): Node<'vec3'> {
    // The details of an image would show through the surface.
    return this.map
      ? selectValue(this.showsMap.equal(1), this.map.meanRadiance, this.sampleGradient(direction))
      : background;
  }

  dispose(): void {
    this.map?.dispose();
  }

  private sampleGradient(direction: Node<'vec3'>): Node<'vec3'> {
    return toNodes(sampleSkyGradient(tslOperations, this.skySettings, fromNodes<Vector>(direction), this.camera));
  }
}
