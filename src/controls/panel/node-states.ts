import type { Preset } from '../../presets/preset.ts';
import { getAtPath } from '../../parameters/paths.ts';
import { getDisabledReasons, getHiddenNames } from './applicability.ts';
import { getInputValue, type SectionNode, type TreeNode } from './parameter-tree.ts';

export interface NodeState {
  isVisible: boolean;
  disabledReason?: string;
}

export interface PanelContext {
  preset: Preset;
  hasWebGpu: boolean;
  openSections: Record<string, boolean>;
  searchQuery: string;
}

/** The state of every node, by key. A search shows each match, whether or not its section is open. */
export function computeNodeStates(tree: TreeNode[], context: PanelContext): Map<string, NodeState> {
  const { preset, hasWebGpu, openSections, searchQuery } = context;
  const hiddenNames = getHiddenNames(preset);
  const disabledReasons = getDisabledReasons(preset, hasWebGpu);
  const searchTerms = searchQuery.toLowerCase().match(/\S+/g) ?? [];
  const states = new Map<string, NodeState>();

  /** Returns whether `node` is, or contains, an input that applies and matches the search. */
  function visitNode(node: TreeNode, parentState: NodeState, parentText: string): boolean {
    const disabledReason = parentState.disabledReason ?? (disabledReasons[node.path.join('.')] || undefined);
    const text = `${parentText} ${node.label} ${node.path.at(-1)}`.toLowerCase();
    const isMatch =
      node.type === 'section'
        ? visitChildren(node, { isVisible: parentState.isVisible, disabledReason }, text)
        : searchTerms.every((term) => text.includes(term));
    const isSwitchedOff = node.type === 'value' && node.parameter.kind === 'vector' && !getAtPath(preset, node.path);
    const isListed = isMatch && !isSwitchedOff && !hiddenNames.includes(String(node.path[0]));
    states.set(node.key, { isVisible: parentState.isVisible && isListed, disabledReason });
    return isListed;
  }

  function visitChildren(section: SectionNode, state: NodeState, text: string): boolean {
    const { id, label, isOpenByDefault, switchNode, children } = section;
    if (switchNode) states.set(switchNode.key, { ...state, isVisible: false });
    const isOff = switchNode !== undefined && !getInputValue(switchNode, preset);
    const childState = {
      isVisible: state.isVisible && (searchTerms.length > 0 || (openSections[id] ?? isOpenByDefault)),
      disabledReason: state.disabledReason ?? (isOff ? `${label} is off.` : undefined),
    };
    return children.map((child) => visitNode(child, childState, text)).includes(true);
  }

  for (const node of tree) visitNode(node, { isVisible: true }, '');
  return states;
}
