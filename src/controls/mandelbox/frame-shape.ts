import { CpuProber } from '../../camera/cpu-prober.ts';
import { frameShape, frameShapeOnCpu } from '../../camera/framing.ts';
import { ResourceStack } from '../../materials/gpu/resource-stack.ts';
import { InputError } from '../../parameters/input-error.ts';
import { isGpuOnly } from '../../presets/mandelbox/shader-code.ts';
import { GpuProber } from '../../renderers/probes/gpu-prober.ts';
import { useCanvasStore } from '../../state/canvas.ts';
import { getCurrentPreset, getScenePreset, setPreset } from '../../state/store.ts';

/** Moves the camera so that the whole shape is in view. An edit during the search takes precedence. */
export async function frameCurrentShape(): Promise<void> {
  const preset = getScenePreset('mandelbox');
  const { host, frame } = useCanvasStore.getState();
  const aspect = frame.width / frame.height;
  if (!host && isGpuOnly(preset)) throw new InputError('Framing a shape with your own code needs WebGPU.');
  using resources = new ResourceStack();
  const cpuProber = new CpuProber();
  const framed = host
    ? await resources.add(new GpuProber(host.gpuRenderer)).run(frameShape(preset, aspect))
    : frameShapeOnCpu(preset, aspect, cpuProber);
  if (getCurrentPreset() !== preset) return;
  if (!framed && cpuProber.isExhausted) throw new InputError('Framing a shape as slow as this one needs WebGPU.');
  if (!framed) throw new InputError('There is no surface to frame: these parameters leave space empty, or fill it.');
  setPreset(framed);
}
