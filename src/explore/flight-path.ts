import { Quaternion } from 'three';
import type { WebGPURenderer } from 'three/webgpu';
import {
  createSlicedQuery,
  getClearanceScale,
  type AsyncClearanceQuery,
  type Waypoint,
} from '../animation/planning/clearance.ts';
import { planPath } from '../animation/planning/plan-path.ts';
import { getNearPlaneCentre, toVector3 } from '../camera/pose.ts';
import type { Probe } from '../camera/probe.ts';
import { ResourceStack } from '../materials/gpu/resource-stack.ts';
import { CHANNELS } from '../materials/mandelbox/probes/probe-kernel.ts';
import { runSearchAsync } from '../math/search.ts';
import { isGpuOnly } from '../presets/mandelbox/shader-code.ts';
import type { MandelboxPreset } from '../presets/preset.ts';
import { GpuProber } from '../renderers/probes/gpu-prober.ts';

const UNIT_SIZE = { width: 1, height: 1 };

/** For the user's WGSL: a ray of length 0 samples it once. */
function createGpuQuery(preset: MandelboxPreset, prober: GpuProber, signal: AbortSignal): AsyncClearanceQuery {
  return async (position) => {
    const pose = { position: toVector3(position), orientation: new Quaternion() };
    const probe: Probe = { ...pose, preset, grid: UNIT_SIZE, planeSize: UNIT_SIZE, tolerance: 0, far: 0 };
    const { depths, channels } = (await prober.cast([probe], { signal }))[0]!;
    return depths[0]! < 0 && channels[CHANNELS.distance]! > 0
      ? channels[CHANNELS.distance]! * getClearanceScale(preset)
      : 0;
  };
}

/** The path of the near plane's centre from `origin` to a `view` of `findViews`, or undefined if none is found. */
export async function planFlightPath(
  origin: MandelboxPreset,
  view: MandelboxPreset,
  gpuRenderer: WebGPURenderer,
  signal: AbortSignal,
): Promise<Waypoint[] | undefined> {
  const [from, to] = [getNearPlaneCentre(origin.camera), getNearPlaneCentre(view.camera)];
  // A view from inside the solid is in the line of sight of its origin.
  if (view.marching.side !== 'outside') return [from, to].map((position) => ({ position, clearance: 1 }));
  using resources = new ResourceStack();
  const queryClearance = isGpuOnly(view)
    ? createGpuQuery(view, resources.add(new GpuProber(gpuRenderer)), signal)
    : createSlicedQuery(view, signal);
  return await runSearchAsync(planPath(from, to), queryClearance);
}
