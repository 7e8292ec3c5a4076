// The user's WGSL in a preset: a distance function, or else the step of one slot.
import { getHybridParts, type FormulaSlot, type Shape } from '../../formulas/3d/shape.ts';
import type { DistanceFunction } from './distance-function.ts';
import type { CodeKind } from './user-wgsl.ts';

export type ShapeWithCode = Shape & { distanceFunction?: DistanceFunction };

export const CODE_KIND_NAMES: Record<CodeKind, string> = { function: 'distance function', step: 'WGSL step' };

export const isWgslSlot = (slot: FormulaSlot): slot is FormulaSlot & { code: string } => slot.id === 'wgsl';

/** The code that the editor shows, and that needs the user's permission. */
export function getShaderCode({
  distanceFunction,
  formulas,
}: ShapeWithCode): { kind: CodeKind; code: string } | undefined {
  if (distanceFunction) return { kind: 'function', code: distanceFunction.code };
  const slot = formulas.find(isWgslSlot);
  return slot && { kind: 'step', code: slot.code };
}

/** Whether the shape runs the user's WGSL, which the CPU estimator cannot. */
export const isGpuOnly = (shape: ShapeWithCode): boolean =>
  shape.distanceFunction !== undefined || getHybridParts(shape).some(({ slots }) => slots.some(isWgslSlot));
