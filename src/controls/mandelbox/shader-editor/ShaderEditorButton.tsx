import { Code } from 'lucide-react';
import { lazy, Suspense, type ReactNode } from 'react';
import { Button } from '../../ui/Button.tsx';
import { Portal } from '../../ui/Portal.tsx';
import { useShaderEditorStore } from './editor-state.ts';
import { useIsShaderAllowed, usePersistShaderPermission } from './permissions.ts';

const ShaderEditorCard = lazy(() => import('./ShaderEditorCard.tsx'));

export function ShaderEditorButton(): ReactNode {
  usePersistShaderPermission();
  const isOpen = useShaderEditorStore((state) => state.isOpen);
  const isAllowed = useIsShaderAllowed();
  return (
    <>
      <Portal name="tools">
        <Button
          label="Write a distance function"
          icon={Code}
          variant="icon"
          isOn={isOpen}
          onClick={() => useShaderEditorStore.setState({ isOpen: !isOpen })}
        />
      </Portal>
      <Portal name="corner">
        <Suspense>{(isOpen || !isAllowed) && <ShaderEditorCard />}</Suspense>
      </Portal>
    </>
  );
}
