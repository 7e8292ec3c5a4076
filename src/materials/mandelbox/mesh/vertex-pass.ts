import { float, If, Loop, packUnorm4x8, sRGBTransferOETF, uniform, uvec4, vec2, vec3, vec4 } from 'three/tsl';
import type { Node, WebGPURenderer } from 'three/webgpu';
import { WORD_BITS } from '../../../mesh/grid.ts';
import { VERTEX_DETAILS } from '../../../mesh/mesh.ts';
import { GpuBuffer } from '../../gpu/buffer.ts';
import { ResourceStack } from '../../gpu/resource-stack.ts';
import { floatToBits } from '../../tsl/bits.ts';
import { GridUniforms, isBitSet } from './grid-uniforms.ts';
import { createRangeKernel, type RangeKernel } from './range-kernel.ts';
import type { Solid } from './solid.ts';
import type { TopologyPasses } from './topology-passes.ts';

/** A vertex stays this fraction of its edge from both ends, so that no two coincide: STL joins facets by position. */
export const END_MARGIN = 1 / 32;
const BISECTION_COUNT = 5;
/** The distance estimates per vertex, for its position, colour and normal. */
export const VERTEX_ESTIMATE_COUNT = BISECTION_COUNT + 1 + 6;

/** Returns the linear albedo at a point of the surface. */
export type ComputeAlbedo = (point: Node<'vec3'>, epsilon: Node<'float'>) => Node<'vec3'>;

/** Projects the vertex of each edge from `TopologyPasses.edgeKernel` onto the surface. */
export class VertexPass {
  readonly kernel: RangeKernel;
  readonly records: GpuBuffer<'uvec4'>;
  readonly normals: GpuBuffer<'float'>;
  readonly detail = uniform(0);
  /** The grid in the units of the file. */
  readonly outputGrid = new GridUniforms();
  private readonly resources = new ResourceStack();
  private readonly solid: Solid;

  constructor(
    gpuRenderer: WebGPURenderer,
    solid: Solid,
    grid: GridUniforms,
    topology: TopologyPasses,
    computeAlbedo: ComputeAlbedo,
  ) {
    this.solid = solid;
    this.records = this.resources.add(new GpuBuffer(gpuRenderer, 'uvec4'));
    this.normals = this.resources.add(new GpuBuffer(gpuRenderer, 'float'));
    this.kernel = this.resources.add(
      createRangeKernel('meshVertices', (vertex) => {
        const edge = topology.output.readOnly.element(vertex).toConst();
        const sample = edge.div(4).toConst();
        const axis = vec3(float(edge.mod(4)))
          .sub(vec3(0, 1, 2))
          .abs()
          .oneMinus()
          .max(0)
          .toConst();
        const startsInside = isBitSet(topology.bits.readOnly.element(sample.div(WORD_BITS)), sample.mod(WORD_BITS));
        const outward = axis.mul(float(startsInside).mul(2).sub(1)).toConst();
        const inside = vec3(grid.getCoordinates(sample)).sub(outward.min(0)).toConst();
        const fraction = this.findCrossing(grid.getPosition(inside), outward.mul(grid.spacing).toConst());
        const coordinates = outward.mul(fraction).add(inside).toConst();
        const point = grid.getPosition(coordinates);
        const colour = vec3(1).toVar();
        If(this.detail.greaterThanEqual(VERTEX_DETAILS.colour), () => {
          colour.assign(sRGBTransferOETF(computeAlbedo(point, solid.epsilon).saturate()) as Node<'vec3'>);
        });
        const { x, y, z } = this.outputGrid.getPosition(coordinates);
        const packedColour = packUnorm4x8(vec4(colour, 1)) as unknown as Node<'uint'>;
        this.records.node.element(vertex).assign(uvec4(floatToBits(x), floatToBits(y), floatToBits(z), packedColour));
        If(this.detail.greaterThanEqual(VERTEX_DETAILS.normal), () => {
          const normal = this.computeNormal(point, grid.spacing, outward);
          [normal.x, normal.y, normal.z].forEach((value, index) =>
            this.normals.node.element(vertex.mul(3).add(index)).assign(value),
          );
        });
      }),
    );
  }

  dispose(): void {
    this.resources.dispose();
  }

  /** Returns the fraction of `edge` from the solid point `start` to the surface, by bisection and one secant step. */
  private findCrossing(start: Node<'vec3'>, edge: Node<'vec3'>): Node<'float'> {
    /** The fraction and the distance at each end. An end that is never sampled lies within `END_MARGIN`. */
    const [inner, outer] = [vec2(0, -1e-20).toVar(), vec2(1, 1e-20).toVar()];
    Loop(BISECTION_COUNT, () => {
      const fraction = inner.x.add(outer.x).mul(0.5).toConst();
      const distance = this.solid.sampleDistance(edge.mul(fraction).add(start).toConst());
      If(distance.lessThan(0), () => void inner.assign(vec2(fraction, distance))).Else(
        () => void outer.assign(vec2(fraction, distance)),
      );
    });
    const weight = inner.y.div(inner.y.sub(outer.y).min(-1e-30));
    const secantRoot = outer.x.sub(inner.x).mul(weight).add(inner.x);
    // The comparison is false for NaN, which a typed distance function can return.
    const fraction = weight.lessThanEqual(1).select(secantRoot, inner.x).uniformFlow();
    return fraction.clamp(END_MARGIN, 1 - END_MARGIN).toConst();
  }

  /** Returns the gradient across one cell, or `outward` where that vanishes or points into the solid. */
  private computeNormal(point: Node<'vec3'>, spacing: Node<'vec3'>, outward: Node<'vec3'>): Node<'vec3'> {
    const [gradient, direction] = [vec3(0).toVar(), vec3(1, 0, 0).toVar()];
    // Rotating and negating `direction` visits all six.
    Loop(6, () => {
      gradient.addAssign(
        direction.mul(this.solid.sampleDistance(direction.mul(spacing).mul(0.5).add(point).toConst())),
      );
      direction.assign(direction.zxy.negate());
    });
    const slope = gradient.div(spacing).clamp(-1e6, 1e6).toConst();
    return slope.dot(outward).greaterThan(1e-6).select(slope.normalize(), outward).toConst();
  }
}
