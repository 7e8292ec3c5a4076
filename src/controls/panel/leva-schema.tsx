import { invert } from 'es-toolkit';
import { folder, LevaInputs } from 'leva';
import type { InputOptions, Schema } from 'leva/plugin';
import type { Preset } from '../../presets/preset.ts';
import { endUndoGroup } from '../../state/store.ts';
import { usePanelState } from './panel-state.ts';
import { getInputValue, type InputNode, type SectionNode, type TreeNode } from './parameter-tree.ts';
import { ParameterLabel } from './ParameterLabel.tsx';
import { decimalPlugin } from './plugins/decimal.tsx';
import { environmentPlugin } from './plugins/environment.tsx';
import { hybridStepPlugin } from './plugins/hybrid-step.tsx';
import { numberPlugin } from './plugins/number.tsx';
import { palettePlugin } from './plugins/palette.tsx';
import { sectionHeaderPlugin } from './plugins/section-header.tsx';
import { slotPlugin } from './plugins/slot.tsx';
import { texturePlugin } from './plugins/texture.tsx';
import { vectorPlugin } from './plugins/vector.tsx';

interface SchemaContext {
  /** Supplies the initial values. */
  preset: Preset;
  onChange(node: TreeNode, value: unknown): void;
}

/** By dotted path. */
const CUSTOM_PLUGINS: Record<string, typeof texturePlugin> = {
  palette: palettePlugin,
  'look.picture.source': texturePlugin,
  'orbitStatistic.source': texturePlugin,
  'pathTracing.environment.image': environmentPlugin,
};

/** Leva fixes the order of a folder at first use, so it must not depend on the number of inputs before it. */
const SECTION_ORDER_OFFSET = 1000;

/** A section becomes a header input and a folder. Inputs precede sections, except the distance function's. */
export function createLevaSchema(nodes: TreeNode[], context: SchemaContext, groupKeys: string[] = []): Schema {
  const sections = nodes.filter((node) => node.type === 'section');
  const schema: Record<string, unknown> = {};
  for (const [index, node] of nodes.entries()) {
    if (node.type !== 'section') {
      schema[node.key] = createInput(node, index, context);
      continue;
    }
    const order = node.id === 'distanceFunction' ? -1 : SECTION_ORDER_OFFSET + sections.indexOf(node);
    const groupKey = String(node.path.at(-1));
    if (node.switchNode) schema[node.switchNode.key] = createInput(node.switchNode, order, context);
    schema[node.key] = createHeader(node, order, context, groupKeys);
    schema[groupKey] = folder(createLevaSchema(node.children, context, [...groupKeys, groupKey]), { order });
  }
  return schema as Schema;
}

function createOptions(node: TreeNode, order: number, { onChange }: SchemaContext): InputOptions {
  return {
    order,
    render: () => usePanelState.getState().nodeStates.get(node.key)?.isVisible ?? false,
    onChange(value, _path, { initial, disabled }) {
      if (!initial && !disabled) onChange(node, value);
    },
  };
}

function createHeader(node: SectionNode, order: number, context: SchemaContext, groupKeys: string[]): unknown {
  return sectionHeaderPlugin({ ...createOptions(node, order, context), node, groupKeys });
}

function createInput(node: InputNode, order: number, context: SchemaContext): unknown {
  const { type, parameter } = node;
  const value = getInputValue(node, context.preset);
  const options = {
    ...createOptions(node, order, context),
    label: <ParameterLabel node={node} />,
    onEditEnd: endUndoGroup,
  };
  const pluginInput = { ...options, node, initialValue: value };
  if (type === 'slot' || type === 'newSlot')
    return (node.path[0] === 'hybrid' ? hybridStepPlugin : slotPlugin)(pluginInput);
  if (type === 'switch') return { ...options, type: LevaInputs.BOOLEAN, value };
  switch (parameter.kind) {
    case 'boolean':
      return { ...options, type: LevaInputs.BOOLEAN, value };
    case 'enum':
      return { ...options, type: LevaInputs.SELECT, value, options: invert(parameter.options) };
    case 'colour':
      return { ...options, type: LevaInputs.COLOR, value };
    case 'text':
      return { ...options, type: LevaInputs.STRING, value };
    case 'vector':
      return vectorPlugin(pluginInput);
    case 'number':
    case 'autoNumber':
      return numberPlugin(pluginInput);
    case 'decimal':
      return decimalPlugin(pluginInput);
    default:
      return CUSTOM_PLUGINS[node.path.join('.')]!(pluginInput);
  }
}
