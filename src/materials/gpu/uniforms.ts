import { uniform } from 'three/tsl';
import { Color, Vector2, Vector3, Vector4, type Node } from 'three/webgpu';
import type * as declared from '../../parameters/parameter.ts';

type VectorNode<Value extends number[]> = Node<
  Value['length'] extends 2 ? 'vec2' : Value['length'] extends 3 ? 'vec3' : 'vec4'
>;

/** A colour is linear RGB, and an enum is the index of its option. Other kinds of parameter have no uniform. */
type ParameterUniform<P> = P extends declared.NumberParameter
  ? Node<'float'>
  : P extends declared.BooleanParameter
    ? Node<'bool'>
    : P extends declared.ColourParameter
      ? Node<'vec3'>
      : P extends declared.VectorParameter<infer Value>
        ? VectorNode<Value>
        : P extends declared.EnumParameter<infer Id>
          ? { is(id: Id): Node<'bool'> }
          : P extends { kind: 'group'; fields: infer F extends declared.Fields }
            ? UniformNodes<F>
            : undefined;

export type UniformNodes<F extends declared.Fields> = { [Key in keyof F]: ParameterUniform<F[Key]> };

export interface Uniforms<F extends declared.Fields> {
  nodes: UniformNodes<F>;
  set(values: declared.FieldValues<F>): void;
}

interface Binding {
  nodes: unknown;
  set(value: never): void;
}

/** Creates a uniform for each declared parameter, so that changing a value does not recompile the shader. */
export function createUniforms<F extends declared.Fields>(fields: F): Uniforms<F> {
  const bindings = Object.entries(fields).map(([key, field]) => ({ key, binding: createBinding(field) }));
  return {
    nodes: Object.fromEntries(bindings.map(({ key, binding }) => [key, binding?.nodes])) as UniformNodes<F>,
    set(values) {
      for (const { key, binding } of bindings) binding?.set(values[key] as never);
    },
  };
}

function createBinding(parameter: declared.Parameter): Binding | undefined {
  switch (parameter.kind) {
    case 'number': {
      const node = uniform(0);
      return { nodes: node, set: (value: number) => (node.value = value) };
    }
    case 'boolean': {
      const node = uniform(0);
      return { nodes: node.notEqual(0), set: (isEnabled: boolean) => (node.value = Number(isEnabled)) };
    }
    case 'enum': {
      const node = uniform(0);
      const getOptionIndex = (id: string): number => Object.keys(parameter.options).indexOf(id);
      return {
        nodes: { is: (id: string) => node.equal(getOptionIndex(id)) },
        set: (id: string) => (node.value = getOptionIndex(id)),
      };
    }
    case 'colour': {
      const colour = new Color();
      return { nodes: uniform(colour).rgb, set: (hex: string) => colour.set(hex) };
    }
    case 'vector': {
      const { length } = parameter.schema.parse(undefined);
      const vector = length === 2 ? new Vector2() : length === 3 ? new Vector3() : new Vector4();
      return { nodes: uniform(vector as Vector4), set: (values: number[]) => vector.fromArray(values) };
    }
    case 'group':
      return createUniforms(parameter.fields);
    default:
      return undefined;
  }
}
