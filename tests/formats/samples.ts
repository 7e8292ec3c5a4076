import { readFileSync } from 'node:fs';
import { chunk } from 'es-toolkit';
import { writeChunk } from '../../src/formats/image/png-chunks.ts';
import { PNG_SIGNATURE } from '../../src/formats/image/signatures.ts';

export const readGoldenFile = (name) => readFileSync(new URL(`../fixtures/mandelbulb3d/${name}`, import.meta.url));

export const GOLDEN_VIEWS = [
  'close-up',
  'deep-close-up',
  'default-front',
  'fixed-radius',
  'inside',
  'julia-asymmetric',
  'low-iterations',
  'negative-scale',
  'wide-portrait',
  'yaw-pitch-roll',
];

const joinLines = (...parts) => `${parts.join('\n')}\n`;

const RE = '-0.743643887037158704752191506114774';

/** A valid file in each text format. */
export const SAMPLE_TEXTS = {
  json: joinLines(
    '{ "version": 1, "scene": "mandelbox",',
    '"formulas": [{ "id": "menger", "count": 2 }], "iterations": 9 }',
  ),
  mandelbulb3d: readGoldenFile('julia-asymmetric.txt').toString().replaceAll('\r', ''),
  kfr: joinLines(
    `Re: ${RE}`,
    'Im: 0.131825904205311970493132056385139',
    'Zoom: 4.00e020',
    'Iterations: 20000',
    'IterDiv: 0.5',
    'ColorMethod: 1',
    'ColorOffset: 256',
    'RotateAngle: 30',
    'Colors: 100,7,0,255,255,237,0,170,255,',
    'InteriorColor: 3,2,1,',
  ),
  f3: joinLines(
    'program = "fraktaler-3"',
    'location.real = """\n-1.7548776662\\\n4669276004950\\\n"""',
    'location.imag = "0.01"',
    'location.zoom = "5e400"',
    'bailout.iterations = 4096',
    'transform.rotate = 12.5',
    '[[formula]]',
    'power = 3',
    'abs_x = true',
    'abs_y = true',
  ),
  ini: joinLines('# A spiral', '[location]', `real = ${RE}`, 'imag = 0.1', 'zoom = 1.00E400', 'depth = 20000'),
  toml: joinLines(
    `real = "${RE}"`,
    'imag = "0.1"',
    'zoom = "1E400"',
    'iterations = 20000',
    'palette = [0, 0, 0, 0, 128, 255]',
    'palette_iteration_span = 400',
  ),
  par: joinLines(
    'Spiral { ; a comment',
    `  reset=2004 type=mandel center-mag=${RE.slice(0, 20)}\\\n  ${RE.slice(20)}/0.1/5e9`,
    '  params=0/0 maxiter=20000 bailout=100 colors=000<126>zK0<127>00z',
    '}',
  ),
  xpf: joinLines(
    ';A position',
    '(initstate)',
    "(formula 'mandel3)",
    '(juliaseed 0.3 -0.01)',
    '(julia #t)',
    '(maxiter 2000)',
    `(view ${RE} 0.1 4E-06 4E-06)`,
  ),
  upr: joinLines(
    'Spiral {',
    'fractal:',
    '  title="A {spiral}" width=640 height=480 layers=1',
    'layer:',
    '  caption="Background" opacity=100',
    'mapping:',
    `  center=${RE}/0.1 magn=1E9`,
    'formula:',
    '  maxiter=20000 filename="Standard.ufm" entry="Mandelbrot" p_start=0/0',
    '  p_power=2/0 p_bailout=100',
    'gradient:',
    '  smooth=no index=0 color=0 index=200 color=16777215',
    '}',
  ),
  coordinates: joinLines(`Real part: ${RE}`, 'Imaginary part: 0.1', 'Magnification: 1.5 x 10^10', 'Iterations: 20,000'),
  ggr: joinLines(
    'GIMP Gradient',
    'Name: Dawn',
    '2',
    '0.0 0.2 0.5 0.0 0.0 0.3 1.0 1.0 0.5 0.0 1.0 2 0',
    '0.5 0.75 1.0 1.0 0.5 0.0 1.0 0.0 0.0 1.0 1.0 0 1',
  ),
  map: joinLines(...Array.from({ length: 256 }, (_, index) => `${index} 7 ${255 - index}  comment 1 2 3`)),
  gpl: joinLines('GIMP Palette', 'Name: Dusk', 'Columns: 2', '# 1 2 3', '255 128   0\tOrange', '  0   0  64\tNight'),
  ugr: joinLines(
    'first {',
    'gradient:',
    '  title="Red {and} blue" smooth=no index=-100 color=255 index=100',
    '  color=16711680',
    'opacity:',
    '  smooth=no index=0 opacity=255',
    '}',
    'second {',
    'gradient:',
    '  index=0 color=65280',
    '}',
  ),
};

export const createPngWithComment = (textChunk) =>
  Buffer.concat([PNG_SIGNATURE, writeChunk('IDAT', [0]), textChunk, writeChunk('IEND', [])]);

/** A JPEG without pixels, whose comment is split into segments of `segmentLength` bytes. */
export function createJpegWithComment(text, segmentLength = 100) {
  const segments = chunk([...Buffer.from(text)], segmentLength).map((bytes) => [
    0xff,
    0xfe,
    0,
    bytes.length + 2,
    ...bytes,
  ]);
  return Buffer.from([0xff, 0xd8, 0xff, 0xe0, 0, 4, 0xff, 0xfe, ...segments.flat(), 0xff, 0xd9]);
}
