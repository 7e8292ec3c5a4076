// Records of shader variables, for state that outlives the block that computes it.
import { mapValues } from 'es-toolkit';
import { bool, float, vec2, vec3, vec4 } from 'three/tsl';
import type { Node } from 'three/webgpu';

const CONSTRUCTORS = { bool, float, vec2, vec3, vec4 };

export type FieldType = keyof typeof CONSTRUCTORS;
/** The type of each field of a record. */
export type Layout = Record<string, FieldType>;
export type FieldNodes<L extends Layout> = { [Name in keyof L]: Node<L[Name]> };

/** Emits a zeroed variable for each field of `layout`. */
export const declareVariables = <L extends Layout>(layout: L): FieldNodes<L> =>
  mapValues(layout, (type) => (CONSTRUCTORS[type] as typeof float)(0).toVar()) as unknown as FieldNodes<L>;

/** Assigns each of `variables` the value of the same name. `values` may have further fields. */
export function assignVariables<V extends object>(variables: V, values: NoInfer<V>): void {
  for (const [name, variable] of Object.entries(variables) as [keyof V, Node<'float'>][])
    variable.assign(values[name] as Node<'float'>);
}
