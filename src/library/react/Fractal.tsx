import { useThree, type ThreeElements } from '@react-three/fiber';
import { useEffect, useRef, type ReactNode } from 'react';
import type { Group } from 'three/webgpu';
import type { PresetInput } from '../../camera/load-preset.ts';
import { shaderAllowlist } from '../../presets/mandelbox/shader-allowlist.ts';
import { getShaderCode } from '../../presets/mandelbox/shader-code.ts';
import { FractalObject } from '../../renderers/embedded/fractal-object.ts';
import { useFramesUntilFinished, useGpuRenderer, useParsedPreset } from './hooks.ts';
import { DEFAULT_TEXTURE_SIZE, useFractalTexture, type FractalTextureOptions } from './use-fractal-texture.ts';

/** The other props, such as `position`, `rotation` and `scale`, are those of a `group`. */
export type FractalProps = ThreeElements['group'] &
  FractalTextureOptions & {
    preset: PresetInput;
    /** In 3D, also draws the preset's sky. In 2D, fills the canvas instead of a plane. */
    background?: boolean;
    /** Runs the shader code in the preset. Without it, a preset that has some is rejected. */
    allowCode?: boolean;
  };

/** A 3D preset as a solid that the scene's camera sees, or a 2D preset as a plane of height 1. */
export function Fractal({
  preset,
  background = false,
  allowCode = false,
  width,
  height,
  children,
  ...groupProps
}: FractalProps): ReactNode {
  return (
    <group {...groupProps}>
      {preset.scene !== 'mandelbrot' ? (
        <Solid input={preset} background={background} allowCode={allowCode} />
      ) : background ? (
        <Background input={preset} />
      ) : (
        <Plane input={preset} width={width} height={height} />
      )}
      {children}
    </group>
  );
}

function Solid({
  input,
  background,
  allowCode,
}: {
  input: PresetInput;
  background: boolean;
  allowCode: boolean;
}): ReactNode {
  const gpuRenderer = useGpuRenderer();
  const preset = useParsedPreset(input);
  const parent = useRef<Group>(null);
  const object = useRef<FractalObject>(undefined);

  useEffect(() => {
    const created = (object.current = new FractalObject(gpuRenderer));
    parent.current!.add(created);
    return () => {
      object.current = undefined;
      created.removeFromParent().dispose();
    };
  }, [gpuRenderer]);
  useFramesUntilFinished(({ camera }) => {
    if (preset?.scene !== 'mandelbox') return true;
    const shaderCode = getShaderCode(preset);
    if (allowCode && shaderCode) shaderAllowlist.allow(shaderCode.code);
    return object.current?.update({ preset, background }, camera) ?? false;
  });
  return <group ref={parent} />;
}

function Plane({
  input,
  width = DEFAULT_TEXTURE_SIZE,
  height = DEFAULT_TEXTURE_SIZE,
}: { input: PresetInput } & FractalTextureOptions): ReactNode {
  const texture = useFractalTexture(input, { width, height });
  return (
    <mesh scale-x={width / height}>
      <planeGeometry />
      <meshBasicMaterial map={texture} />
    </mesh>
  );
}

function Background({ input }: { input: PresetInput }): ReactNode {
  const { scene, size, viewport } = useThree();
  const toPixels = (length: number): number => Math.max(1, Math.floor(length * viewport.dpr));
  const texture = useFractalTexture(input, { width: toPixels(size.width), height: toPixels(size.height) });
  useEffect(() => {
    const { background } = scene;
    Object.assign(scene, { background: texture });
    return () => void Object.assign(scene, { background });
  }, [scene, texture]);
  return null;
}
