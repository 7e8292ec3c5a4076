import { isEqual, isPlainObject, omit } from 'es-toolkit';
import { Euler } from 'three/src/math/Euler.js';
import { computeCameraDistance, computeFarDistance, getCameraPosition } from '../camera/camera-distance.ts';
import { getOrientation } from '../camera/pose.ts';
import { getShaderCode } from '../presets/mandelbox/shader-code.ts';
import { createPreset, parsePreset, type MandelboxPreset, type Preset } from '../presets/preset.ts';

/** The near plane, as a fraction of the distance to the surface. */
const NEAR_FRACTION = 0.01;

/** Writes a React Three Fiber component that shows `preset` with `fractal-studio/react`. */
export function writeJsx(preset: Preset): string {
  const still = omit(preset, ['animation']);
  const { version, scene } = preset;
  const value = { version, scene, ...omitDefaults(still, createPreset(scene)) };
  const isComplete = isEqual(parsePreset(value), still);
  const camera = preset.scene === 'mandelbox' ? ` camera={${JSON.stringify(getCameraProps(preset))}}` : '';
  const allowCode = preset.scene === 'mandelbox' && getShaderCode(preset) ? ' allowCode' : '';
  return `import { Canvas } from '@react-three/fiber';
import { createRenderer, Fractal } from 'fractal-studio/react';

const preset = ${JSON.stringify(isComplete ? value : still, undefined, 2)};

export default function View() {
  return (
    <Canvas gl={createRenderer} flat${camera}>
      <Fractal preset={preset} background${allowCode} />
    </Canvas>
  );
}
`;
}

function omitDefaults(value: object, defaults: object): object {
  const entries = Object.entries(value).flatMap(([key, field]: [string, unknown]) => {
    const defaultField: unknown = Reflect.get(defaults, key);
    if (isEqual(field, defaultField)) return [];
    return [[key, isPlainObject(field) && isPlainObject(defaultField) ? omitDefaults(field, defaultField) : field]];
  });
  return Object.fromEntries(entries);
}

function getCameraProps(preset: MandelboxPreset): object {
  const { fov, near } = preset.camera;
  const { x, y, z } = new Euler().setFromQuaternion(getOrientation(preset.camera));
  return {
    position: getCameraPosition(preset),
    rotation: [x, y, z],
    fov,
    near: near || NEAR_FRACTION * (computeCameraDistance(preset).surfaceDistance || 1),
    far: computeFarDistance(preset),
  };
}
