import { vec4 } from 'three/tsl';
import { expect, test } from 'vitest';
import { GpuBuffer } from '../../src/materials/gpu/buffer.ts';
import { createPixelKernel } from '../../src/materials/gpu/kernel.ts';
import { PaletteLookup } from '../../src/materials/gpu/palette-lookup.ts';
import { createUniforms } from '../../src/materials/gpu/uniforms.ts';
import {
  defineEnum,
  defineColour,
  defineGroup,
  defineNumber,
  defineBoolean,
  defineVector,
} from '../../src/parameters/declare.ts';
import { openTestHost } from '../support/gpu.ts';

test('createUniforms and PaletteLookup pass their values to a kernel', async () => {
  const { gpuRenderer } = await openTestHost();
  const { nodes, set } = createUniforms({
    size: defineNumber({ default: 0, min: 0, max: 9 }),
    isEnabled: defineBoolean({ default: false }),
    side: defineEnum({ default: 'left', options: { left: '', right: '' } }),
    light: defineGroup(
      {},
      { tint: defineColour({ default: '#000000' }), position: defineVector({ default: [0, 0], min: 0, max: 9 }) },
    ),
  });
  const palette = new PaletteLookup();
  const output = new GpuBuffer(gpuRenderer, 'vec4', 3);
  const kernel = createPixelKernel('report', () => {
    output.node
      .element(0)
      .assign(vec4(nodes.light.position, nodes.isEnabled.select(1, 0), nodes.side.is('right').select(1, 0)));
    output.node.element(1).assign(vec4(nodes.light.tint, nodes.size));
    output.node.element(2).assign(vec4(palette.sampleColour(nodes.size), 0));
  });

  set({ size: 2.75, isEnabled: true, side: 'right', light: { tint: '#ff8000', position: [3, 4] } });
  const stops = [
    { position: 0.25, colour: '#ff0000' },
    { position: 0.75, colour: '#0000ff' },
  ];
  palette.set({ blend: 'srgb', stops });
  gpuRenderer.compute(kernel.withDispatchSize({ width: 1, height: 1 }));

  const expected = [3, 4, 1, 1, 1, 0.2159, 0, 2.75, 0, 0, 1, 0];
  expect([...new Float32Array(await output.read())]).toEqual(expected.map((value) => expect.closeTo(value, 3)));
});
