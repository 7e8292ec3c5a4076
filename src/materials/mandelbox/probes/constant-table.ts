import type { Node } from 'three/webgpu';
import { mapLeaves } from '../../../formulas/3d/operations.ts';
import type { ConstantBinder } from '../fields/shape-estimator.ts';

export interface ConstantTable {
  /** Binds each leaf of a shape's constants to one row. */
  bind: ConstantBinder;
  /** Four floats per row, of the shape that was set last. It is empty for a field that did not call `bind`. */
  getRows(): number[];
}

/** Lets each thread read its own shape's constants through `loadRow`, where uniforms give one shape per dispatch. */
export function createConstantTable(loadRow: (rowIndex: number) => Node<'vec4'>): ConstantTable {
  let rows: number[] = [];
  return {
    bind(constants) {
      let rowCount = 0;
      return {
        nodes: mapLeaves(constants, (leaf) => {
          const row = loadRow(rowCount++);
          return typeof leaf === 'object' ? row.xyz : typeof leaf === 'boolean' ? row.x.notEqual(0) : row.x;
        }),
        set(next) {
          rows = [];
          mapLeaves(next, (leaf) => rows.push(...(typeof leaf === 'object' ? leaf : [Number(leaf), 0, 0]), 0));
        },
      };
    },
    getRows: () => rows,
  };
}
