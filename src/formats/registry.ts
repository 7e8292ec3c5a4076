import type { Format } from './format.ts';
import { isBinary, TEXT_START } from './mandelbulb3d/detect.ts';
import { isExr, isJpeg, isPng } from './image/signatures.ts';
import { isDeepDrillText, isFraktalerText, isKallesText } from './locations/detect.ts';

const loadEmbeddedView = (): Promise<typeof import('./image/embedded-view.ts')> => import('./image/embedded-view.ts');
const loadJson = (): Promise<typeof import('./json.ts')> => import('./json.ts');
const loadFraktaler = (): Promise<typeof import('./locations/fraktaler.ts')> => import('./locations/fraktaler.ts');
const loadKallesFraktaler = (): Promise<typeof import('./locations/kalles-fraktaler.ts')> =>
  import('./locations/kalles-fraktaler.ts');
const loadRgbText = (): Promise<typeof import('./palettes/rgb-text.ts')> => import('./palettes/rgb-text.ts');
const loadCoordinates = (): Promise<typeof import('./locations/coordinates/read.ts')> =>
  import('./locations/coordinates/read.ts');
const readMandelbulb3d: Format['read'] = async (source) =>
  (await import('./mandelbulb3d/read.ts')).readMandelbulb3d(source);

const RGB = String.raw`\d{1,3}[ \t]+\d{1,3}[ \t]+\d{1,3}\b`;
/** A colour with only comments before it. */
const MAP_START = new RegExp(String.raw`^(?:\s*[;#/].*\n){0,100}\s*${RGB}`);
/** Three consecutive colours, which distinguish a map with a title line from prose. */
const MAP_BODY = new RegExp(String.raw`^[ \t]*(?:${RGB}.*\n\s*){2}${RGB}`, 'm');

/** Coordinates in braces, which are not a preset. */
const COORDINATE_OBJECT = /^\s*\{\s*["']?(re|real|im|imag|x|y|zoom|cent(er|re))\b/i;

const FORMULA_START = /^[ \t]*\[OPTIONS\]\s+\./im;

/** In detection order: the first format whose `canRead` accepts an input reads it. */
export const formats: Format[] = [
  {
    name: 'PNG image',
    extensions: ['.png'],
    canRead: ({ bytes }) => isPng(bytes),
    read: async ({ bytes }) => (await loadEmbeddedView()).importPng(bytes),
  },
  {
    name: 'JPEG image',
    extensions: ['.jpg'],
    canRead: ({ bytes }) => isJpeg(bytes),
    read: async ({ bytes }) => (await loadEmbeddedView()).importJpeg(bytes),
  },
  {
    name: 'OpenEXR image',
    extensions: ['.exr'],
    canRead: ({ bytes }) => isExr(bytes),
    read: async ({ bytes }) => (await loadEmbeddedView()).importExr(bytes),
  },
  {
    name: 'Mandelbulb3D parameters',
    extensions: ['.m3p', '.m3i'],
    canRead: ({ bytes }) => isBinary(bytes),
    read: readMandelbulb3d,
    write: async (preset, options) => (await import('./mandelbulb3d/write.ts')).writeM3p(preset, options),
  },
  {
    // This precedes the other text formats, because its description can quote them. Parameters before it take precedence.
    name: 'Mandelbulb3D formula',
    extensions: ['.m3f'],
    canRead: ({ text }) => FORMULA_START.test(text.split(TEXT_START, 1)[0]!),
    read: async (source) => (await import('./mandelbulb3d/formula-file.ts')).readFormulaFile(source),
  },
  {
    name: 'Fractal Studio preset',
    extensions: ['.json'],
    canRead: ({ text }) =>
      /"scene"\s*:/i.test(text) || (/^\s*\{/.test(text) && !TEXT_START.test(text) && !COORDINATE_OBJECT.test(text)),
    read: async ({ text }) => (await loadJson()).readJsonPreset(text),
    write: async (preset, { size }) => ({
      bytes: (await loadJson()).writeJsonPreset(size ? { ...preset, image: size } : preset),
      warnings: [],
    }),
  },
  {
    name: 'Mandelbulb3D text',
    extensions: ['.txt'],
    canRead: ({ text }) => TEXT_START.test(text),
    read: readMandelbulb3d,
    write: async (preset, options) => (await import('./mandelbulb3d/write.ts')).writeMandelbulb3dText(preset, options),
  },
  {
    name: 'DeepDrill location',
    extensions: ['.ini'],
    canRead: ({ text }) => isDeepDrillText(text),
    read: async ({ text }) => (await import('./locations/deepdrill.ts')).readDeepDrill(text),
  },
  {
    name: 'Fraktaler 3 location',
    extensions: ['.f3.toml'],
    canRead: ({ text }) => isFraktalerText(text),
    read: async ({ text }) => (await loadFraktaler()).readFraktaler(text),
    write: async (preset, options) => (await loadFraktaler()).writeFraktaler(preset, options),
  },
  {
    name: 'rust-fractal location or palette',
    extensions: ['.toml'],
    canRead: ({ text }) => /^[ \t]*((real|imag)[ \t]*=[ \t]*["']|palette[ \t]*=[ \t]*\[)/im.test(text),
    read: async ({ text }) => (await import('./locations/rust-fractal.ts')).readRustFractal(text),
  },
  {
    name: 'XaoS position',
    extensions: ['.xpf'],
    canRead: ({ text }) => /\([ \t]*(initstate[ \t]*\)|formula[ \t]+'|view([ \t]+[-+.\d]\S*){4})/i.test(text),
    read: async ({ text }) => (await import('./locations/xaos.ts')).readXaos(text),
  },
  {
    name: 'Ultra Fractal parameters',
    extensions: ['.upr'],
    canRead: ({ text }) =>
      text.includes('{') && /\b(mapping|location)[ \t]*:\s+\w+[ \t]*=|^[ \t]*::[\w+/]{20}/im.test(text),
    read: async ({ text }) => (await import('./locations/ultra-fractal.ts')).readUltraFractal(text),
  },
  {
    name: 'Fractint parameters',
    extensions: ['.par'],
    canRead: ({ text }) =>
      /\b(center-mag|corners)[ \t]*=/i.test(text) || (text.includes('{') && /[\s{]type[ \t]*=[ \t]*[a-z]/i.test(text)),
    read: async ({ text }) => (await import('./locations/fractint.ts')).readFractint(text),
  },
  {
    name: 'GIMP gradient',
    extensions: ['.ggr'],
    canRead: ({ text }) => /^\s*GIMP[^\S\n]+Gradient/i.test(text),
    read: async ({ text }) => (await import('./palettes/gimp-gradient.ts')).readGimpGradient(text),
  },
  {
    name: 'GIMP palette',
    extensions: ['.gpl'],
    canRead: ({ text }) => /^\s*GIMP[^\S\n]+Palette/i.test(text),
    read: async ({ text }) => (await loadRgbText()).readGimpPalette(text),
  },
  {
    name: 'Ultra Fractal gradients',
    extensions: ['.ugr'],
    canRead: ({ text }) => /\{\s*gradient\s*:/i.test(text),
    read: async ({ text }) => (await import('./palettes/ultra-fractal.ts')).readUltraFractalGradients(text),
  },
  {
    name: 'Kalles Fraktaler location or palette',
    extensions: ['.kfr', '.kfp'],
    canRead: ({ text }) => isKallesText(text),
    read: async (source) => (await loadKallesFraktaler()).readKallesFraktaler(source),
    write: async (preset, options) => (await loadKallesFraktaler()).writeKallesFraktaler(preset, options),
  },
  {
    name: 'Fractint palette',
    extensions: ['.map'],
    canRead: ({ text }) => MAP_START.test(text) || MAP_BODY.test(text),
    read: async ({ text }) => (await loadRgbText()).readFractintMap(text),
  },
  {
    name: 'Coordinates',
    extensions: [],
    canRead: async ({ text }) => (await loadCoordinates()).hasCoordinates(text),
    read: async ({ text }) => (await loadCoordinates()).readCoordinates(text),
  },
];
