import { KeyboardControls } from '@react-three/drei';
import { useEffect, useMemo, type ReactNode } from 'react';
import { useScene } from '../../state/store.ts';
import { releaseFocusAfterUse } from './focus.ts';
import { forwardKeyEvents } from './key-filter.ts';
import { getBindings } from './keymap.ts';

/** Receives the key events that pass `forwardKeyEvents`. */
const filteredKeyTarget = document.createElement('div');

/** Provides the key bindings of the displayed scene to `useKeyPress` and `useKeysHeld`. */
export function Keyboard({ children }: { children: ReactNode }): ReactNode {
  const scene = useScene();
  const bindings = useMemo(() => getBindings(scene), [scene]);
  useEffect(() => {
    const listenerController = new AbortController();
    forwardKeyEvents(filteredKeyTarget, new Set(bindings.flatMap(({ keys }) => keys)), listenerController.signal);
    releaseFocusAfterUse(listenerController.signal);
    return () => listenerController.abort();
  }, [bindings]);
  return (
    <KeyboardControls map={bindings} domElement={filteredKeyTarget}>
      {children}
    </KeyboardControls>
  );
}
