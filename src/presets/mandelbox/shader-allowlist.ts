import { ParameterError } from '../../parameters/parameter-error.ts';
import { getShaderCode, isWgslSlot, type ShapeWithCode } from './shader-code.ts';

const allowedCode = new Set<string>();
let isAllAllowed = false;

/** The WGSL code that the user has allowed to run. No renderer compiles any other. */
export const shaderAllowlist = {
  allow: (code: string): void => void allowedCode.add(code),
  allowAll: (): void => void (isAllAllowed = true),
  revokeAll(): void {
    allowedCode.clear();
    isAllAllowed = false;
  },
  isAllowed(shape: ShapeWithCode): boolean {
    const code = getShaderCode(shape)?.code;
    return code === undefined || isAllAllowed || allowedCode.has(code);
  },
};

export function assertShaderAllowed(preset: ShapeWithCode): void {
  if (shaderAllowlist.isAllowed(preset)) return;
  throw new ParameterError(
    preset.distanceFunction ? ['distanceFunction'] : ['formulas', preset.formulas.findIndex(isWgslSlot)],
    'this is shader code; read it, then click Run, pass --allow-code or set allowCode',
  );
}
