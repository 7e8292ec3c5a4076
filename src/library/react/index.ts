// `fractal-studio/react`: fractals inside a React Three Fiber canvas of the caller's.
import '../../platform/browser/polyfills.ts';

export { createRenderer } from './create-renderer.ts';
export { Fractal, type FractalProps } from './Fractal.tsx';
export { useFractalTexture, type FractalTextureOptions } from './use-fractal-texture.ts';
