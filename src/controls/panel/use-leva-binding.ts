import { useControls, useCreateStore } from 'leva';
import { useEffect, useRef, useState } from 'react';
import type { Preset, Scene } from '../../presets/preset.ts';
import { useSettings } from '../../state/settings.ts';
import { hasWebGpu, useCanvasStore } from '../../state/canvas.ts';
import { getScenePreset, usePresetStore } from '../../state/store.ts';
import { applyInputValue } from './apply-input.ts';
import { createLevaSchema } from './leva-schema.tsx';
import { setLevaStore, type LevaStore } from './leva-store.ts';
import { computeNodeStates } from './node-states.ts';
import { usePanelState } from './panel-state.ts';
import { createParameterTree, getInputValue, getTreeKey, listNodes, type TreeNode } from './parameter-tree.ts';
import { setSectionOpen } from './Section.tsx';

function createKeyedTree(scene: Scene): { tree: TreeNode[]; treeKey: string } {
  const preset = getScenePreset(scene) as Preset;
  return { tree: createParameterTree(preset), treeKey: getTreeKey(preset) };
}

/** Follows the preset's tree one task late, so that the driver compiles a new formula's shaders while Leva rebuilds. */
function useKeyedTree(scene: Scene): ReturnType<typeof createKeyedTree> {
  const [keyedTree, setKeyedTree] = useState(() => createKeyedTree(scene));
  const isStale = usePresetStore((state) => getTreeKey(getScenePreset(scene, state) as Preset) !== keyedTree.treeKey);
  useEffect(() => {
    if (!isStale) return undefined;
    const timeout = setTimeout(() => setKeyedTree(createKeyedTree(scene)));
    return () => clearTimeout(timeout);
  }, [scene, keyedTree, isStale]);
  return keyedTree;
}

/**
 * Binds every parameter of `scene` to a Leva store. The preset is the source of truth: `onChange` submits an edit to it,
 * and `set` copies it back, which also reverts a rejected edit. Only the inputs whose values changed render again.
 */
export function useLevaBinding(scene: Scene): LevaStore {
  const store = useCreateStore();
  const { tree, treeKey } = useKeyedTree(scene);
  const onChangeRef = useRef<(node: TreeNode, value: unknown) => void>(undefined);
  const [, set] = useControls(
    () =>
      createLevaSchema(tree, {
        preset: getScenePreset(scene) as Preset,
        onChange: (node, value) => onChangeRef.current?.(node, value),
      }),
    { store },
    [treeKey],
  );

  useEffect(() => {
    const nodes = listNodes(tree);
    const inputsByKey = new Map(Object.values(store.getData()).map((input) => [input.key, input]));
    const copiedValues = new Map<string, unknown>();
    let isCopying = false;

    function copyToLeva(): void {
      const preset = getScenePreset(scene) as Preset;
      // React is about to replace `tree`, and this effect then runs again.
      if (getTreeKey(preset) !== treeKey) return;
      const { openSections } = useSettings.getState();
      const { searchQuery } = usePanelState.getState();
      const nodeStates = computeNodeStates(tree, { preset, hasWebGpu: hasWebGpu(), openSections, searchQuery });
      usePanelState.setState({ nodeStates });
      isCopying = true;
      const changedValues: Record<string, unknown> = {};
      for (const node of nodes) {
        const isSection = node.type === 'section';
        const value = isSection ? (openSections[node.id] ?? node.isOpenByDefault) : getInputValue(node, preset);
        if (copiedValues.get(node.key) !== value) changedValues[node.key] = value;
        copiedValues.set(node.key, value);
        const disabled = !isSection && nodeStates.get(node.key)?.disabledReason !== undefined;
        // `disableInputAtPath` would run every input's subscribers for each input. `set` runs them once.
        Object.assign(inputsByKey.get(node.key)!, { disabled });
      }
      // With no changed values, this still makes Leva evaluate each `render` option again.
      set(changedValues as never);
      isCopying = false;
    }

    onChangeRef.current = (node, value) => {
      if (isCopying) return;
      copiedValues.delete(node.key);
      if (node.type === 'section') setSectionOpen(node.id, value as boolean);
      else applyInputValue(node, value);
      if (!copiedValues.has(node.key)) copyToLeva();
    };

    setLevaStore(store);
    copyToLeva();
    const unsubscribers = [
      usePresetStore.subscribe((state, previous) => state.preset !== previous.preset && copyToLeva()),
      useSettings.subscribe(copyToLeva),
      useCanvasStore.subscribe((state, previous) => state.adapter !== previous.adapter && copyToLeva()),
      usePanelState.subscribe((state, previous) => state.searchQuery !== previous.searchQuery && copyToLeva()),
    ];
    return () => {
      onChangeRef.current = undefined;
      for (const unsubscribe of unsubscribers) unsubscribe();
    };
  }, [scene, store, tree, treeKey, set]);

  return store;
}
