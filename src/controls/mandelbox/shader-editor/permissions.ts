// Permission to run user WGSL. It survives a reload only if the last render with that code completed, so that code
// that hangs the GPU does not run again automatically.
import { useEffect } from 'react';
import { create } from 'zustand';
import { getDevice } from '../../../materials/gpu/buffer.ts';
import { shaderAllowlist } from '../../../presets/mandelbox/shader-allowlist.ts';
import { getShaderCode } from '../../../presets/mandelbox/shader-code.ts';
import { createPersisted } from '../../../state/persisted.ts';
import { useCanvasStore } from '../../../state/canvas.ts';
import { getScenePreset, usePreset } from '../../../state/store.ts';
import { useFrameCallback } from '../../../state/frame-callbacks.ts';

const useVerifiedShader = createPersisted<{ code?: string }>('proven-code', {});

/** Makes changes of `shaderAllowlist`, which is not a store, observable by React. */
const usePermissionVersions = create(() => ({ currentVersion: 0, renderedVersion: 0 }));
const incrementVersion = (): void =>
  usePermissionVersions.setState(({ currentVersion }) => ({ currentVersion: currentVersion + 1 }));

export function allowCode(code: string): void {
  shaderAllowlist.allow(code);
  incrementVersion();
}

const { code: verifiedCode } = useVerifiedShader.getState();
if (verifiedCode !== undefined) shaderAllowlist.allow(verifiedCode);

useCanvasStore.subscribe(({ host }, previous) => {
  if (!host || host === previous.host) return;
  void getDevice(host.gpuRenderer).lost.then(() => {
    shaderAllowlist.revokeAll();
    incrementVersion();
  });
});

export const useShaderCode = (): string | undefined => usePreset('mandelbox', (preset) => getShaderCode(preset)?.code);

/** Whether the preset's code, if it has any, may run. */
export function useIsShaderAllowed(): boolean {
  useShaderCode();
  usePermissionVersions((versions) => versions.currentVersion);
  return shaderAllowlist.isAllowed(getScenePreset('mandelbox'));
}

export function usePersistShaderPermission(): void {
  const code = useShaderCode();
  const isAllowed = useIsShaderAllowed();
  const isFinished = useCanvasStore((state) => state.status.isFinished);
  const { currentVersion, renderedVersion } = usePermissionVersions();
  // A permission change leaves the preset unchanged, so a frame must be requested explicitly.
  useFrameCallback(currentVersion !== renderedVersion, () =>
    usePermissionVersions.setState({ renderedVersion: currentVersion }),
  );

  const isVerified = isAllowed && isFinished && currentVersion === renderedVersion;
  useEffect(() => {
    if (code !== undefined) useVerifiedShader.setState({ code: isVerified ? code : undefined });
  }, [code, isVerified]);
}
