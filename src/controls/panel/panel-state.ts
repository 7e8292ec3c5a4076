import type { ComponentType } from 'react';
import type { InputNode } from './parameter-tree.ts';
import { create } from 'zustand';
import type { NodeState } from './node-states.ts';

interface PanelState {
  searchQuery: string;
  /** By Leva key. Derived from the preset, the settings and `searchQuery`. */
  nodeStates: Map<string, NodeState>;
}

export const usePanelState = create<PanelState>(() => ({ searchQuery: '', nodeStates: new Map() }));

export const useDisabledReason = (key: string): string | undefined =>
  usePanelState(({ nodeStates }) => nodeStates.get(key)?.disabledReason);

/** A button that a tool puts before the label of every input, while that tool is open. */
export const useRowButton = create<{ RowButton?: ComponentType<{ node: InputNode }> }>(() => ({}));
