// The values that the kernels of a wavefront pass to each other: one record per ray, in a structure of arrays.
import { mapValues, range } from 'es-toolkit';
import { float, uint, uniform, vec2, vec3, vec4 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { MAX_BINDING_BYTES, type GpuBuffer } from '../../gpu/buffer.ts';
import type { FieldNodes, FieldType, Layout } from '../../tsl/variables.ts';

const COMPONENT_COUNTS: Record<FieldType, number> = { bool: 1, float: 1, vec2: 2, vec3: 3, vec4: 4 };
const COMPONENT_NAMES = ['x', 'y', 'z', 'w'] as const;
const VECTOR_CONSTRUCTORS = { vec2, vec3, vec4 };

/** Each ray has one record per layer. The shader compiler eliminates the loads of unused fields. */
export interface RecordArray<L extends Layout> {
  load(rayIndex: Node<'uint'>, layer?: Node<'uint'> | number): FieldNodes<L>;
  /** Writes only the fields that are in `values`. */
  store(rayIndex: Node<'uint'>, values: Partial<FieldNodes<L>>, layer?: Node<'uint'> | number): void;
}

export class RayRecords {
  readonly rayCount = uniform(0, 'uint');
  private floatsPerRay = 0;
  private readonly buffer: GpuBuffer<'float'>;

  /** No record outlives a dispatch of the wavefront, so several instances can share `buffer`. */
  constructor(buffer: GpuBuffer<'float'>) {
    this.buffer = buffer;
  }

  /** The most rays whose records fit in one binding. */
  get maxRayCount(): number {
    return Math.floor(MAX_BINDING_BYTES / Float32Array.BYTES_PER_ELEMENT / this.floatsPerRay);
  }

  /** Discards the records. */
  reserve(rayCount: number): void {
    this.rayCount.value = rayCount;
    this.buffer.reserve(rayCount * this.floatsPerRay);
  }

  addArray<L extends Layout>(layout: L, layerCount = 1): RecordArray<L> {
    const firstRows = mapValues(layout, (type) => {
      const firstRow = this.floatsPerRay;
      this.floatsPerRay += COMPONENT_COUNTS[type] * layerCount;
      return firstRow;
    });
    const getElements = (name: keyof L, rayIndex: Node<'uint'>, layer: Node<'uint'> | number): Node<'float'>[] =>
      range(COMPONENT_COUNTS[layout[name]!]).map((component) => {
        const row = uint(layer as number).add(firstRows[name] + component * layerCount);
        return this.buffer.node.element(row.mul(this.rayCount).add(rayIndex));
      });
    return {
      load: (rayIndex, layer = 0) =>
        mapValues(layout, (type, name) => joinComponents(type, getElements(name, rayIndex, layer))) as FieldNodes<L>,
      store(rayIndex, values, layer = 0) {
        for (const [name, type] of Object.entries(layout).filter(([key]) => values[key])) {
          const components = splitComponents(type, values[name] as unknown as Node<'vec4'>);
          getElements(name, rayIndex, layer).forEach((element, index) => element.assign(components[index]!));
        }
      },
    };
  }
}

function joinComponents(type: FieldType, components: Node<'float'>[]): Node {
  if (type === 'float') return components[0]!.toConst();
  if (type === 'bool') return components[0]!.notEqual(0).toConst();
  return (VECTOR_CONSTRUCTORS[type] as (...values: Node<'float'>[]) => Node<'vec4'>)(...components).toConst();
}

function splitComponents(type: FieldType, value: Node<'vec4'>): Node<'float'>[] {
  if (COMPONENT_COUNTS[type] === 1) return [float(value as unknown as Node<'float'>)];
  const vector = value.toConst();
  return COMPONENT_NAMES.map((name) => vector[name]);
}
