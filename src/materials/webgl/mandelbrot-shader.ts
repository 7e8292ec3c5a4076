import { int, Loop, uniform, vec2 } from 'three/tsl';
import type { MandelbrotPreset } from '../../presets/preset.ts';
import { getKernelVariant } from '../mandelbrot/iterate/variant.ts';
import { computeCountRange, unpackRange, type ProbeReader } from '../mandelbrot/colouring/auto-range.ts';
import { createColouring } from '../mandelbrot/colouring/colouring.ts';
import type { DecodeImage } from '../mandelbrot/colouring/source-texture.ts';
import { PROBE, PROBE_COUNT } from '../../perturbation/probe.ts';
import { unpackResult } from '../mandelbrot/result.ts';
import type { FallbackShader } from './fallback-shader.ts';
import { DirectIteration } from './direct-iteration.ts';
import { TexelPass } from './texel-pass.ts';
import { ResourceStack } from '../gpu/resource-stack.ts';

export function createMandelbrotShader(
  initialPreset: MandelbrotPreset,
  decodeImage: DecodeImage,
): FallbackShader<MandelbrotPreset> {
  const iteration = new DirectIteration(getKernelVariant(initialPreset));
  const [aspect, frameHeight] = [uniform(1), uniform(1)];
  const resources = new ResourceStack();
  const probe = resources.add(new TexelPass(PROBE, (uv) => iteration.computeResult(uv.sub(0.5).mul(vec2(aspect, -1)))));
  const probeReader: ProbeReader = {
    forEach: (visit) => void Loop(PROBE_COUNT, ({ i }) => visit(unpackResult(probe.element(i)))),
    reduce() {},
  };
  const rangePass = resources.add(
    new TexelPass({ width: 1, height: 1 }, () => computeCountRange(probeReader, frameHeight).packedRange),
  );
  const colouring = resources.add(
    createColouring(decodeImage, frameHeight, () => unpackRange(rangePass.element(int(0)))),
  );

  return {
    set(preset, frame) {
      aspect.value = frame.width / frame.height;
      iteration.set(preset, frame);
      return colouring.set(preset, frame);
    },
    prepasses: [probe, rangePass],
    sampleColour: (screenPosition) => colouring.computeColour(unpackResult(iteration.computeResult(screenPosition))),
    dispose: () => resources.dispose(),
  };
}
