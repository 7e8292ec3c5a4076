// Converts parameter declarations to the tree of sections and inputs from which the Leva schema is generated.
import { partition } from 'es-toolkit';
import { getFormula, getFormulaReference } from '../../formulas/3d/registry.ts';
import type { FormulaSlot } from '../../formulas/3d/shape.ts';
import { defineDecimal } from '../../parameters/decimal.ts';
import { getDefault } from '../../parameters/declare.ts';
import type { Description, Fields, Parameter } from '../../parameters/parameter.ts';
import { MAX_SLOTS, getSlotFields } from '../../presets/mandelbox/shape.ts';
import { parseUserWgsl } from '../../presets/mandelbox/user-wgsl.ts';
import { getStepFields, MAX_HYBRID_STEPS } from '../../presets/mandelbrot/hybrid.ts';
import {
  sceneFields,
  type MandelboxPreset,
  type MandelbrotPreset,
  type Preset,
  type Scene,
  type ScenePreset,
} from '../../presets/preset.ts';
import { getAtPath, type Path } from '../../parameters/paths.ts';

export interface InputNode extends Description {
  /** `switch` adds or removes an optional parameter, `slot` heads a 3D slot or a 2D step, and `newSlot` appends one. */
  type: 'value' | 'switch' | 'slot' | 'newSlot';
  /** The Leva key. It is unique within a scene, and has no dot, which is Leva's folder separator. */
  key: string;
  path: Path;
  parameter: Parameter;
  defaultValue: unknown;
}

export interface SectionNode extends Description {
  type: 'section';
  key: string;
  /** The key in the stored `openSections` setting. */
  id: string;
  path: Path;
  isOpenByDefault: boolean;
  /** The boolean input that enables the section. The header displays it. */
  switchNode?: InputNode;
  children: TreeNode[];
}

export type TreeNode = InputNode | SectionNode;

export const AXIS_NAMES = ['x', 'y', 'z', 'w'];

/** The `custom` parameters that are one input each. Keyframes and imported file data are not edited in the panel. */
const CUSTOM_INPUT_PATHS = new Set([
  'palette',
  'look.picture.source',
  'orbitStatistic.source',
  'pathTracing.environment.image',
]);

type NodeFactory<S extends Scene> = (preset: ScenePreset<S>, parameter: Parameter, path: Path) => TreeNode[];

/** By scene and dotted path: the parameters whose nodes do not follow from their `kind`. */
const CUSTOM_NODE_FACTORIES: { [S in Scene]: Record<string, NodeFactory<S>> } = {
  mandelbrot: { hybrid: (preset, parameter) => [createHybridNode(preset, parameter)] },
  mandelbox: {
    formulas: createSlotNodes,
    distanceFunction: (preset, parameter) => [createFunctionNode(preset, parameter)],
    'camera.position': (_, parameter, path) => createPositionNodes(parameter, path),
  },
};

/** The tree depends on `preset` only through its scene and this key. */
export function getTreeKey(preset: Preset): string {
  if (preset.scene !== 'mandelbox') return preset.hybrid?.map(({ id }) => id).join() ?? '';
  return JSON.stringify([preset.formulas.map(getFormulaReference), preset.distanceFunction?.code]);
}

export function createParameterTree(preset: Preset): TreeNode[] {
  return createFieldNodes(preset, sceneFields[preset.scene], []);
}

/** Every node of the tree, including the switches of sections. */
export function listNodes(nodes: TreeNode[]): TreeNode[] {
  return nodes.flatMap((node) =>
    node.type === 'section' ? [node, ...(node.switchNode ? [node.switchNode] : []), ...listNodes(node.children)] : node,
  );
}

/** The value of the Leva input for `node`. */
export function getInputValue({ type, path, defaultValue }: InputNode, preset: Preset): unknown {
  const value = getAtPath(preset, path);
  return type === 'switch' ? value !== undefined : (value ?? defaultValue);
}

function createFieldNodes(preset: Preset, fields: Fields, path: Path, groupLabel?: string): TreeNode[] {
  const [advancedNodes, basicNodes] = partition(Object.entries(fields), ([, { advanced }]) => advanced === true).map(
    (entries) => entries.flatMap(([name, parameter]) => createNodes(preset, parameter, [...path, name])),
  ) as [TreeNode[], TreeNode[]];
  if (basicNodes.length === 0 || advancedNodes.length === 0) return [...basicNodes, ...advancedNodes];
  const description = { label: groupLabel ? `${groupLabel}: advanced` : 'Advanced', help: 'Rarely needed parameters.' };
  return [...basicNodes, createSectionNode(description, [...path, 'more'], advancedNodes)];
}

function createNodes(preset: Preset, declaration: Parameter, path: Path): TreeNode[] {
  const isOptional = declaration.kind === 'optional';
  const parameter = isOptional ? declaration.inner : declaration;
  const dottedPath = path.join('.');
  const createCustomNodes = CUSTOM_NODE_FACTORIES[preset.scene][dottedPath];
  if (createCustomNodes) return createCustomNodes(preset as never, parameter, path);
  if (parameter.kind === 'custom' && !CUSTOM_INPUT_PATHS.has(dottedPath)) return [];

  // An empty string already represents absent text.
  const hasSwitch = isOptional && parameter.kind !== 'text';
  const switchNodes: InputNode[] = hasSwitch ? [createSwitchNode(parameter, path)] : [];
  if (parameter.kind !== 'group') {
    const label = hasSwitch ? `${parameter.label} constant` : parameter.label;
    return [...switchNodes, { ...createInputNode(parameter, path), label }];
  }

  const { enabled, ...fields } = parameter.fields;
  const children = createFieldNodes(preset, fields, path, parameter.label);
  if (dottedPath === 'formula') return children;
  const switchNode = enabled ? createInputNode(enabled, [...path, 'enabled']) : switchNodes[0];
  return [{ ...createSectionNode(parameter, path, children), switchNode }];
}

const toKey = (path: Path): string => path.join('-');

function createInputNode(parameter: Parameter, path: Path, key = toKey(path)): InputNode {
  const { label, help } = parameter;
  return { type: 'value', key, path, label, help, parameter, defaultValue: getDefault(parameter) };
}

const createSwitchNode = (parameter: Parameter, path: Path): InputNode => ({
  ...createInputNode(parameter, path, toKey([...path, 'switch'])),
  type: 'switch',
  defaultValue: false,
});

function createSectionNode({ label, help }: Description, path: Path, children: TreeNode[]): SectionNode {
  const key = toKey([...path, 'section']);
  return { type: 'section', key, id: path.join('.'), path, label, help, isOpenByDefault: false, children };
}

/** By the `fields` of each formula that is compiled from a slot's `code`. */
const compiledFormulaKeys = new WeakMap<Fields, string>();
let compiledFormulaCount = 0;

/** Part of an input's key, because Leva fixes the type of a key, and two formulas can share a field name. */
function getFormulaKey(slot: FormulaSlot): string {
  if (!('code' in slot)) return slot.id;
  return compiledFormulaKeys.getOrInsertComputed(getFormula(slot).fields, () => `${slot.id}-${compiledFormulaCount++}`);
}

function createSlotNodes({ formulas }: MandelboxPreset, parameter: Parameter): InputNode[] {
  const createSlotNode = (type: InputNode['type'], label: string, index: number): InputNode => ({
    ...createInputNode(parameter, ['formulas', index, 'id'], toKey(['formulas', type === 'slot' ? index : 'new'])),
    type,
    label,
    defaultValue: '',
  });
  const nodes = formulas.flatMap((slot, index) => {
    // A single formula repeats regardless of its `count`.
    const fields: Fields = formulas.length > 1 ? getSlotFields(slot) : getFormula(slot).fields;
    const fieldNodes = Object.entries(fields).map(([name, field]) =>
      createInputNode(field, ['formulas', index, name], toKey(['formulas', index, getFormulaKey(slot), name])),
    );
    return [createSlotNode('slot', 'Formula', index), ...fieldNodes];
  });
  return formulas.length < MAX_SLOTS ? [...nodes, createSlotNode('newSlot', 'Add a formula', formulas.length)] : nodes;
}

function createHybridNode({ hybrid = [] }: MandelbrotPreset, parameter: Parameter): SectionNode {
  const createStepNode = (type: InputNode['type'], label: string, index: number): InputNode => ({
    ...createInputNode(parameter, ['hybrid', index, 'id'], toKey(['hybrid', type === 'slot' ? index : 'new'])),
    type,
    label,
    defaultValue: '',
  });
  const children = hybrid.flatMap((step, index) => [
    createStepNode('slot', `Step ${index + 1}`, index),
    ...Object.entries(getStepFields(step)).map(([name, field]) => createInputNode(field, ['hybrid', index, name])),
  ]);
  if (hybrid.length < MAX_HYBRID_STEPS) children.push(createStepNode('newSlot', 'Add a step', hybrid.length));
  return { ...createSectionNode(parameter, ['hybrid'], children), switchNode: createSwitchNode(parameter, ['hybrid']) };
}

function createFunctionNode(preset: MandelboxPreset, parameter: Parameter): SectionNode {
  const { sliders } = parseUserWgsl(preset.distanceFunction?.code ?? '');
  const children = createFieldNodes(preset, sliders, ['distanceFunction', 'values']);
  const description = { label: parameter.label, help: 'The sliders that the WGSL code declares.' };
  return { ...createSectionNode(description, ['distanceFunction'], children), isOpenByDefault: true };
}

function createPositionNodes(parameter: Parameter, path: Path): InputNode[] {
  return (getDefault(parameter) as string[]).map((coordinate, axis) => {
    const label = `${parameter.label} ${AXIS_NAMES[axis]}`;
    return createInputNode(defineDecimal({ label, help: parameter.help, default: coordinate }), [...path, axis]);
  });
}
